import math
from dataclasses import replace

import numpy as np
import pytest

from benchmarks import localisation_sites as sites
from benchmarks.localisation_rig import drive, posts, steered, transform
from circle_fit_ros import Config, Scan
from circle_fit_ros.pipeline import Pipeline, StampedScan
from circle_fit_ros.simulation import REAL_SENSORS, SENSORS, Scene, box, things
from circle_fit_ros.simulation.surfaces import RETRO

RPLIDAR = SENSORS["rplidar"]
ROOM = Scene(walls=box(0, 0, 8, 8))
UNEVEN = (0.0, -0.2, 0.05, -0.05, 0.0, 0.2)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def docks(scans, mount=None, **settings):
    pipeline = Pipeline(Config(**{"dock_posts": sites.DOCK_POSTS, **settings}))
    if mount:
        pipeline.add_transforms(mount, static=True)
    return [
        result.dock
        for index, scan in enumerate(scans, 1)
        for result in pipeline.push(StampedScan(index * 10**8, "laser", scan), index / 10)
    ]


def errors(found, poses):
    """Of each dock found, as x, y and yaw, for a dock at the origin."""
    rows = []
    for dock, (x, y, yaw) in zip(found, poses, strict=True):
        if dock:
            miss = complex(*dock.pose[:2]) + complex(x, y) * np.exp(-1j * yaw)
            rows.append((miss.real, miss.imag, math.remainder(dock.pose.yaw + yaw, math.tau)))
    return np.reshape(rows, (-1, 3))


def approach(rng, scene, distance, count, sensor=RPLIDAR, **settings):
    poses = [sites.before_dock(rng, distance) for _ in range(count)]
    found = docks([sensor.scan(scene, rng, pose) for pose in poses], **settings)
    return [each for each in found if each], errors(found, poses)


@pytest.mark.parametrize("radius", [0.03, 0])
@pytest.mark.parametrize("distance", [1.5, 0.5])
def test_two_posts_against_a_plate(rng, distance, radius):
    found, misses = approach(rng, sites.dock_room(), distance, 200, expected_radius=radius)
    assert len(found) >= (190 if radius else 185)
    assert np.abs(misses).max() < 0.12
    if distance == 0.5:
        assert np.median(np.hypot(*misses.T[:2])) < 0.005
        assert np.median(np.abs(misses[:, 2])) < math.radians(1)


def test_the_covariance_holds_the_truth(rng):
    sensor = REAL_SENSORS["rplidar"]
    found, misses = approach(rng, sites.dock_room(), 1, 150, sensor, expected_radius=0.03)
    covariances = np.reshape([each.pose.covariance for each in found], (-1, 3, 3))
    squares = (np.linalg.solve(covariances, misses[..., None])[..., 0] * misses).sum(axis=1)
    assert 1.2 < squares.mean() < 4


def test_a_post_on_the_seam_of_a_full_turn(rng):
    scans = [SENSORS["lds01"].scan(sites.dock_room(), rng, (-0.6, 0.15, 0)) for _ in range(20)]
    misses = errors(docks(scans, expected_radius=0.03), [(-0.6, 0.15, 0)] * 20)
    assert len(misses) >= 18
    assert np.median(np.abs(misses), axis=0) == pytest.approx([0, 0, 0], abs=0.02)


def test_motion_between_posts_on_both_sides_of_the_seam_is_allowed_for(rng):
    route = steered(0.15, lambda time: 0 * time, (-1, 0, 0), 5)
    pipeline = Pipeline(Config(dock_posts=sites.DOCK_POSTS, sweep_direction="reverse"))
    pipeline.add_transforms(transform("base_link", "laser", (0, 0, 0)), static=True)
    found, truths = [], []
    for moment in drive(sites.dock_room(), SENSORS["lds01"], route, 4, rng, sweep=-1):
        for message in moment.odometry:
            pipeline.add_transforms(message)
        found += [each.dock for each in pipeline.push(moment.scan, moment.scan.stamp / 1e9)]
        truths.append(moment.truth)
    # Left alone, the 3 cm that the robot moves in a sweep turn the dock by 0.1 rad.
    assert np.median(errors(found, truths), axis=0) == pytest.approx([0, 0, 0], abs=0.015)


def test_free_standing_posts(rng):
    found, _ = approach(rng, posts(sites.DOCK_POSTS, 0.03) + ROOM, 1, 40)
    assert len(found) >= 38


def test_only_bright_posts_are_taken_from_afar(rng):
    taped = posts(sites.DOCK_POSTS, 0.03, RETRO) + Scene(walls=sites.dock_room().walls)
    look = rng, taped, 2.8, 40, REAL_SENSORS["hokuyo"]
    found, misses = approach(*look, expected_radius=0.03, min_intensity=2500)
    assert len(found) >= 30
    assert np.median(np.abs(misses[:, :2])) < 0.02
    assert not approach(*look, expected_radius=0.03)[0]


def test_the_pose_is_in_the_base_frame_even_for_a_lidar_upside_down(rng):
    scene, mirrored = posts(UNEVEN, 0.025) + ROOM, replace(RPLIDAR, repeated=0)
    seen = mirrored.scan(scene, rng, (-0.8, 0.1, 0))
    scan = Scan(seen.ranges, -seen.angle_min, -seen.angle_increment)
    [dock] = docks(
        [scan], transform("base_link", "laser", (0.2, 0, 0), roll=True), dock_posts=UNEVEN
    )
    assert dock.frame == "base_link"
    assert dock.pose[:3] == pytest.approx((1, -0.1, 0), abs=0.03)
    assert docks([scan], dock_posts=UNEVEN) == [None]  # with no TF, it is the mirror image


@pytest.mark.parametrize(
    "scene",
    [
        posts([(0, 0.15)], 0.03),
        posts([(0, -0.19), (0, 0.19)], 0.03),
        posts(sites.DOCK_POSTS, 0.08),
        posts([(0, -0.85), (0, -0.55), (0, 0.55), (0, 0.85)], 0.03),
        sites.dock_room() + things.board(-0.3, 0.13, 0.3, math.pi / 2),
    ],
    ids=["one post", "too wide", "too thick", "two docks", "half hidden"],
)
def test_no_answer_without_the_one_pattern(rng, scene):
    scans = [RPLIDAR.scan(scene + ROOM, rng, (-1, 0, 0)) for _ in range(20)]
    assert not any(docks(scans, expected_radius=0.03))


def test_a_chair_is_no_dock_and_does_not_hide_one(rng):
    assert sum(map(bool, docks(sites.chair_scans(rng, 100), expected_radius=0.03))) <= 2
    scene = sites.dock_room() + sites.chair(-1.2, 1.3, 0.4, 0.3, 0.4, 0.03)
    found, misses = approach(rng, scene, 1, 30, expected_radius=0.03)
    assert len(found) >= 28
    assert np.abs(misses).max() < 0.1


@pytest.mark.parametrize("ranges", [[math.inf] * 360, [1.0], [1.0] * 360, [0.5, 0.6] * 360])
def test_scans_of_nothing_much(ranges):
    assert docks([Scan(ranges, 0, math.tau / len(ranges))]) == [None]


@pytest.mark.parametrize("pattern", [(0, 0, 0, 0.001), (0, -150, 0, 150)])
def test_a_pattern_in_the_wrong_units_is_refused(pattern):
    with pytest.raises(ValueError, match="dock_posts"):
        Pipeline(Config(dock_posts=pattern))
