from dataclasses import replace

import numpy as np
import pytest

from circle_fit_ros import Config, Detector
from circle_fit_ros.simulation import SENSORS, random_room

from .scenes import IDEAL, assert_finds, scan_of, with_ranges

NOISY = [name for name, sensor in SENSORS.items() if sensor.noise]


def taught(sensor, scans):
    detector, rng = Detector(), np.random.default_rng(5)
    for _ in range(scans):
        detector.detect(sensor.scan(random_room(rng), rng))
    return detector


@pytest.mark.parametrize("name", NOISY)
def test_is_sensible_on_the_first_scan(name):
    expected = SENSORS[name].noise_at(2.5)
    assert 0.6 * expected < taught(SENSORS[name], 1).noise_at(2.5) < 1.6 * expected


def test_learns_how_noise_grows_with_range():
    sensor = SENSORS["rplidar"]
    learnt = [taught(sensor, 40).noise_at(distance) for distance in (1, 3, 6)]
    np.testing.assert_allclose(learnt, sensor.noise_at([1, 3, 6]), rtol=0.3)


def test_a_noise_free_scan_gives_exact_circles():
    assert taught(IDEAL, 1).noise_at(2) < 3e-4
    assert_finds(scan_of((2, 1, 0.2), sensor=IDEAL), (2, 1, 0.2), within=1e-4)


def test_counts_noise_that_neighbouring_beams_share():
    dense = replace(IDEAL, beams=2160, angle_increment=np.radians(1 / 6))
    clean, detector, rng = scan_of(sensor=dense), Detector(), np.random.default_rng(0)
    for _ in range(10):
        shared = np.convolve(rng.normal(0, 0.01, 2162), np.ones(3) / np.sqrt(3), "valid")
        detector.detect(with_ranges(clean, clean.ranges + shared))
    # Beam-to-beam differences give only 4.5 mm.
    assert 0.009 < detector.noise_at(4) < 0.02


def test_starts_again_for_another_sensor():
    detector = taught(SENSORS["sick"], 20)
    detector.detect(scan_of(sensor=replace(IDEAL, beams=360, angle_increment=np.radians(1))))
    assert detector.noise_at(4) < 3e-4


def test_the_parameter_overrides_it():
    detector = Detector(Config(range_noise=0.03))
    detector.detect(scan_of())
    assert detector.noise_at(1) == detector.noise_at(9) == 0.03
