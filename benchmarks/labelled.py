"""Scores the detector on labelled real scans, which lie beside the project and not in it.

scripts/with-ros python -m benchmarks.labelled [SET...]
"""

import sys
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmarks.recordings import RECORDINGS
from benchmarks.timing import print_table
from circle_fit_ros import Config, Detection, Detector, Scan

LABELLED = RECORDINGS.parent / "labelled"
SETS = (
    "reflectors",
    "reflectors-measured",
    "lab-poles",
    "tubes",
    "cones",
    "ball-and-box",
    "legs-x4",
    "legs-hokuyo",
    "offices",
)
# What a user who knows the objects would state.
STATED = {
    "reflectors": Config(expected_radius=0.045),
    "reflectors-measured": Config(expected_radius=0.045),
    "lab-poles": Config(min_intensity=1.0),
    "tubes": Config(min_radius=0.03, max_radius=0.07),
    "cones": Config(expected_radius=0.115),
    "legs-x4": Config(min_radius=0.04, max_radius=0.13),
    "legs-hokuyo": Config(min_radius=0.04, max_radius=0.13),
}
NOT_ROUND, ROUND, UNSURE = 0, 1, 2
MANY_BEAMS, FEWEST_EXAMPLES, LARGE_RADIUS = 5, 20, 0.15
# Each figure's heading and format.
COLUMNS = {
    "found": ("Found", ".0%"),
    "found_few": ("With 1 to 4 beams", ".0%"),
    "box_as_circle": ("Box as a circle", ".0%"),
    "radius_mm": ("Radius error, mm", ".1f"),
    "radius_inside_95": ("Inside 95%", ".0%"),
    "others": ("Others", ".2f"),
    "large_others": ("Large others", ".3f"),
}


class LabelledScan(NamedTuple):
    run: int
    scan: Scan
    objects: NDArray[np.void]
    """Records of x and y (on the face), half_width, beams, radius (0 if not known) and kind."""


@cache
def load(name: str) -> list[LabelledScan]:
    data = dict(np.load(LABELLED / f"{name}.npz"))
    rows, objects, scans = data["scans"], data["objects"], []
    for index, (row, end) in enumerate(zip(rows, np.cumsum(rows["beams"]), strict=True)):
        beams = slice(end - row["beams"], end)
        scan = Scan(
            data["ranges"][beams],
            float(row["angle_min"]),
            float(row["angle_increment"]),
            float(row["range_min"]),
            float(row["range_max"]),
            data["intensities"][beams] if len(data["intensities"]) else None,
        )
        scans.append(LabelledScan(int(row["run"]), scan, objects[objects["scan"] == index]))
    return scans


def circle_on(thing: Any, circles: Sequence[Detection]) -> Detection | None:
    """The nearest circle whose rim passes by a labelled face."""
    size = max(0.06, thing["half_width"])

    def apart(circle: Detection) -> float:
        return float(np.hypot(circle.x - thing["x"], circle.y - thing["y"]))

    near = [each for each in circles if apart(each) < 2 * size + 0.03]
    touching = [each for each in near if abs(apart(each) - each.radius) < max(0.05, size / 2)]
    return min(touching, key=apart, default=None)


def score(name: str, config: Config | None = None) -> dict[str, float]:
    """Those figures of `COLUMNS` that a set has examples for. Each run gets a new detector."""
    detectors: dict[int, Detector] = defaultdict(lambda: Detector(config or Config()))
    seen: dict[str, list[float]] = defaultdict(list)
    for run, scan, objects in load(name):
        others = list(detectors[run].detect(scan))
        for thing in objects:
            circle = circle_on(thing, others)
            others = [each for each in others if each is not circle]
            if thing["kind"] == NOT_ROUND:
                seen["box_as_circle"].append(circle is not None)
            elif thing["kind"] == ROUND:
                figure = "found" if thing["beams"] >= MANY_BEAMS else "found_few"
                seen[figure].append(circle is not None)
                if circle is not None and thing["radius"] > 0:
                    error = abs(circle.radius - thing["radius"])
                    seen["radius_mm"].append(1000 * error)
                    seen["radius_inside_95"].append(error < 1.96 * circle.var_r**0.5)
        seen["others"].append(len(others))
        seen["large_others"].append(sum(each.radius >= LARGE_RADIUS for each in others))
    if len(seen["found_few"]) < FEWEST_EXAMPLES:
        del seen["found_few"]
    return {
        figure: float(np.median(values) if figure == "radius_mm" else np.mean(values))
        for figure, values in seen.items()
    }


def report(names: Sequence[str] = SETS) -> None:
    on_defaults = {name: score(name) for name in names}
    on_defaults["Sum"] = {"others": sum(each["others"] for each in on_defaults.values())}
    stated = {name: score(name, STATED[name]) for name in names if name in STATED}
    for title, sets in ("Defaults", on_defaults), ("Objects stated", stated):
        shown = [key for key in COLUMNS if any(key in figures for figures in sets.values())]
        rows = [
            [name, *(format(each[key], COLUMNS[key][1]) if key in each else "" for key in shown)]
            for name, each in sets.items()
        ]
        print_table([title, *(COLUMNS[key][0] for key in shown)], rows)


if __name__ == "__main__":
    if not LABELLED.is_dir():
        sys.exit("the labelled scans are not in ../shared/labelled")
    report(sys.argv[1:] or SETS)
