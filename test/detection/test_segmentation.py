import math
from dataclasses import replace

import numpy as np
import pytest

from circle_fit_ros import Detector
from circle_fit_ros.simulation import SENSORS, Wall

from .scenes import IDEAL, THIN, assert_finds, beam_at, rejection_near, scan_of, with_ranges

POLE = 2.0, 0.0, 0.2
TOO_SMALL = {"min_radius": 0.4}  # rejects POLE, which lays its segment open


@pytest.mark.parametrize("name", SENSORS)
def test_parts_a_cylinder_from_the_wall_that_it_touches(name):
    cylinder, wall = (1.25, 0.9, 0.25), Wall(1.5, -3, 1.5, 3)
    assert_finds(scan_of(cylinder, walls=[wall], sensor=SENSORS[name]), cylinder, within=0.03)


@pytest.mark.parametrize("name", SENSORS)
def test_parts_two_cylinders_that_touch(name):
    pair = (1.3, -0.2, 0.2), (1.4, 0.237, 0.248)
    assert_finds(scan_of(*pair, sensor=SENSORS[name]), *pair, within=0.03)


@pytest.mark.parametrize(("distance", "degrees"), [(0.5, 1), (3, 1), (12, 0.25), (1, 0.01)])
def test_keeps_an_arc_whole_at_any_range_and_spacing(distance, degrees):
    sensor = replace(THIN, beams=round(360 / degrees), angle_increment=math.radians(degrees))
    assert_finds(scan_of((distance, 0, 0.3), walls=[], sensor=sensor), (distance, 0, 0.3))


def test_joins_the_parts_on_either_side_of_a_thin_pole():
    found = Detector().detect(scan_of((3, 0, 0.4), (1, 0, 0.025)))
    (trunk,) = (each for each in found if each.x > 2)
    assert (trunk.x, trunk.y, trunk.radius) == pytest.approx((3, 0, 0.4), abs=0.01)
    assert trunk.arc_span > 2


def test_drops_mixed_returns_and_spikes():
    scan = scan_of(POLE, walls=[Wall(3, -2, 3, 2)])
    ranges, hits = scan.ranges.copy(), np.flatnonzero(scan.ranges < 2.5)
    ranges[[hits[0] - 1, hits[-1] + 1, hits[8]]] = 2.15, 2.6, 1.2
    assert_finds(with_ranges(scan, ranges), POLE, within=0.01)


def test_records_what_became_of_each_neighbouring_beam():
    behind, in_front = Wall(4, -3, 4, 0), Wall(1, 0.05, 1, 0.5)
    ends = [
        rejection_near(scan_of(POLE, walls=walls, sensor=IDEAL), 1.8, 0, **TOO_SMALL).ends
        for walls in ([behind], [behind, in_front])
    ]
    assert ends == [("passed behind", "no return"), ("passed behind", "blocked")]


def test_recognises_a_mixed_neighbour():
    scan = scan_of(POLE, walls=[Wall(4, -2, 4, 2)], sensor=IDEAL)
    ranges = scan.ranges.copy()
    ranges[beam_at(scan, math.asin(0.1)) + 1] = 3
    assert rejection_near(with_ranges(scan, ranges), 1.8, 0, **TOO_SMALL).ends[1] == "mixed return"
