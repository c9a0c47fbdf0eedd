"""Prints the figures of docs/accuracy.md, real scans first, and redraws its plot."""

from pathlib import Path

from benchmarks import (
    accuracy_arcs,
    accuracy_converted,
    accuracy_learning,
    accuracy_objects,
    accuracy_probability,
    accuracy_reach,
    accuracy_recordings,
    accuracy_rooms,
    labelled,
)
from benchmarks.accuracy_scoring import command_line
from benchmarks.recordings import RECORDINGS

PLOT = Path(__file__).resolve().parents[1] / "docs/images/arcs.png"


def main() -> None:
    seed, scenes = command_line(__doc__, scenes=500)
    for folder, report in (
        (labelled.LABELLED, labelled.report),
        (RECORDINGS, accuracy_recordings.report),
    ):
        if folder.is_dir():
            report()
        else:
            print(f"Skipped the real scans of ../shared/{folder.name}, which is missing.\n")

    # These scenes hold many posts each, and are repeated at every distance.
    few_scenes = max(scenes // 25, 1)
    accuracy_reach.report_reach(seed, few_scenes)
    accuracy_reach.report_few_beams(seed, few_scenes)
    accuracy_objects.report(seed, scenes)
    accuracy_probability.report(seed, scenes)
    accuracy_converted.report(seed, scenes // 2)
    accuracy_learning.report(seed, scenes // 5)
    accuracy_rooms.simulated(seed, scenes)
    accuracy_rooms.ceiling(seed, scenes)
    accuracy_rooms.other_sensors(seed, scenes)
    accuracy_arcs.plot(PLOT, seed)


if __name__ == "__main__":
    main()
