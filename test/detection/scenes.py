"""Small scenes and checks that the detection tests share."""

import math
from dataclasses import replace

import numpy as np

from circle_fit_ros import Config, Detector, Scan
from circle_fit_ros.simulation import SENSORS, Cylinder, Scene, box

ROOM = box(0.3, -0.2, 9, 8, 0.2)
IDEAL = SENSORS["ideal"]
THIN = replace(IDEAL, noise=0.005)
FINE = replace(THIN, beams=1440, angle_increment=math.radians(0.25))
PRECISE = replace(FINE, noise=0.002)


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


def shares(sensor, make, trials=40, least=0.0, **settings):
    """The probability given to the thing that `make(rng)` puts at its spot, in each trial.

    Each trial has a new detector, so no size is familiar.
    """
    rng, given = np.random.default_rng(3), []
    for _ in range(trials):
        thing, (x, y) = make(rng)
        detector = Detector(Config(min_probability=least, **settings))
        found = detector.detect(sensor.scan(Scene(walls=ROOM) + thing, rng))
        near = [each.probability for each in found if math.hypot(each.x - x, each.y - y) < 0.08]
        given.append(max(near, default=0.0))
    return np.array(given)


def found_share(sensor, make, **settings):
    return np.mean(shares(sensor, make, **settings) >= 0.5)


def faced(scan, depths, distance=1.0, intensities=None):
    """The scan with a face straight ahead, whose beams lie these depths behind a distance."""
    beams = beam_at(scan, 0) - len(depths) // 2 + np.arange(len(depths))
    ranges, levels = scan.ranges.copy(), None
    noise = np.random.default_rng(0).normal(0, 0.002, len(depths))
    ranges[beams] = distance + np.asarray(depths) + noise
    if intensities is not None:
        levels = np.full(len(ranges), 1000.0)
        levels[beams] = intensities
    return with_ranges(scan, ranges, levels)
