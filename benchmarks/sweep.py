"""Reproduces the figures of docs/frames.md: python -m benchmarks.sweep [PART...]"""

import sys
from dataclasses import replace
from time import process_time

import numpy as np
from numpy.typing import ArrayLike, NDArray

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


def _mm(distances: ArrayLike) -> str:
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


def shifts(name: str) -> tuple[NDArray[np.float64], str]:
    """How far learning moves each circle of a recording from where its stamp puts it."""
    events = list(recorded(name))
    instant = [
        (now, topic, replace(m, time_increment=0.0, scan_time=0.0) if topic == "/scan" else m)
        for now, topic, m in events
    ]
    results, learnt = run(events)
    moved, stamped = (
        np.array([complex(c.x, c.y) for result in each for c in result.circles])
        for each in (results, run(instant, STATED)[0])
    )
    return np.abs(moved - stamped), learnt


def recordings() -> None:
    if not RECORDINGS.exists():
        print(f"Skipped the recordings: there is no {RECORDINGS}\n")
        return
    rows = []
    for name in ("lab-poles", "neato-moving", "gazebo-pillars"):
        moved, learnt = shifts(name)
        rows.append([name, _mm(np.quantile(moved, 0.95)), learnt])
    print_table(["Recording", "Moved, 95th percentile", "Diagnostics"], rows)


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
    for part in (drivers, hardships, recordings, cost):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
