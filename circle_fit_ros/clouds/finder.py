"""Finds the upright cylinders in a 3D cloud: a scan for each slice, and then one circle each."""

from __future__ import annotations

from math import hypot, pi, tau
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from circle_fit_ros.clouds.cloud import NEAREST, Cloud, Floats
from circle_fit_ros.clouds.layout import Band, Layout, plan
from circle_fit_ros.clouds.merging import merge
from circle_fit_ros.clouds.slicer import Slicer
from circle_fit_ros.config import Config
from circle_fit_ros.detection.detector import Detector
from circle_fit_ros.detection.results import Detection, Rejection
from circle_fit_ros.detection.scan import Scan
from circle_fit_ros.geometry.pose import Pose

LEVEL = 1e-3  # radians of tilt, which move nothing by more than a millimetre or two
SHORT_THING = 0.2  # m; where the lowest ray passes higher than this, nothing is proved empty


class Found(NamedTuple):
    """What a cloud holds, seen from the sensor turned upright."""

    scan: Scan
    """The nearest return at each bearing, between the floor and the ceiling."""
    free_space: Scan
    """The same, with a range_min that leaves out the floor which the sensor cannot see."""
    detections: list[Detection]
    doubtful: list[Detection]
    rejections: list[Rejection]


def level(mount: Pose) -> Pose | None:
    """The least turn that stands a sensor with this pose upright; None if it is."""
    x, y, z = mount.inverse().rotate(0, 0, 1)
    if hypot(x, y) < LEVEL:
        return None if z > 0 else Pose(qx=1, qw=0)
    return Pose(qx=y, qy=-x, qw=1 + z)


def find_cylinders(
    cloud: Cloud,
    tilt: Pose | None,
    height: float,
    detector: Detector,
    config: Config,
    with_doubtful: bool = False,
    explain: bool = False,
) -> Found:
    """`tilt` turns the cloud upright. `height` is the sensor's, as `min_height` counts it."""
    low, high = config.min_height - height, config.max_height - height
    band = Band(low, high, max(config.min_range, NEAREST))
    points, sample = _turned(cloud.points, tilt), _turned(cloud.sample, tilt)
    layouts = plan(cloud, sample, band)
    piles = [Slicer(points, layout, band).rays() for layout in layouts]
    chosen, ranges, bearings = (np.concatenate(each) for each in zip(*piles, strict=True))
    layout = layouts[0]
    step = tau / layout.bins
    first = step / 2 - pi
    centres = (first + step * np.arange(layout.bins)).astype(np.float32)
    offsets = np.where(chosen < 0, np.float32(0), bearings - centres)
    intensities = None if cloud.intensity is None else cloud.intensity[chosen].astype(np.float32)

    def scan(cells: Any, range_min: float = 0.0) -> Scan:
        brightness = None if intensities is None else intensities[cells]
        return Scan(ranges[cells], first, step, range_min, np.inf, brightness, offsets[cells])

    sure, doubtful, rejections = [], [], []
    fullest = np.count_nonzero(chosen >= 0, axis=1).argmax() if explain else None
    for row in range(len(ranges)):
        sure.append(detector.detect(scan(row)))
        if row == fullest:
            rejections = detector.rejections()
        if with_doubtful:
            doubtful.append(detector.doubtful())
    reported, others = merge(sure, doubtful, ranges, config.min_probability)
    reported.sort(key=attrgetter("beam"))
    nearest = ranges.argmin(axis=0), np.arange(layout.bins)
    return Found(
        scan(nearest),
        scan(nearest, _blind_range(sample, layout)),
        reported,
        others if with_doubtful else [],
        [each for each in rejections if not _lies_on_any(each, reported)],
    )


def _turned(points: Floats, tilt: Pose | None) -> Floats:
    if tilt is None:
        return points
    rotation = np.array([tilt.rotate(*axis) for axis in np.eye(3)], np.float32).T
    with np.errstate(all="ignore"):
        return np.asarray(rotation @ points)


def _blind_range(sample: Floats, layout: Layout) -> float:
    """The range within which a short thing on the floor is beneath the lowest ray."""
    x, y, z = sample
    steepest = float((-z / np.hypot(x, y).clip(1e-3)).max(initial=0))
    drop = -layout.floor.level - SHORT_THING
    return drop / steepest if drop > 0 and steepest > 0 else 0.0


def _lies_on_any(rejection: Rejection, circles: list[Detection]) -> bool:
    x, y = rejection.points[len(rejection.points) // 2]
    return any(hypot(x - each.x, y - each.y) < 1.5 * each.radius for each in circles)
