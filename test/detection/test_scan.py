"""The same room gives the same circles, whatever the driver's conventions."""

import math
import pickle
from dataclasses import replace

import numpy as np
import pytest

from circle_fit_ros import Detector, Scan, ScanError

from .scenes import THIN, assert_finds, beam_at, circles, scan_of, table, with_ranges

# The first lies across the seam of a scan from -π, and the last across that of one from 0.
CYLINDERS = (-1.5, 0.02, 0.2), (0.4, 1.6, 0.12), (1.8, -0.03, 0.3)
SCAN = scan_of(*CYLINDERS, sensor=replace(THIN, range_max=4.2))
STEP = SCAN.angle_increment


def assert_same(scan):
    assert len(circles(SCAN)) == 3
    np.testing.assert_allclose(circles(scan), circles(SCAN), atol=5e-4)


def test_finds_the_cylinders():
    assert_finds(SCAN, *CYLINDERS, within=0.01)


@pytest.mark.parametrize("code", [np.inf, -np.inf, np.nan, 0.0, -1.0, 4.2, 5.2, 65.533, 0.004])
def test_any_code_for_no_return(code):
    assert_same(Scan(np.where(SCAN.usable(), SCAN.ranges, code), -math.pi, STEP, 0.0, 4.2))


@pytest.mark.parametrize("code", [0.0, 0.001, 0.019, 65.533, np.inf])
def test_codes_are_no_returns_even_without_limits(code):
    assert Scan([1.0, code, 2.0], 0, 0.1).usable().tolist() == [True, False, True]


def test_a_range_max_left_at_zero_is_no_limit():
    assert_same(Scan(SCAN.ranges, -math.pi, STEP, 0.15, 0.0))


def test_negative_increment():
    assert_same(Scan(SCAN.ranges[::-1], math.pi - STEP, -STEP, 0.05, 4.2))


def test_angles_from_zero():
    assert_same(Scan(np.roll(SCAN.ranges, 360), 0.0, STEP, 0.05, 4.2))


def test_last_beam_repeats_the_first():
    assert_same(Scan(np.append(SCAN.ranges, SCAN.ranges[0] + 0.001), -math.pi, STEP, 0.05, 4.2))


def test_a_gap_of_one_degree_at_the_seam():
    assert_finds(with_ranges(SCAN, SCAN.ranges[:-1]), *CYLINDERS, within=0.01)


def test_empty_bins_inside_objects():
    ranges = SCAN.ranges.copy()
    for x, y, _ in CYLINDERS:
        ranges[(beam_at(SCAN, math.atan2(y, x)) + np.array([-3, 2])) % 720] = 0
    assert_finds(with_ranges(SCAN, ranges), *CYLINDERS, within=0.01)


def test_beam_count_angles_and_limits_change_every_scan():
    detector, rng = Detector(), np.random.default_rng(0)
    for seed, beams in enumerate(rng.integers(400, 520, 20).tolist()):
        sensor = replace(
            THIN,
            beams=beams,
            angle_increment=math.tau / beams,
            angle_min=rng.uniform(0, 0.1),
            range_max=rng.choice([8, np.inf]),
        )
        found = table(detector.detect(scan_of(*CYLINDERS, sensor=sensor, seed=seed)))
        np.testing.assert_allclose(found, CYLINDERS, atol=0.02)


def test_the_ends_of_a_sector_bound_nothing():
    sector = replace(THIN, beams=300, angle_min=0.0, angle_increment=math.radians(0.1))
    assert_finds(scan_of((1.5, 0.05, 0.3), sensor=sector), (1.5, 0.05, 0.3))


@pytest.mark.parametrize("intensities", [[], np.full(720, np.nan), np.arange(720)[::-1], [1, 2]])
def test_intensities_do_not_matter_by_default(intensities):
    assert_same(with_ranges(SCAN, SCAN.ranges, intensities))


def test_read_only_ranges_lists_and_pickles():
    assert_same(with_ranges(SCAN, np.frombuffer(SCAN.ranges.tobytes(), np.float32)))
    assert_same(with_ranges(SCAN, SCAN.ranges.tolist()))
    assert_same(pickle.loads(pickle.dumps(SCAN)))


def test_points_are_the_real_returns():
    points = Scan([1, np.nan, 2], 0, math.pi / 4).points()
    np.testing.assert_allclose(points, [(1, 0), (0, 2)], atol=1e-12)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        (([], 0, 0.01), "empty scan"),
        ((np.ones(100_001), 0, 1e-5), "too many beams"),
        (([1, 2], np.nan, 0.01), "non-finite angles"),
        (([1, 2], 0, np.inf), "non-finite angles"),
        (([1, 2], 0, 0), "zero increment"),
        ((np.ones(360), 0, 1.0), "over two turns"),
        (([1, 2], 0, 0.01, 5, 1), "bad range limits"),
        (([1, 2], 0, 0.01, 0, np.nan), "bad range limits"),
        (([[1, 2], [3, 4]], 0, 0.01), "wrong types"),
        (([1, 2], "0", 0.01), "wrong types"),
    ],
)
def test_a_malformed_scan_names_the_cause(fields, cause):
    with pytest.raises(ScanError, match=cause) as raised:
        Scan(*fields)
    assert raised.value.cause == cause
