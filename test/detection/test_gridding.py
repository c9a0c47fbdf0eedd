"""Plain points give the circles that their scan gives."""

import numpy as np
import pytest

from benchmarks.recordings import read_scans
from circle_fit_ros import Detector, Scan, ScanError
from circle_fit_ros.simulation import SENSORS, Cylinder, Scene, box

POLES = Cylinder(-1.0, 1.6, 0.2), Cylinder(0.4, -1.6, 0.12), Cylinder(1.8, -0.03, 0.3)


def circles(scan):
    return np.array(sorted((each.x, each.y, each.radius) for each in Detector().detect(scan)))


@pytest.mark.parametrize("walls", [(), box(0, 0, 5, 5)])
@pytest.mark.parametrize("name", SENSORS)
def test_shuffled_points_give_the_same_circles(name, walls):
    rng = np.random.default_rng(1)
    scan = SENSORS[name].scan(Scene(POLES, walls), rng)
    again = Scan.from_points(rng.permutation(scan.points()).astype(np.float32))
    assert again.angle_increment == pytest.approx(scan.angle_increment, rel=1e-3)
    assert again.offsets is None
    assert len(circles(scan)) >= 2
    np.testing.assert_allclose(circles(again), circles(scan), atol=1e-4)


@pytest.mark.parametrize("name", ["legs.bag", "lds02-mcap", "racecar-40hz"])
def test_real_scans_keep_every_return_and_nearly_every_circle(recordings, name):
    theirs, ours, same, total = Detector(), Detector(), 0, 0
    for scan in read_scans(name)[:60]:
        again = Scan.from_points(scan.points())
        assert again.usable().sum() >= scan.usable().sum() - 1  # the last beam may repeat the first
        found, expected = ours.detect(again), theirs.detect(scan)
        total += max(len(found), len(expected))
        same += sum(any(np.hypot(a.x - b.x, a.y - b.y) < 0.002 for a in found) for b in expected)
    assert same >= 0.9 * total


def test_a_pole_at_the_end_of_the_field_of_view_is_still_cut_by_it():
    scene = Scene((Cylinder(-1.5, 1.6, 0.2),), box(0, 0, 5, 5))
    scan = SENSORS["sick"].scan(scene, np.random.default_rng(1))
    again = Scan.from_points(scan.points())
    assert (len(again.ranges), len(circles(scan))) == (len(scan.ranges), 1)
    np.testing.assert_allclose(circles(again), circles(scan), atol=1e-4)


def test_uneven_bearings_are_kept():
    rng = np.random.default_rng(0)
    bearings = np.cumsum(0.01 + 0.001 * np.sin(np.arange(500) / 9) + rng.normal(0, 4e-4, 500)) - 3
    points = 2 * np.column_stack([np.cos(bearings), np.sin(bearings)])
    np.testing.assert_allclose(Scan.from_points(points).points(), points, atol=1e-5)


def test_intensities_follow_their_points_and_the_nearest_echo_wins():
    points = [(0, 2), (np.nan, 1), (3, 0), (0, 0), (1, 0), (np.inf, 0)]
    scan = Scan.from_points(points, [20, 0, 30, 0, 10, 0])
    np.testing.assert_allclose(scan.points(), [(1, 0), (0, 2)], atol=1e-6)
    assert scan.intensities[scan.usable()].tolist() == [10, 20]


@pytest.mark.parametrize("points", [[], [(1, 1)], [(1, 1)] * 9, [(-1, 0), (-1, -0.0)]])
def test_too_few_points_give_no_circles(points):
    assert Detector().detect(Scan.from_points(points)) == []


@pytest.mark.parametrize("count", [3, 100, 3000, 300_000])
def test_points_from_no_lidar_still_give_a_scan_of_those_points(count):
    points = np.random.default_rng(count).normal(size=(count, 2))
    scan = Scan.from_points(points)
    for kept in scan.points()[:: len(scan.points()) // 10 + 1]:
        assert np.hypot(*(points - kept).T).min() < 1e-4


def test_bad_points_name_the_cause():
    with pytest.raises(ValueError, match=r"shape \(n, 2\)"):
        Scan.from_points(np.ones((5, 3)))
    with pytest.raises(ScanError, match="5 points need one each"):
        Scan.from_points(np.ones((5, 2)), [1, 2])
    with pytest.raises(ScanError, match="over the limit"):
        Scan.from_points(np.zeros((4_000_001, 2)))
