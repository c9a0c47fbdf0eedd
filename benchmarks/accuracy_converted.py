"""Accuracy on scans that another node, a driver or a renderer has binned or smoothed."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmarks.accuracy_scoring import command_line, match
from benchmarks.timing import print_table
from circle_fit_ros import Detector, Scan
from circle_fit_ros.simulation import SENSORS, Scene, Sensor, conversions, open_field, random_room

FEWEST_RAYS, ON_POLE = 8, 0.05
Pose = tuple[float, float, float]


def _spaced(sensor: Sensor, degrees: float, field: float = 270) -> Sensor:
    beams = min(round(field / degrees) + 1, round(360 / degrees))
    first, step = math.radians(-field / 2), math.radians(degrees)
    return replace(sensor, beams=beams, angle_min=first, angle_increment=step)


HOKUYO = SENSORS["hokuyo"]
FINE, COARSE = _spaced(HOKUYO, 0.2), _spaced(HOKUYO, 0.4)
SLAMTEC = _spaced(replace(SENSORS["rplidar"], repeated=0.0), 360 / 1600, 360)
CAMERA = _spaced(replace(SENSORS["ideal"], noise=0.001, noise_growth=0.0003), 58 / 639, 58)
RENDERER = replace(SENSORS["ideal"], noise=0.001)
FRONT_AND_BACK: tuple[Pose, ...] = (0.25, 0.15, math.pi / 4), (-0.25, -0.15, -3 * math.pi / 4)


class Kind(NamedTuple):
    """A sensor at each of `poses`, and the function that makes one scan of theirs."""

    sensor: Sensor
    convert: Callable[..., Scan]
    beams_a_ray: float = 1.0
    poses: tuple[Pose, ...] = ((0, 0, 0),)
    scenery: Callable[[np.random.Generator], Scene] = random_room


def _without_range_max(scan: Scan) -> Scan:
    return Scan(scan.ranges, scan.angle_min, scan.angle_increment, 0.0, 0.0)


def _merged(*scans: Scan) -> Scan:
    return conversions.merged(scans, FRONT_AND_BACK, math.radians(0.5))


KINDS = {
    "As measured": Kind(COARSE, lambda scan: scan),
    "Bins 3 times finer": Kind(COARSE, partial(conversions.finer_bins, times=3)),
    "Bins 4.6 times finer": Kind(COARSE, partial(conversions.finer_bins, times=4.6)),
    "Bins 8 times finer": Kind(COARSE, partial(conversions.finer_bins, times=8)),
    "0.2° rays in 0.5° bins": Kind(FINE, partial(conversions.coarser_bins, increment=0.0087)),
    "0.2° rays in 1° bins": Kind(FINE, partial(conversions.coarser_bins, increment=math.pi / 180)),
    "Merged from two lidars": Kind(HOKUYO, _merged, poses=FRONT_AND_BACK),
    "Copied forward, in rooms": Kind(SLAMTEC, conversions.copied_forward),
    "Copied forward, in the open": Kind(SLAMTEC, conversions.copied_forward, scenery=open_field),
    "`range_max` left at 0": Kind(SENSORS["rplidar"], _without_range_max),
    "A depth camera's steps": Kind(CAMERA, conversions.depth_steps),
    "A median filter of 5": Kind(HOKUYO, conversions.median_filtered),
    "Texels 2.5 beams wide": Kind(RENDERER, conversions.coarse_texels, beams_a_ray=2.5),
    "Averaged edges, rendered": Kind(RENDERER, conversions.averaged_edges),
    "Averaged edges, measured": Kind(HOKUYO, conversions.averaged_edges),
}


class Converted(NamedTuple):
    scene: Scene
    scan: Scan
    rays: NDArray[np.float64]
    """For each cylinder, how many of its measurements the conversion kept."""


class Figures(NamedTuple):
    found: float
    false: float
    radius_error: float
    radius_inside_95: float


@cache
def converted_scans(name: str, seed: int, scenes: int) -> list[Converted]:
    kind, rng, made = KINDS[name], np.random.default_rng(seed), []
    for _ in range(scenes):
        scene = kind.scenery(rng)
        seen = [kind.sensor.observe(scene, rng, pose) for pose in kind.poses]
        scan = kind.convert(*(each.scan for each in seen))
        labels, points = np.concatenate([each.labels for each in seen]), scan.points()
        measured = np.bincount(labels[labels >= 0], minlength=len(scene.cylinders))
        kept = [np.sum(np.hypot(*(points - (x, y)).T) < r + ON_POLE) for x, y, r in scene.cylinders]
        made.append(Converted(scene, scan, np.minimum(measured / kind.beams_a_ray, kept)))
    return made


def score(scans: Iterable[Converted]) -> Figures:
    """The share found is of poles with eight rays or more. The errors are of all true circles."""
    detector, found, false, errors, inside = Detector(), [], [], [], []
    for scene, scan, rays in scans:
        circles = detector.detect(scan)
        pairs = match(circles, scene.cylinders)
        found += [index in pairs for index in np.flatnonzero(rays >= FEWEST_RAYS)]
        false.append(len(circles) - len(set(pairs.values())))
        for index, row in pairs.items():
            errors.append(abs(circles[row].radius - scene.cylinders[index].radius))
            inside.append(errors[-1] < 1.96 * math.sqrt(circles[row].var_r))
    error, share = (np.median(errors), np.mean(inside)) if errors else (math.nan, math.nan)
    return Figures(float(np.mean(found)), float(np.mean(false)), float(error), float(share))


def report(seed: int, scenes: int) -> None:
    rows = []
    for name in KINDS:
        found, false, error, inside = score(converted_scans(name, seed, scenes))
        rows.append([name, f"{found:.0%}", f"{false:.2f}", f"{1000 * error:.1f}", f"{inside:.0%}"])
    print_table(["Scan", "Found", "False a scan", "Radius error, mm", "Radius inside 95%"], rows)


if __name__ == "__main__":
    report(*command_line(__doc__, scenes=60))
