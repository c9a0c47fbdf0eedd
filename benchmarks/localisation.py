"""Measures localisation and docking.

python -m benchmarks.localisation [lab hall car starts time dock decoys]
"""

import math
import sys
import time
from collections.abc import Sequence
from typing import Any

import numpy as np

from benchmarks import localisation_sites as sites
from benchmarks.localisation_rig import (
    Floats,
    Moment,
    Outcome,
    drive,
    localise,
    pipeline_for,
    posts,
    transform,
)
from benchmarks.recordings import RECORDINGS, read_messages, read_scans
from benchmarks.timing import print_table
from circle_fit_ros import Config, Detector, Scan
from circle_fit_ros.frames.clock import stamp_of
from circle_fit_ros.pipeline import Pipeline, Result, StampedScan
from circle_fit_ros.simulation import REAL_SENSORS, SENSORS, Scene, Sensor

COLUMNS = "With a pose", "Median, mm", "95%, mm", "Most, mm", "Median, °"
KINDS = ("Plain", SENSORS, 0), ("Realistic", REAL_SENSORS, 2500)  # with their min_intensity


def figures(outcomes: Sequence[Outcome]) -> list[str]:
    distances = 1000 * np.concatenate([each.distances for each in outcomes])
    if not len(distances):
        return ["0%", "", "", "", ""]
    return [
        f"{np.concatenate([each.posed for each in outcomes]).mean():.1%}",
        *(f"{each:.1f}" for each in np.percentile(distances, [50, 95, 100])),
        f"{np.median(np.concatenate([each.degrees for each in outcomes])):.3f}",
    ]


def inside(outcomes: Sequence[Outcome]) -> str:
    return f"{np.mean([each.inside for each in outcomes if each.posed.any()]):.1%}"


def lab_messages() -> list[tuple[int, str, Any]]:
    """Those of lab-poles in order, each with its stamp and topic."""
    messages = [
        (stamp_of((each if topic == "/scan" else each.transforms[0]).header), topic, each)
        for topic in ("/tf_static", "/tf", "/scan")
        for each in read_messages("lab-poles", topic)
    ]
    return sorted(messages, key=lambda each: each[0])


def run_lab(messages: list[tuple[int, str, Any]], **settings: Any) -> tuple[Outcome, Floats]:
    """The poses against the reference, and each matched circle's distance from the survey."""
    pipeline = Pipeline(Config(landmark_map=str(RECORDINGS / "lab-poles.csv"), **settings))
    results = []
    for stamp, topic, message in messages:
        if topic == "/scan":
            results += pipeline.push(message, stamp / 1e9)
        else:
            pipeline.add_transforms(message, topic == "/tf_static")
            results += pipeline.poll(stamp / 1e9)
    fixes = [
        each.fix for each in results + pipeline.flush() if isinstance(each, Result) and each.fix
    ]
    reference = np.loadtxt(RECORDINGS / "lab-poles-reference.csv", delimiter=",", skiprows=1)
    survey = np.loadtxt(RECORDINGS / "lab-poles.csv", delimiter=",", skiprows=1)[:, 1:]
    misses = [math.dist(each[1:3], survey[each.id - 1]) for fix in fixes for each in fix.matched]
    return Outcome(fixes, reference[: len(fixes), 1:]), np.array(misses)


def lab() -> None:
    messages, rows = lab_messages(), []
    for name, least in (("`min_intensity` 1", 1), ("No intensity stated", 0)):
        outcome, misses = run_lab(messages, min_intensity=least)
        rows.append([name, *figures([outcome]), f"{1000 * np.median(misses):.1f}"])
    print_table(["lab-poles", *COLUMNS, "Poles from the survey, mm"], rows)


def hall() -> None:
    rng, rows = np.random.default_rng(1), []
    for kind, sensors, least in KINDS:
        cases: dict[str, list[Outcome]] = {}
        for _ in range(4):
            centres, scene, route = sites.hall(rng)
            moments = list(drive(scene, sensors["hokuyo"], route, 15, rng))
            surveyed = centres + rng.normal(0, 0.02, centres.shape)
            for name, places, radius, odometry in (
                ("", centres, sites.REFLECTOR, True),
                (", no radii", centres, 0.0, True),
                (", no TF", centres, sites.REFLECTOR, False),
                (", survey off by 2 cm", surveyed, sites.REFLECTOR, True),
            ):
                pipeline = pipeline_for(places, radius, min_intensity=least)
                cases.setdefault(name, []).append(localise(pipeline, moments, odometry))
        rows += [[kind + name, *figures(each), inside(each)] for name, each in cases.items()]
    print_table(["Hall", *COLUMNS, "Inside 95%"], rows)


def car() -> None:
    rows, drifts = [], []
    for reach in (15, 12, 10):
        rng, outcomes = np.random.default_rng(2), []
        for _ in range(8):
            site = sites.car_park(rng)
            moments = sites.car_drive(site, reach, rng, 60)
            pipeline = pipeline_for(site.centres, sites.THIN_POLE, min_intensity=1)
            outcomes.append(localise(pipeline, moments))
            end = moments[-1].odometry[-1].transforms[0].transform.translation
            drifts.append(math.dist((end.x, end.y), moments[-1].truth[:2] - moments[0].truth[:2]))
        seen = np.array([len(fix.matched) for each in outcomes for fix in each.fixes if fix.pose])
        shares = f"{np.mean(seen <= 2):.0%}", f"{np.mean(seen == 0):.0%}"
        rows.append([f"{reach} m", *shares, *figures(outcomes), inside(outcomes)])
    print_table(["Car's reach", "Two poles or fewer", "None", *COLUMNS, "Inside 95%"], rows)
    print(f"The odometry ends {np.mean(drifts):.0f} m off on average.\n")


def starts(count: int = 1000) -> None:
    waits, wrong = [], 0
    for site, moments in sites.random_starts(np.random.default_rng(3), count):
        outcome = localise(pipeline_for(site.centres, sites.REFLECTOR), moments, until=2)
        waits.append(outcome.posed.argmax() / 10 if outcome.posed.any() else math.inf)
        wrong += bool(np.any((outcome.distances > 0.2) | (outcome.degrees > 3)))
    row = [count, f"{np.isfinite(waits).mean():.1%}", f"{np.median(waits):.1f}", wrong]
    print_table(["Random starts", "Found within 2 s", "Median wait, s", "Wrong"], [row])


def scan_times(pipeline: Pipeline, moments: list[Moment]) -> Floats:
    """The CPU time of each scan."""
    pipeline.add_transforms(transform("base_link", "laser", (0, 0, 0)), static=True)
    times = []
    for moment in moments:
        for message in moment.odometry:
            pipeline.add_transforms(message)
        start = time.process_time()
        pipeline.push(moment.scan, moment.scan.stamp / 1e9)
        times.append(time.process_time() - start)
    return np.array(times)


def detector_times(moments: list[Moment], config: Config) -> Floats:
    """The median time of `detect`, and of `doubtful` after it."""
    detector, times = Detector(config), []
    for moment in moments:
        start = time.process_time()
        detector.detect(moment.scan.scan)
        middle = time.process_time()
        detector.doubtful()
        times.append((middle - start, time.process_time() - middle))
    return np.asarray(np.median(times, axis=0))


def speed_row(count: int, sensor: Sensor, least: float, rng: np.random.Generator) -> list[str]:
    centres, scene, route = sites.hall(rng, count)
    moments = list(drive(scene, sensor, route, 20, rng))
    side = np.arange(math.isqrt(count)) * math.sqrt(sites.AREA_A_POST)
    grid = np.stack(np.meshgrid(side, side), axis=-1).reshape(-1, 2) - side.mean()
    in_grid = list(drive(posts(grid, sites.REFLECTOR), SENSORS["hokuyo"], route, 2, rng))
    config, rounds = Config(min_intensity=least), []
    for _ in range(3):
        mapped = pipeline_for(centres, sites.REFLECTOR, min_intensity=least)
        rounds.append(
            (
                detector_times(moments, config),
                scan_times(Pipeline(config), moments),
                scan_times(mapped, moments),
                scan_times(pipeline_for(grid), in_grid),
            )
        )
    (detect, doubtful), bare, tracking, searching = (
        np.min(r, 0) for r in zip(*rounds, strict=True)
    )
    added = (tracking - bare)[len(moments) // 2 :] - doubtful
    times = (f"{1e6 * each:.0f}" for each in (detect, doubtful, np.mean(added), np.median(added)))
    longest = 1000 * max(tracking.max(), searching.max())
    return [f"{count:,}", *times, f"{np.median(added) / (detect + doubtful):.2f}", f"{longest:.1f}"]


def speed() -> None:
    """Once it has settled, what a map adds to the pipeline; and the longest scan of a search."""
    rng = np.random.default_rng(4)
    rows = [
        [kind, *speed_row(count, sensors["hokuyo"], least, rng)]
        for kind, sensors, least in KINDS
        for count in (200, 10_000)
    ]
    times = (
        "`detect`, µs",
        "`doubtful`, µs",
        "Added: mean",
        "Median",
        "Over both",
        "Longest scan, ms",
    )
    print_table(["Hall", "Posts", *times], rows)


def dock_errors(
    scene: Scene,
    sensor: Sensor,
    distance: float,
    count: int,
    rng: np.random.Generator,
    **settings: Any,
) -> Floats:
    """For each of `count` scans that gives a dock, its error in metres and in degrees."""
    pipeline, errors = Pipeline(Config(dock_posts=sites.DOCK_POSTS, **settings)), []
    for index in range(1, count + 1):
        x, y, yaw = sites.before_dock(rng, distance)
        scan = StampedScan(index * 10**8, "laser", sensor.scan(scene, rng, (x, y, yaw)))
        for result in pipeline.push(scan, index / 10):
            if isinstance(result, Result) and result.dock:
                pose, true = result.dock.pose, -complex(x, y) * np.exp(-1j * yaw)
                turn = math.remainder(pose.yaw + yaw, math.tau)
                errors.append((abs(complex(pose.x, pose.y) - true), abs(math.degrees(turn))))
    return np.reshape(errors, (-1, 2))


def dock(count: int = 200) -> None:
    rng, rows = np.random.default_rng(5), []
    for kind, sensors in (("Plain", SENSORS), ("Realistic", REAL_SENSORS)):
        for radius in (sites.DOCK_POST, 0.0):
            for distance in (1.5, 1.0, 0.5):
                errors = dock_errors(
                    sites.dock_room(),
                    sensors["rplidar"],
                    distance,
                    count,
                    rng,
                    expected_radius=radius,
                )
                error, turn = np.median(errors, axis=0) if len(errors) else (math.nan, math.nan)
                found = f"{len(errors) / count:.1%}", f"{1000 * error:.1f}", f"{turn:.2f}"
                rows.append([kind, radius or "unset", distance, *found, sum(errors[:, 0] > 0.1)])
    header = "RPLIDAR", "`expected_radius`", "From, m", "Found", "Median, mm", "Median, °", "Wrong"
    print_table(header, rows)


def share_with_dock(scans: Sequence[Scan], radius: float) -> float:
    pipeline = Pipeline(Config(dock_posts=sites.DOCK_POSTS, expected_radius=radius))
    results = [
        result
        for index, scan in enumerate(scans, 1)
        for result in pipeline.push(StampedScan(index * 10**8, "laser", scan), index / 10)
    ]
    return sum(isinstance(each, Result) and each.dock is not None for each in results) / len(scans)


def decoys() -> None:
    rng = np.random.default_rng(6)
    scenes = {"A chair, 30 cm wide": sites.chair_scans(rng, 300)}
    scenes["rplidar-walls.bag"] = read_scans("rplidar-walls.bag", "/scan_rplidar")
    for name in ("neato-moving", "racecar-40hz", "lab-poles", "lds02-mcap"):
        scenes[name] = read_scans(name)
    rows = [
        [name, *(f"{share_with_dock(scans, radius):.1%}" for radius in (sites.DOCK_POST, 0))]
        for name, scans in scenes.items()
    ]
    print_table(["Scans with no dock", "False docks, radius stated", "Unset"], rows)


PARTS = {
    "lab": lab,
    "hall": hall,
    "car": car,
    "starts": starts,
    "time": speed,
    "dock": dock,
    "decoys": decoys,
}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
