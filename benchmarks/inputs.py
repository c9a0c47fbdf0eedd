"""Accuracy on 3D clouds, and the speed of each kind of input through the library.

scripts/with-ros python -m benchmarks.inputs [accuracy|speed]
"""

import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from benchmarks.inputs_rig import cloud_message, compare, poles_around
from benchmarks.timing import best_times, print_table
from benchmarks.tracking_rig import IN_ODOM, START, scan_message, tf_message
from circle_fit_ros import Config, Detector, Scan
from circle_fit_ros.pipeline import Pipeline, Result
from circle_fit_ros.simulation import CLOUD_SENSORS, SENSORS

SEED, SCENES = 4100, 30
VLP16, OS128, LIVOX = (CLOUD_SENSORS[name] for name in ("vlp16", "os128", "livox"))
CASES = {  # the sensor, and the poles' height
    "16 rings": (VLP16, 1.5),
    "16 rings, poles 0.4 m tall": (VLP16, 0.4),
    "16 rings, 20 mm of noise": (replace(VLP16, noise=0.02), 1.5),
    "128 rings": (OS128, 1.5),
    "Non-repeating, 20,000 points": (LIVOX, 1.5),
}


def accuracy() -> None:
    rows = []
    for name, (sensor, height) in CASES.items():
        rng, pipeline, false = np.random.default_rng(SEED), Pipeline(), 0
        errors: list[float] = []
        for index in range(SCENES):
            scene = poles_around(rng, walled=index % 2 == 0)
            points = rng.permutation(sensor.cloud(scene, rng, pole_height=height).points)
            (result,) = pipeline.push(cloud_message(points, START + index), index)
            assert isinstance(result, Result)
            each, others = compare(result.circles, scene.cylinders)
            errors, false = errors + each, false + others
        found = 1000 * np.array(errors)[np.isfinite(errors)]
        figures = (f"{value:.1f}" for value in np.percentile(found, [50, 95, 100]))
        rows.append([name, f"{len(found)} of {len(errors)}", *figures, false])
    print_table(["Cloud", "Found", "Median, mm", "95%, mm", "Worst, mm", "False"], rows)


def polar(message: Any) -> None:
    """The yardstick: NumPy's ranges and bearings of a cloud's points, from views."""
    x, y = message.data.view(np.float32).reshape(-1, message.point_step // 4).T[:2]
    np.hypot(x, y)
    np.arctan2(y, x)


def pushing(message: Any, config: Config | None = None, tilt: float = 0) -> Callable[[], object]:
    pipeline = Pipeline(config)
    pipeline.add_transforms(tf_message("odom", "lidar", 0, (0, 0, 0.5), (0, tilt / 2, 0, 1)), True)
    return partial(pipeline.push, message, 0)


def cloud_speeds() -> Iterator[list[object]]:
    rng = np.random.default_rng(SEED)
    scene = poles_around(rng)
    dense = OS128.cloud(scene, rng).points
    tilted = replace(OS128, pitch=0.1).cloud(scene, rng).points
    ten_times = np.concatenate([OS128.cloud(scene, rng).points for _ in range(10)])
    for name, points, config, tilt in [
        ("16 rings", VLP16.cloud(scene, rng).points, None, 0.0),
        ("Non-repeating", LIVOX.cloud(scene, rng).points, None, 0.0),
        ("128 rings", dense, None, 0.0),
        ("128 rings, shuffled", rng.permutation(dense), None, 0.0),
        ("128 rings, tilted, in odom, tracked", tilted, IN_ODOM, 0.1),
        ("Ten such clouds in one", ten_times, None, 0.0),
    ]:
        message = cloud_message(points)
        ours, theirs = best_times(
            pushing(message, config, tilt), partial(polar, message), rounds=30
        )
        yield [name, f"{len(points):,}", f"{ours * 1e3:.2f}", f"{ours / theirs:.1f}"]


def scan_speeds() -> Iterator[list[object]]:
    rng = np.random.default_rng(SEED)
    scan = SENSORS["hokuyo"].scan(poles_around(rng), rng)
    points, detector = scan.points(), Detector()
    jobs: dict[str, Callable[[], object]] = {
        "`Detector.detect`": partial(detector.detect, scan),
        "`Scan.from_points`, then `detect`": lambda: detector.detect(Scan.from_points(points)),
        "`Pipeline.push`, a LaserScan": pushing(scan_message(scan, START, "lidar")),
        "`Pipeline.push`, a planar cloud": pushing(cloud_message(points)),
    }
    times = best_times(*jobs.values(), rounds=200)
    for name, seconds in zip(jobs, times, strict=True):
        yield [name, f"{seconds * 1e6:.0f}", f"{seconds / times[0]:.1f}"]
    for sensors in (1, 2, 128):
        name = f"Tracked in odom, {sensors} sensor{'s' * (sensors > 1)}"
        seconds = min(bursts(scan, sensors) for _ in range(3))
        yield [name, f"{seconds * 1e6:.0f}", f"{seconds / times[0]:.1f}"]


def bursts(scan: Scan, sensors: int, scans: int = 640) -> float:
    """The time a scan, when all sensors send at once and then wait for the same transform."""
    pipeline, rounds = Pipeline(IN_ODOM), []
    for sensor in range(sensors):
        pipeline.add_transforms(tf_message("base", f"layer{sensor}", 0), static=True)
    for now in (START + np.arange(scans // sensors) / 10).tolist():
        burst = [scan_message(scan, now, f"layer{sensor}") for sensor in range(sensors)]
        rounds.append((now, burst, tf_message("odom", "base", now)))

    def run() -> None:
        for now, burst, transform in rounds:
            for message in burst:
                pipeline.push(message, now)
            pipeline.add_transforms(transform)
            pipeline.poll(now)

    return best_times(run, rounds=1)[0] / pipeline.statistics.scans


def speed() -> None:
    print_table(["Cloud", "Points", "ms", "Times NumPy's ranges and bearings"], cloud_speeds())
    print_table(["1,081 beams", "µs a scan", "Ratio"], scan_speeds())


def main() -> None:
    """The part that `benchmarks.speed` prints."""
    speed()


if __name__ == "__main__":
    for part in sys.argv[1:] or ["accuracy", "speed"]:
        {"accuracy": accuracy, "speed": speed}[part]()
