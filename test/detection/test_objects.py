"""What makes real objects hard, one effect at a time, and what must not be taken for them."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from benchmarks.recordings import read_scans
from circle_fit_ros import Config, Detector
from circle_fit_ros.simulation import (
    GLOSSY,
    REAL_SENSORS,
    SENSORS,
    Scene,
    Wall,
    box,
    panel,
    things,
)

from .scenes import (
    FINE,
    PRECISE,
    ROOM,
    THIN,
    assert_finds,
    circles,
    faced,
    found_share,
    scan_of,
    shares,
    with_ranges,
)

EMPTY = scan_of(sensor=PRECISE)
ACROSS = np.linspace(-1, 1, 21)  # a face of radius 46 mm at 1 m
POST = 1.04, 0, 0.047
HOKUYO = replace(REAL_SENSORS["hokuyo"], noise=0.004)


@pytest.mark.parametrize("depth", [0.02, 0.05])
def test_a_tube_with_a_notch_is_one_circle(depth):
    face = 0.03 * ACROSS**4 + depth * np.exp(-((ACROSS / 0.25) ** 2))
    assert_finds(faced(EMPTY, face), POST, within=0.02)


def test_a_notch_speaks_for_a_tube_only_in_its_middle():
    def probability(place):
        face = 0.01 * ACROSS**4 + 0.05 * np.exp(-(((ACROSS - place) / 0.25) ** 2))
        return Detector(Config(min_probability=0)).detect(faced(EMPTY, face))[0].probability

    assert probability(0) > 0.75
    assert probability(0.45) < 0.5


def test_beams_that_pass_beyond_a_cover_count_against_the_circle_behind_it():
    arc = 2.3 + 0.3 * np.exp(1j * np.linspace(math.pi, 1.5 * math.pi, 40))
    quarter = [Wall(a.real, a.imag, b.real, b.imag) for a, b in pairwise(arc)]
    found = [
        len(circles(scan_of(walls=[*ROOM, *quarter, Wall(1, 0, 1, width)], sensor=PRECISE)))
        for width in (0.3, 0.012)
    ]
    assert found == [1, 0]


@pytest.mark.usefixtures("recordings")
def test_a_real_wall_with_a_step_is_no_rough_trunk():
    detector, scans = Detector(), read_scans("legs.bag")[:600]
    assert sum(each.radius > 0.2 for scan in scans for each in detector.detect(scan)) <= 20


def test_two_thin_poles_with_a_gap_are_not_a_notched_tube():
    scan = scan_of((1.0, -0.035, 0.022), (1.0, 0.035, 0.022), sensor=PRECISE)
    found = circles(scan, min_radius=0.01)
    np.testing.assert_allclose(np.sort(found[:, 1]), [-0.035, 0.035], atol=0.005)


@pytest.mark.parametrize("distance", [0.4, 0.8, 1.5])
def test_finds_glossy_tubes(distance):
    tube = things.post(distance, 0, 0.045, GLOSSY), (distance, 0)
    assert found_share(HOKUYO, lambda _: tube) >= 0.85


def test_a_flattened_post_is_sized_by_its_outline():
    assert_finds(faced(EMPTY, 0.012 * ACROSS**2), POST, within=0.006)


def test_a_flattened_face_that_is_turned_away_is_no_post():
    assert len(circles(faced(EMPTY, 0.004 * ACROSS**2 + 0.045 * ACROSS))) == 0


def test_a_wide_face_is_not_taken_for_a_flattened_post():
    wide = np.linspace(-1, 1, 61)
    assert len(circles(faced(EMPTY, 0.03 * wide**2))) == 0


def test_trails_do_not_widen_a_post():
    trail = 0.06 + 0.03 * np.arange(10)
    assert_finds(faced(EMPTY, [*trail[::-1], *(0.025 * ACROSS**2), *trail]), POST, within=0.012)


def test_a_return_that_is_mixed_with_something_in_front_is_left_out():
    scan = scan_of((1.5, 0, 0.15), walls=[*ROOM, Wall(1.1, 0.03, 1.1, 0.5)], sensor=PRECISE)
    ranges, hits = scan.ranges.copy(), np.flatnonzero((scan.ranges > 1.3) & (scan.ranges < 2))
    ranges[hits[-1]] -= 0.018
    (found,) = Detector().detect(with_ranges(scan, ranges))
    assert found.beam_count == len(hits) - 1


def test_finds_legs_in_cloth():
    assert found_share(HOKUYO, lambda rng: (things.leg(rng, 1.5, 0), (1.5, 0))) >= 0.85


def test_a_half_hidden_leg_is_likelier_behind_the_other_than_behind_something_far_off():
    def behind(x):
        front = things.post(x, 0.04 * x, 0.03 * x)
        return lambda rng: (things.leg(rng, 2, 0) + front, (2, 0))

    assert shares(PRECISE, behind(1.7)).mean() > shares(PRECISE, behind(1.0)).mean() + 0.1


def test_finds_rough_oval_trunks_and_admits_what_one_view_cannot_tell():
    rng, errors = np.random.default_rng(0), []
    for _ in range(40):
        scan = HOKUYO.scan(Scene(walls=ROOM) + things.trunk(rng, 2, 0, 0.2), rng)
        errors += [(c.radius - 0.2) / math.sqrt(c.var_r) for c in Detector().detect(scan)]
    assert len(errors) >= 36
    assert np.mean(np.abs(errors) < 2) >= 0.85


def test_a_rim_that_gives_no_return_does_not_shrink_a_true_circle():
    scan = scan_of((1, 0, 0.12), walls=[], sensor=replace(FINE, noise=0.001))
    ranges = np.where(np.abs(scan.angles()) < 0.103, scan.ranges, np.inf)
    assert_finds(with_ranges(scan, ranges), (1, 0, 0.12), within=0.003, range_noise=0.001)


def test_a_bowed_panel_is_flat():
    wide = np.linspace(-1, 1, 45)
    assert len(circles(faced(EMPTY, 0.006 * wide**2 + 0.02 * wide))) == 0


def test_a_corner_at_the_limit_of_range_is_no_circle():
    lidar, rng, detector = SENSORS["lds01"], np.random.default_rng(0), Detector()
    tips = [box(3.3 + 0.35, 0, 0.5, 0.5, yaw) for yaw in rng.uniform(0.6, 0.95, 150)]
    found = [
        detector.detect(lidar.scan(Scene(walls=(*tip, Wall(0, 2, -3, 2))), rng)) for tip in tips
    ]
    assert sum(map(len, found)) <= 6


def test_a_ripple_in_a_wall_is_less_of_a_post_than_the_same_face_standing_clear():
    face, wall = 0.012 * ACROSS**2, scan_of(walls=panel(1.045, 0, 3, math.pi / 2), sensor=PRECISE)
    clear, ripple = (
        max((each.probability for each in Detector().detect(faced(scan, face))), default=0)
        for scan in (EMPTY, wall)
    )
    assert clear > 0.5 > ripple


@pytest.mark.parametrize("name", ["hokuyo", "rplidar"])
def test_a_small_square_post_gets_a_middling_probability_at_most(name):
    def square(rng):
        return things.square_post(1.2, 0, 0.1, rng.uniform(0, math.tau)), (1.2, 0)

    assert np.mean(shares(SENSORS[name], square, 120) > 0.9) <= 0.05


def test_the_first_scan_leaves_square_posts_alone_too():
    def square(rng):
        return things.square_post(2, 0, 0.15, rng.uniform(0, math.tau)), (2, 0)

    assert np.mean(shares(SENSORS["hokuyo"], square, 120) >= 0.5) <= 0.1


def test_a_hexagonal_column_is_no_cylinder():
    corners = 2 + 0.3 * np.exp(1j * (np.arange(7) * math.tau / 6))
    sides = pairwise(corners)
    walls = [Wall(a.real, a.imag, b.real, b.imag) for a, b in sides if min(a.real, b.real) < 1.8]
    assert len(circles(scan_of(walls=[*ROOM, *walls], sensor=replace(THIN, noise=0.002)))) == 0
