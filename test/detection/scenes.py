"""Small scenes and checks that the detection tests share."""

import math
from dataclasses import replace

import numpy as np

from circle_fit_ros import Config, Detector, Scan
from circle_fit_ros.simulation import SENSORS, Cylinder, Scene, box

ROOM = box(0.3, -0.2, 9, 8, 0.2)
IDEAL = SENSORS["ideal"]
THIN = replace(IDEAL, noise=0.005)


def scan_of(*cylinders, walls=ROOM, sensor=THIN, seed=0):
    scene = Scene(tuple(Cylinder(*each) for each in cylinders), tuple(walls))
    return sensor.scan(scene, np.random.default_rng(seed))


def with_ranges(scan, ranges, intensities=None):
    geometry = scan.angle_min, scan.angle_increment, scan.range_min, scan.range_max
    return Scan(ranges, *geometry, intensities)


def beam_at(scan, bearing):
    return round((bearing - scan.angle_min) % math.tau / scan.angle_increment)


def table(detections):
    """Rows of (x, y, radius), in order of x."""
    return np.reshape(sorted((d.x, d.y, d.radius) for d in detections), (-1, 3))


def circles(scan, **settings):
    return table(Detector(Config(**settings)).detect(scan))


def assert_finds(scan, *expected, within=0.02, **settings):
    expected = np.reshape(sorted(expected), (-1, 3))
    found = circles(scan, **settings)
    assert found.shape == expected.shape, found
    np.testing.assert_allclose(found, expected, atol=within)


def rejection_near(scan, x, y, **settings):
    """The rejected segment that comes nearest to a place."""
    detector = Detector(Config(**settings))
    detector.detect(scan)
    return min(detector.rejections(), key=lambda each: np.hypot(*(each.points - (x, y)).T).min())
