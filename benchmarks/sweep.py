"""Reproduces the figures of docs/frames.md: python -m benchmarks.sweep"""

from dataclasses import replace
from time import process_time

import numpy as np

from benchmarks.recordings import RECORDINGS
from benchmarks.sweep_rig import (
    DRIVERS,
    POLES,
    ROOM,
    circling,
    drive,
    loosely,
    misses,
    reversing,
    swaying,
    with_people,
)
from benchmarks.timing import print_table
from benchmarks.tracking_rig import Event, play, recorded
from circle_fit_ros import Config
from circle_fit_ros.pipeline import Pipeline, Result

IN_ODOM = Config(target_frame="odom")
STATED = replace(IN_ODOM, sweep_direction="reverse")
LEARNING, WATCHED = 20, 8  # seconds


def run(events: list[Event], config: Config = IN_ODOM) -> tuple[list[Result], str]:
    """The results, and what was learnt."""
    pipeline = Pipeline(config)
    return play(pipeline, events), pipeline.sensors()[0].timing


def _mm(distances: np.typing.ArrayLike) -> str:
    return f"{1000 * np.median(np.asarray(distances)):.0f} mm"


def drivers() -> None:
    rows = []
    for name, driver in DRIVERS.items():
        drives = [drive(driver, path, LEARNING + WATCHED) for path in (swaying, reversing)]
        both = [misses(run(events)[0]) for events in drives]
        periods = (0, 2), (0, LEARNING), (LEARNING, np.inf)
        first, during, after = ([each.between(*period) for each in both] for period in periods)
        errors = [_mm(np.hstack([each.distances for each in part])) for part in (first, after)]
        inside = [np.hstack([each.inside for each in part]).mean() for part in (during, after)]
        rows.append([name, *errors, *(f"{share:.0%}" for share in inside)])
    header = "Error at first", "Error after 20 s", "Inside until then", "Inside after"
    print_table(["Driver", *header], rows)


def hardships() -> None:
    driver, seconds = DRIVERS["YDLIDAR, no reversion"], LEARNING + WATCHED
    lone = replace(ROOM, cylinders=POLES[:1])
    cases = {
        "Five poles": drive(driver, swaying, seconds),
        "One pole": drive(driver, swaying, seconds, lambda _: lone),
        "Four people among the poles": drive(driver, swaying, seconds, with_people),
        "Odometry 4% off, drifting by 0.3°/s": drive(
            driver, swaying, seconds, odometry=loosely(swaying)
        ),
        "Always turning the same way": drive(driver, circling, seconds),
    }
    print_table(["Case", "Diagnostics"], [(name, run(each)[1]) for name, each in cases.items()])


def recordings() -> None:
    """How far each circle lies from the nearest of the scan before: still things should not move."""

    def steps(results: list[Result]) -> list[float]:
        places = [np.array([complex(c.x, c.y) for c in each.circles]) for each in results]
        return [
            np.abs(before - place).min()
            for before, after in zip(places, places[1:], strict=False)
            for place in after
            if len(before)
        ]

    rows = []
    for name in ("lab-poles", "neato-moving", "gazebo-pillars"):
        events = list(recorded(name))
        results, learnt = run(events)
        untimed = [
            (now, topic, replace(m, time_increment=0.0, scan_time=0.0) if topic == "/scan" else m)
            for now, topic, m in events
        ]
        rows.append([name, _mm(steps(run(untimed, STATED)[0])), _mm(steps(results)), learnt])
    print_table(["Recording", "Step at the stamp", "Step on defaults", "Diagnostics"], rows)


def cost() -> None:
    """CPU time a scan in the pipeline, with the timing stated and with it being learnt."""
    rows = []
    for name, path, seconds in (
        ("Turning steadily", circling, 20),
        ("To and fro, the first 20 s", swaying, 20),
        ("To and fro, 3 minutes", swaying, 180),
    ):
        events = drive(DRIVERS["rplidar"], path, seconds)
        times = np.full(2, np.inf)
        for index in (0, 1) * 3:
            started = process_time()
            scans = len(run(events, (STATED, IN_ODOM)[index])[0])
            times[index] = min(times[index], (process_time() - started) / scans)
        rows.append([name, *(f"{1e6 * each:.0f}" for each in times), f"{times[1] / times[0]:.2f}"])
    print_table(["Motion", "Stated: µs a scan", "Learning: µs a scan", "Ratio"], rows)


if __name__ == "__main__":
    drivers()
    hardships()
    if RECORDINGS.exists():
        recordings()
    cost()
