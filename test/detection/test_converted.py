"""Scans that a driver, a filter or another node has resampled."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.accuracy_converted import KINDS, converted_scans, score
from circle_fit_ros import Detector
from circle_fit_ros.simulation import SENSORS, conversions

from .scenes import IDEAL, scan_of

# The nearest of five rays widens a circle by a third of a degree, which no scan shows.
WIDENED = "0.2° rays in 1° bins"


@pytest.mark.parametrize("kind", KINDS)
def test_converted_scans(kind):
    found, false, error, inside = score(converted_scans(kind, 41, 50))
    assert found >= 0.88  # with room for chance on so few scenes
    assert false <= 0.16
    assert inside >= 0.85
    assert error <= (0.025 if kind == WIDENED else 0.01)


def test_the_covariance_allows_for_bins_that_the_nearest_ray_wins():
    assert score(converted_scans(WIDENED, 41, 50)).radius_inside_95 >= 0.95


def test_a_return_written_over_a_degree_does_not_widen_a_pole():
    fine = replace(IDEAL, beams=1600, angle_increment=np.pi / 800, noise=0.005)
    scan = conversions.copied_forward(scan_of((2, 0.5, 0.1), walls=[], sensor=fine))
    (found,) = Detector().detect(scan)
    assert found.radius == pytest.approx(0.1, abs=0.004)


def test_ranges_that_rounding_repeats_are_not_taken_for_copies():
    detector = Detector()
    detector.detect(scan_of(sensor=replace(IDEAL, noise=0.003, resolution=0.01)))
    assert detector.sensor.rays.most_copies == 1
    detector = Detector()
    detector.detect(scan_of(sensor=SENSORS["rplidar"]))
    assert detector.sensor.rays.most_copies == 2
