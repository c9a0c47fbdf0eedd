"""Any input gives finite results or a clear error. `make test` also runs this bounds-checked."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from circle_fit_ros import Config, Detector, Scan, ScanError, fit_hyper
from circle_fit_ros.simulation import SENSORS, random_room

FLOAT32 = st.floats(width=32)
SEEDS = st.integers(0, 2**32)
CONFIGS = st.builds(
    Config,
    refine=st.booleans(),
    min_radius=st.sampled_from([0, 0.02]),
    max_radius=st.sampled_from([0.06, 0.5, 100]),
    expected_radius=st.sampled_from([0, 0.05]),
    min_intensity=st.sampled_from([0, 0, 1]),
    min_probability=st.sampled_from([0, 0.5]),
    range_noise=st.sampled_from([0, 0, 1e-12, 1]),
)


@st.composite
def room_ranges(draw):
    """A real scene's ranges, scaled, with some replaced by anything at all."""
    rng = np.random.default_rng(draw(SEEDS))
    ranges = draw(st.sampled_from(list(SENSORS.values()))).scan(random_room(rng), rng).ranges
    ranges = ranges * np.float32(draw(st.sampled_from([1, 1, 0.02, 1e4])))
    for value in draw(st.lists(FLOAT32, max_size=8)):
        start = rng.integers(len(ranges))
        ranges[start : start + rng.integers(1, 6)] = value
    return ranges


RANGES = room_ranges() | arrays(
    np.float32, st.integers(0, 80), elements=FLOAT32 | st.floats(1, 1.25, width=32)
)


@st.composite
def scan_fields(draw):
    ranges = draw(RANGES)
    turn = math.tau / max(len(ranges), 1)
    step = draw(st.sampled_from([turn, -turn, 0.005, 1e-8, 1.9 * turn]) | FLOAT32)
    limits = draw(st.just((0, math.inf)) | st.tuples(FLOAT32, FLOAT32))
    intensities = np.random.default_rng(draw(SEEDS)).choice([0, 2, 9, np.nan, np.inf], len(ranges))
    return ranges, draw(st.floats(-7, 7) | FLOAT32), step, *limits, intensities


@settings(max_examples=300)
@given(CONFIGS, st.lists(scan_fields(), min_size=1, max_size=3))
def test_any_scans_give_sound_circles_or_a_clear_error(config, scans):
    detector = Detector(config)
    for fields in scans:
        try:
            scan = Scan(*fields)
        except ScanError as error:
            assert error.cause in str(error)
            continue
        for found in detector.detect(scan):
            numbers = found.x, found.y, found.rmse, found.arc_start, found.arc_span
            assert np.isfinite(numbers).all()
            assert config.min_radius <= found.radius <= config.max_radius
            assert config.min_probability <= found.probability <= 1
            assert np.isfinite(found.covariance).all()
            assert (np.diag(found.covariance) > 0).all()
            assert 0 <= found.beam < len(scan.ranges)
        assert all(np.isfinite(each.points).all() for each in detector.rejections())
        assert 0 < detector.noise_at(2.0) < math.inf


@pytest.mark.parametrize("seed", range(20))
def test_turning_the_sensor_turns_the_circles(seed):
    rng = np.random.default_rng(seed)
    turn = rng.uniform(-7, 7)
    scan = SENSORS["ld19"].scan(random_room(rng), rng)
    turned = Scan(scan.ranges, turn, scan.angle_increment, scan.range_min, scan.range_max)
    before, after = Detector().detect(scan), Detector().detect(turned)
    centres = [complex(each.x, each.y) * np.exp(1j * turn) for each in before]
    np.testing.assert_allclose([complex(each.x, each.y) for each in after], centres, atol=5e-3)


@given(arrays(np.float64, st.tuples(st.integers(0, 12), st.just(2))))
def test_any_points_give_a_finite_fit_or_a_clear_error(points):
    try:
        fit = fit_hyper(points)
    except ValueError as error:
        assert "points" in str(error)
    else:
        assert np.isfinite([fit.x, fit.y, fit.radius, fit.rmse]).all()
