"""Reproduces the figures of docs/tracking.md: python -m benchmarks.tracking"""

import math
from dataclasses import replace
from functools import partial
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmarks.recordings import RECORDINGS
from benchmarks.timing import best_times, print_table
from benchmarks.tracking_rig import START, play, recorded, simulate
from circle_fit_ros import Config, Detector
from circle_fit_ros.pipeline import Circle, Pipeline
from circle_fit_ros.simulation import SENSORS, Cylinder, Scene, Sensor, box, random_room
from circle_fit_ros.tracking.free_space import FreeSpace
from circle_fit_ros.tracking.sweep import Sweep
from circle_fit_ros.tracking.tracker import Tracker

IN_ODOM = Config(target_frame="odom", track=True)
PILLARS = [Cylinder(x, y, 0.15) for x in (-1.1, 0, 1.1) for y in (-1.1, 0, 1.1)]
WALLS = box(0, 0, 9, 9, 0)
CHI_SQUARE_95 = 7.815  # of three degrees


class Errors(NamedTuple):
    """For each circle, how far it is from the nearest true cylinder."""

    centre: NDArray[np.float64]
    radius: NDArray[np.float64]
    inside: NDArray[np.bool_]
    """Whether that cylinder lies in its 95% ellipsoid."""


def errors(circles: list[Circle], cylinders: list[Cylinder]) -> Errors:
    truth = np.array([(each.x, each.y, each.radius) for each in cylinders])
    offsets = np.reshape([(each.x, each.y, each.radius) for each in circles], (-1, 1, 3)) - truth
    distances = np.hypot(offsets[..., 0], offsets[..., 1])
    offset = offsets[np.arange(len(circles)), distances.argmin(axis=1)]
    inverses = np.linalg.inv(np.reshape([each.covariance for each in circles], (-1, 3, 3)))
    squares = np.einsum("ni,nij,nj->n", offset, inverses, offset)
    return Errors(distances.min(axis=1), abs(offset[:, 2]), squares < CHI_SQUARE_95)


def pillars() -> tuple[int, Errors]:
    """The ids ever published on gazebo-pillars, and the errors of the last tracks."""
    results = play(Pipeline(IN_ODOM), recorded("gazebo-pillars"))
    ids = {track.id for result in results for track in result.tracks or ()}
    return len(ids), errors(results[-1].tracks or [], PILLARS)


def turning(sensor: Sensor, config: Config, sweep: tuple[float, float], seconds: float) -> Errors:
    """The circles seen while turning at 1 rad/s and driving at 0.3 m/s among four cylinders."""
    cylinders = [Cylinder(x, y, 0.2) for x, y in [(1.6, 0), (0, 2), (-1.4, 0.6), (0.3, -1.2)]]
    scene = Scene(cylinders=tuple(cylinders), walls=WALLS)
    events = simulate(
        sensor,
        lambda _: scene,
        seconds,
        lambda t: (0.3 * np.sin(t), 0.3 - 0.3 * np.cos(t), t),
        sweep,
    )
    results = play(Pipeline(config), events)
    return errors([circle for result in results for circle in result.circles], cylinders)


def passing(sensor: Sensor, seed: int) -> tuple[int, list[float]]:
    """Two like cylinders pass 0.3 m apart at 1 m/s each, and the nearer hides the farther.

    Returns the changes of id, and the velocity errors from half a second after the start.
    """
    starts, speeds = [(1.2, -1.5), (1.5, 1.5)], [1.0, -1.0]

    def scene(time: float) -> Scene:
        moved = [Cylinder(x, y + v * time, 0.1) for (x, y), v in zip(starts, speeds, strict=True)]
        return Scene(cylinders=tuple(moved), walls=WALLS)

    ids: list[set[int]] = [set(), set()]
    misses = []
    for result in play(Pipeline(IN_ODOM), simulate(sensor, scene, 3, seed=seed)):
        time = result.stamp / 1e9 - START
        truth = scene(time).cylinders
        for track in result.tracks or ():
            distances = [math.hypot(track.x - each.x, track.y - each.y) for each in truth]
            nearest = int(np.argmin(distances))
            ids[nearest].add(track.id)
            if time >= 0.5:
                misses.append(math.hypot(track.vx, track.vy - speeds[nearest]))
    return sum(abs(len(each) - 1) for each in ids) + len(ids[0] & ids[1]), misses


def landmarks(sensor: Sensor, driving: bool, rooms: range) -> tuple[Errors, Errors]:
    """The errors of all circles, and of the tracks after 50 scans, in random rooms."""
    singles, fused, seconds = [], [], 50 / sensor.rate
    pace = 2 * math.pi / seconds if driving else 0.0
    for seed in rooms:
        scene = random_room(np.random.default_rng(seed))
        events = simulate(
            sensor,
            lambda _, scene=scene: scene,  # type: ignore[misc]
            seconds,
            lambda t: (0.3 * np.sin(pace * t), 0.3 * np.cos(pace * t), pace * t),
            seed=seed,
        )
        results, truth = play(Pipeline(IN_ODOM), events), list(scene.cylinders)
        singles.append(errors([each for result in results for each in result.circles], truth))
        fused.append(errors(results[-1].tracks or [], truth))
    single, track = (Errors(*map(np.hstack, zip(*each, strict=True))) for each in (singles, fused))
    return single, track


def tracker_times() -> list[float]:
    """The tracker's seconds a scan with 20 circles and with 200, in rings that slowly turn."""
    sensor = replace(SENSORS["ideal"], beams=7200, angle_increment=math.tau / 7200, noise=0.003)
    rng, jobs, scans = np.random.default_rng(0), [], 30

    def follow(inputs: list[tuple[list[object], Sweep]], circles: int) -> None:
        tracker, space = Tracker(IN_ODOM, count(1)), FreeSpace()
        for sightings, sweep in inputs:
            tracks = tracker.update(sightings, sweep, space, sweep.stamp)  # type: ignore[arg-type]
        assert len(tracks) >= 0.95 * circles

    for circles in (20, 200):
        detector, inputs = Detector(), []
        # Both have the same spacing, and the same number of beams on each circle.
        beams, ring = 36 * circles, 0.05 * circles
        lidar = replace(sensor, beams=beams, angle_increment=math.tau / beams)
        for index in range(scans):
            angles = np.arange(circles) * math.tau / circles + 0.03 * index / ring
            cylinders = [Cylinder(ring * math.cos(a), ring * math.sin(a), 0.08) for a in angles]
            scan = lidar.scan(Scene(cylinders=tuple(cylinders), walls=()), rng)
            sweep = Sweep(scan, (index + 1) * 10**8)
            inputs.append((sweep.sightings(detector.detect(scan)), sweep))
        jobs.append(partial(follow, inputs, circles))  # type: ignore[arg-type]
    return [each / scans for each in best_times(*jobs, rounds=15)]


def pipeline_times() -> list[float]:
    """Seconds a Hokuyo scan: of detection alone, the default pipeline, and with TF and tracks."""
    scene = random_room(np.random.default_rng(1))
    events = simulate(SENSORS["hokuyo"], lambda _: scene, 2, lambda t: (0, 0, 0.2 * t), (0, 0.75))
    scans = [event for event in events if event[1] == "/scan"]
    results = play(Pipeline(), scans)

    def detect() -> None:
        detector = Detector()
        for result in results:
            detector.detect(result.scan)

    jobs = detect, lambda: play(Pipeline(), scans), lambda: play(Pipeline(IN_ODOM), events)
    return [each / len(scans) for each in best_times(*jobs, rounds=15)]


def _mm(metres: float | np.floating) -> str:
    return f"{1000 * metres:.1f} mm"


def main() -> None:
    if RECORDINGS.is_dir():
        ids, last = pillars()
        row = ["gazebo-pillars", ids, _mm(last.centre.max()), _mm(last.radius.max())]
        print_table(["Recording", "Ids", "Worst centre error", "Worst radius error"], [row])

    rows: list[list[object]] = []
    for name in ("lds01", "rplidar", "hokuyo"):
        for direction in ("unknown", "reverse"):
            found = turning(SENSORS[name], replace(IN_ODOM, sweep_direction=direction), (1, 0), 7)
            rows.append(
                [name, direction, _mm(np.median(found.centre)), f"{found.inside.mean():.0%}"]
            )
    print_table(["Turning at 1 rad/s", "sweep_direction", "Median error", "Inside 95%"], rows)

    rows = []
    for name, sensor in SENSORS.items():
        swaps, misses = zip(*(passing(sensor, seed) for seed in range(10)), strict=True)
        speeds = np.percentile(np.hstack(misses), [50, 100])
        rows.append([name, sum(swaps), *(f"{speed:.3f} m/s" for speed in speeds)])
    print_table(["Passing, 10 runs", "Id changes", "Median velocity error", "Worst"], rows)

    rows = []
    for name, sensor in SENSORS.items():
        for driving in (False, True):
            single, fused = landmarks(sensor, driving, range(100, 112))
            medians = [_mm(np.median(each.centre)) for each in (single, fused)]
            shares = [f"{each.inside.mean():.0%}" for each in (single, fused)]
            rows.append([name, "driving" if driving else "still", *medians, *shares])
    header = ["Sensor", "Robot", "Circle error", "Track error", "Circles inside", "Tracks inside"]
    print_table(header, rows)

    few, many = tracker_times()
    alone, plain, tracked = pipeline_times()
    times = {
        "Tracker, 20 circles": few,
        f"Tracker, 200 circles ({many / few:.1f} times)": many,
        "Detection alone": alone,
        "Pipeline, defaults": plain,
        "Pipeline, 50 Hz TF and tracks": tracked,
    }
    print_table(
        ["Work", "µs a scan"], [[name, f"{1e6 * each:.0f}"] for name, each in times.items()]
    )


if __name__ == "__main__":
    main()
