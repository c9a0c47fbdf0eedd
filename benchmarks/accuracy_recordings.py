"""Accuracy on the public recordings that have a known truth."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmarks.accuracy_scoring import match
from benchmarks.recordings import PILLARS, read_scans
from benchmarks.timing import print_table
from benchmarks.tracking_rig import play, recorded
from circle_fit_ros import Config, Detector, Scan
from circle_fit_ros.pipeline import Pipeline
from circle_fit_ros.simulation import Cylinder

BEACON_RADIUS, BEACON_INTENSITY, FEWEST_BRIGHT_BEAMS = 0.048, 2500, 5
BY_INTENSITY = Config(min_intensity=BEACON_INTENSITY, max_radius=0.1)
BY_SIZE = Config(min_radius=0.04, max_radius=0.06)


class Finds(NamedTuple):
    """True and false circles a scan, the share found of what was there, and the median error."""

    true: float
    false: float
    share: float
    radius_error: float


def _finds(errors: list[float], published: int, present: int, scans: int) -> Finds:
    found = len(errors)
    median = float(np.median(np.abs(errors)))
    return Finds(found / scans, (published - found) / scans, found / present, median)


def pillars() -> Finds:
    results = play(Pipeline(Config(target_frame="odom")), recorded("gazebo-pillars"))
    errors = []
    for result in results:
        circles = [Cylinder(circle.x, circle.y, circle.radius) for circle in result.circles]
        errors += [
            circles[j].radius - PILLARS[i].radius for i, j in match(circles, PILLARS).items()
        ]
    published = sum(len(result.circles) for result in results)
    return _finds(errors, published, len(PILLARS) * len(results), len(results))


def circles_on_walls() -> float:
    """Circles of radius 0.1 m or more, a scan."""
    detector, scans = Detector(), read_scans("rplidar-walls.bag", "/scan_rplidar")
    return sum(d.radius >= 0.1 for scan in scans for d in detector.detect(scan)) / len(scans)


def bright_spots(scan: Scan) -> list[NDArray[np.float64]]:
    """The middle of each run of five or more bright beams."""
    bright = np.asarray(scan.intensities)[scan.usable()] > BEACON_INTENSITY
    points = scan.points()[bright]
    runs = np.split(points, np.flatnonzero(np.hypot(*np.diff(points, axis=0).T) > 0.1) + 1)
    return [np.median(run, axis=0) for run in runs if len(run) >= FEWEST_BRIGHT_BEAMS]


def beacons(config: Config) -> Finds:
    detector, scans = Detector(config), read_scans("beacons.npy")
    errors, published, present = [], 0, 0
    for scan in scans:
        circles, spots = detector.detect(scan), bright_spots(scan)
        published, present = published + len(circles), present + len(spots)
        for x, y in spots:
            near = [circle for circle in circles if np.hypot(circle.x - x, circle.y - y) < 0.1]
            errors += [circle.radius - BEACON_RADIUS for circle in near[:1]]
    return _finds(errors, published, present, len(scans))


def report() -> None:
    finds = {
        "gazebo-pillars, defaults": pillars(),
        "beacons, by intensity": beacons(BY_INTENSITY),
        "beacons, by size alone": beacons(BY_SIZE),
    }
    rows = [
        [name, f"{f.true:.2f}", f"{f.share:.0%}", f"{f.false:.2f}", f"{1000 * f.radius_error:.1f}"]
        for name, f in finds.items()
    ]
    print_table(["Recording", "Found a scan", "Share", "Others a scan", "Radius error, mm"], rows)
    walls = circles_on_walls()
    print(f"rplidar-walls.bag: {walls:.3f} circles of radius 0.1 m or more a scan\n")


if __name__ == "__main__":
    report()
