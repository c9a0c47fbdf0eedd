import math

import numpy as np
import pytest

from benchmarks import accuracy_reach as reach
from circle_fit_ros import Config, Detector
from circle_fit_ros.simulation import SENSORS

from .scenes import circles, faced, scan_of

EMPTY = scan_of()
SPACING = 3 * math.radians(0.5)


@pytest.mark.parametrize("case", [case for case in reach.FEW_BEAM_CASES if "Reflector" not in case])
def test_a_stated_post_is_found_from_two_beams(case):
    found, inside = reach.few_beams(case, 5, 9)
    assert min(np.mean(found[beams]) for beams in (2, 3, 4)) >= 0.85
    assert np.mean(inside) >= 0.9


def test_a_stated_reflector_is_found_from_one_beam_and_says_how_little_is_known():
    detector = Detector(Config(expected_radius=0.02))
    (found,) = detector.detect(faced(EMPTY, [0], 3, [6000]))
    assert (found.x, found.y) == pytest.approx((3.018, 0), abs=0.008)
    assert math.sqrt(found.var_y) > SPACING / 6
    assert detector.detect(faced(EMPTY, [0], 3, [1000])) == []


@pytest.mark.parametrize("beams", [2, 3])
def test_with_no_size_stated_a_few_beams_are_only_doubtful(beams):
    scan, detector = faced(EMPTY, [0] * beams, 3), Detector()
    assert detector.detect(scan) == []
    (doubtful,) = detector.doubtful()
    assert doubtful.half_width == pytest.approx(beams * SPACING / 2, abs=0.004)
    assert len(circles(scan, expected_radius=beams * SPACING / 2)) == 1


@pytest.mark.parametrize("distance", [0.5, 1.0])
def test_finds_both_posts_of_a_dock_that_touch_its_plate(distance):
    assert np.mean(reach.dock(SENSORS["rplidar"], distance, 5, 60)) >= 0.85
