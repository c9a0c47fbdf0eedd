import math

import numpy as np
import pytest

from circle_fit_ros import Scan
from circle_fit_ros.simulation import SENSORS, conversions, demo_room, things

INF, DEGREE = math.inf, math.radians(1)


def scan_of(*ranges, first=0.0, step=DEGREE):
    return Scan(ranges, first, step, 0.1, 10)


def test_finer_bins_hold_the_same_points():
    scan = SENSORS["lds01"].scan(demo_room(), np.random.default_rng(0))
    finer = conversions.finer_bins(scan, 4)
    assert finer.angle_increment == scan.angle_increment / 4
    np.testing.assert_allclose(finer.points(), scan.points(), atol=1e-9)


def test_in_coarser_bins_the_nearest_point_wins_at_the_floored_index():
    scan = scan_of(3, 2, 0, 5, first=0.3 * DEGREE, step=0.4 * DEGREE)
    coarser = conversions.coarser_bins(scan, DEGREE)
    assert coarser.ranges[coarser.usable()].tolist() == [2, 5]
    assert coarser.angles()[coarser.usable()] == pytest.approx([0, DEGREE], abs=1e-9)


def test_merged_scans_show_each_lidars_returns_in_the_common_frame():
    scene, rng = things.post(2, 1, 0.2), np.random.default_rng(0)
    poses = (0.3, 0.2, 1.0), (-0.3, -0.2, -2.0)
    scans = [SENSORS["ideal"].scan(scene, rng, pose) for pose in poses]
    points = conversions.merged(scans, poses, 0.001).points()
    assert len(points) > max(len(each.points()) for each in scans)
    assert np.hypot(*(points - (2, 1)).T) == pytest.approx(0.2, abs=0.003)


def test_a_return_is_copied_forward_until_the_next_or_for_a_degree():
    copied = conversions.copied_forward(scan_of(1, 2, 0, 0, 0, step=0.4 * DEGREE))
    assert copied.ranges[:8].tolist() == [1, 1, 2, 2, 2, 2, 2, INF]
    assert copied.angle_increment == pytest.approx(0.2 * DEGREE)


def test_a_depth_camera_steps_by_the_square_of_the_depth():
    scan = conversions.depth_steps(scan_of(*np.linspace(2.9, 3.1, 200), 0, step=1e-6))
    steps = np.diff(np.unique(scan.ranges[:-1].round(3)))
    assert steps == pytest.approx(3**2 / conversions.KINECT_DISPARITY, abs=0.003)
    assert not scan.usable()[-1]


def test_a_median_filter_removes_spikes_and_single_dropouts():
    filtered = conversions.median_filtered(scan_of(1, 1, 4, 1, 1, math.nan, 1, 2, 2), 3)
    assert filtered.ranges.tolist() == [1, 1, 1, 1, 1, 1, 2, 2, 2]


def test_beams_share_a_coarse_texel():
    scan = conversions.coarse_texels(scan_of(1, 2, 3, 4, 5, 6, 7), 3)
    assert scan.ranges.tolist() == [2, 2, 2, 5, 5, 5, 7]


def test_averaging_blurs_an_edge_but_not_into_open_space():
    scan = conversions.averaged_edges(scan_of(0, 1, 1, 4, 4, INF))
    assert scan.ranges.tolist() == [INF, 1, 2, 3, 4, INF]


@pytest.mark.parametrize(
    ("convert", "amount", "message"),
    [
        (conversions.finer_bins, 0.5, "at least 1"),
        (conversions.median_filtered, 4, "odd"),
        (conversions.averaged_edges, -1, "odd"),
    ],
)
def test_amounts_that_would_shift_or_lose_returns_are_refused(convert, amount, message):
    with pytest.raises(ValueError, match=message):
        convert(scan_of(1, 2, 3, 4, 5), amount)
