"""Upright cylinders in simulated 3D clouds, through the pipeline."""

import math
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.inputs_rig import cloud_message, compare, poles_around
from benchmarks.tracking_rig import IN_ODOM, START, scan_message, tf_message
from circle_fit_ros import Config
from circle_fit_ros.pipeline import Pipeline
from circle_fit_ros.simulation import (
    CLOUD_SENSORS,
    RETRO,
    SENSORS,
    Cylinder,
    Scene,
    box,
    things,
)

VLP16 = CLOUD_SENSORS["vlp16"]
POLES = Cylinder(3, 1, 0.15), Cylinder(-2, 3, 0.1), Cylinder(-4, 0.01, 0.2), Cylinder(1, -2, 0.25)
HALL = Scene(POLES, box(0, 0, 16, 14, 0.3))


def points_of(scene=HALL, sensor=VLP16, seed=0, **heights):
    return sensor.cloud(scene, np.random.default_rng(seed), **heights).points


def result_of(points, config=None, turn=(0, 0, 0, 1), **fields):
    pipeline = Pipeline(config)
    pipeline.explain = True
    pipeline.add_transforms(tf_message("odom", "lidar", 0, (0, 0, 0.5), turn), static=True)
    (result,) = pipeline.push(cloud_message(points, **fields), 0)
    return result


def assert_finds(result, poles=POLES, within=0.015):
    errors, others = compare(result.circles, poles)
    assert max(errors, default=0) < within
    assert others == 0


@pytest.mark.parametrize("shuffled", [False, True])
@pytest.mark.parametrize("seed", range(6))
def test_sixteen_rings_give_every_pole_once_and_nothing_on_the_floor(seed, shuffled):
    rng = np.random.default_rng(seed)
    scene = poles_around(rng, walled=seed % 2 == 0)
    points = points_of(scene, replace(VLP16, height=0.3 + 0.2 * seed), seed, pole_height=2)
    assert_finds(result_of(rng.permutation(points) if shuffled else points), scene.cylinders)


@pytest.mark.parametrize(("name", "within"), [("os128", 0.015), ("livox", 0.03)])
def test_dense_rings_and_a_pattern_that_never_repeats(name, within):
    assert_finds(result_of(points_of(sensor=CLOUD_SENSORS[name])), within=within)


@pytest.mark.parametrize("name", ["vlp16", "livox"])
@pytest.mark.parametrize("bumps", [0, 0.06])
def test_bare_ground_holds_nothing_even_if_the_size_is_stated(name, bumps):
    points = points_of(Scene(), CLOUD_SENSORS[name])
    ground = -0.5 + bumps * np.sin(points[:, 0] * 1.3) * np.cos(points[:, 1])
    points *= (ground / -0.5)[:, None]
    assert result_of(points).circles == []
    assert result_of(points, Config(expected_radius=0.05)).circles == []


def test_a_hillside_holds_nothing_but_its_poles():
    points = points_of(Scene(POLES), replace(CLOUD_SENSORS["os128"], height=1.5), pole_height=3)
    # Pull each ray that met the floor back to where rough ground, climbing from 6 m on, stops it.
    reach, bearing = np.hypot(points[:, 0], points[:, 1]), np.arctan2(points[:, 1], points[:, 0])
    climb = 0.15 + 0.08 * np.sin(9 * bearing) + 0.02 * np.sin(70 * bearing)
    share = (1.5 + 6 * climb) / (1.5 + reach * climb)
    points *= np.where(reach > 6, share, 1)[:, None]
    assert_finds(result_of(points))


def test_many_staggered_rings_do_not_widen_the_outline():
    rng, errors = np.random.default_rng(0), []
    sensor = replace(CLOUD_SENSORS["os128"], rays=64 * 512, rings=64)
    for seed in range(5):
        scene = poles_around(rng, farthest=4)
        for circle in result_of(points_of(scene, sensor, seed)).circles:
            pole = min(scene.cylinders, key=lambda p: math.hypot(p.x - circle.x, p.y - circle.y))
            errors.append(circle.radius - pole.radius)
    assert len(errors) > 30
    assert abs(np.mean(errors)) < 0.002


def test_a_short_thing_shows_before_a_tall_one_and_under_a_ceiling():
    poles = Cylinder(3, 0, 0.12), Cylinder(5, 0, 0.3)
    points = points_of(Scene(poles, box(0, 0, 30, 30)), pole_height=[0.3, 2.0], wall_height=9)
    points *= np.minimum(2 / points[:, 2:].clip(0.1), 1)
    assert_finds(result_of(points), poles, within=0.03)


def test_the_band_counts_in_the_target_frame():
    points = points_of(pole_height=[0.45, 2, 2, 0.45])
    assert_finds(result_of(points, replace(IN_ODOM, min_height=0.6)), POLES[1:3])
    assert_finds(result_of(points, Config(min_height=0.1)), POLES[1:3])
    assert_finds(result_of(points, replace(IN_ODOM, min_height=0.2, max_height=0.4)), within=0.02)
    assert result_of(points, Config(min_height=50)).circles == []


@pytest.mark.parametrize("pitch", [0.2, math.pi])
def test_a_tilted_or_hanging_sensor_is_levelled_by_its_transform(pitch):
    points = points_of(sensor=replace(CLOUD_SENSORS["os128"], rays=65536, rings=64, pitch=pitch))
    result = result_of(points, IN_ODOM, (0, math.sin(pitch / 2), 0, math.cos(pitch / 2)))
    assert_finds(result)
    placed = np.array([result.pose.apply(x, y, 0) for x, y in result.scan.points()])
    assert placed[:, 2] == pytest.approx(0.5)
    assert np.hypot(placed[:, 0] - 3, placed[:, 1] - 1).min() == pytest.approx(0.15, abs=0.04)


def test_a_floor_that_leans_is_found_without_a_transform():
    assert_finds(result_of(points_of(sensor=replace(VLP16, pitch=0.04))), within=0.03)


@pytest.mark.parametrize("name", ["vlp16", "os128"])
def test_a_cloud_that_was_moved_into_the_robots_frame(name):
    moved = tuple(pole._replace(x=pole.x + 0.2) for pole in POLES)
    result = result_of(points_of(sensor=CLOUD_SENSORS[name]) + np.array([0.2, 0, 0.5]))
    assert_finds(result, moved, within=0.025)
    assert np.median(np.hypot(*result.scan.points().T)) > 6  # the walls, and not the floor


def test_min_range_leaves_out_the_robots_own_body():
    bearings, heights = np.meshgrid(np.arange(0, 6.3, 0.002), [-0.3, -0.1, 0.1, 0.3, 0.7])
    body = np.stack([0.3 * np.cos(bearings), 0.3 * np.sin(bearings), heights], -1).reshape(-1, 3)
    assert_finds(result_of(np.concatenate([points_of(), body]), Config(min_range=0.5)))


def test_a_cloud_waits_for_its_transform():
    pipeline = Pipeline(IN_ODOM)
    assert pipeline.push(cloud_message(points_of()), 0) == []
    pipeline.add_transforms(tf_message("odom", "lidar", START))
    assert_finds(pipeline.poll(0.1)[0])


def test_intensities_select_the_taped_pole():
    scene = Scene(POLES[1:]) + things.post(*POLES[0], RETRO)
    cloud = VLP16.cloud(scene, np.random.default_rng(0))
    result = result_of(cloud.points, Config(min_intensity=200), intensity=cloud.intensity)
    assert_finds(result, POLES[:1], within=0.02)


def test_rejections_leave_out_the_circles():
    rejections = result_of(points_of()).rejections
    middles = np.array([each.points.mean(axis=0) for each in rejections])
    assert len(middles) > 0
    assert min(np.hypot(*(middles - pole[:2]).T).min() for pole in POLES) > 0.3


def test_a_bollard_that_sinks_beneath_the_lowest_ring_stays_a_landmark():
    sensor, bollard = replace(VLP16, height=1.0, rays=16 * 900), Cylinder(5, 0.3, 0.15)
    scene, rng = Scene((bollard,), box(0, 0, 18, 12)), np.random.default_rng(0)
    pipeline = Pipeline(IN_ODOM)
    for index, x in enumerate([*np.arange(0, 4, 0.2), *[4] * 10]):
        now = START + index / 5
        pipeline.add_transforms(tf_message("odom", "lidar", now, (x, 0, 1)))
        points = sensor.cloud(scene, rng, (x, 0, 0), pole_height=0.5).points
        (result,) = pipeline.push(cloud_message(points, now), now)
    assert result.circles == []
    assert compare(result.tracks, (bollard,))[0][0] < 0.03


@pytest.mark.parametrize("height", [0, 0.3])
@pytest.mark.parametrize("name", ["hokuyo", "rplidar", "ld19"])
def test_a_planar_cloud_gives_what_its_scan_gives(name, height):
    scan = SENSORS[name].scan(HALL, np.random.default_rng(0))
    (expected,) = Pipeline().push(scan_message(scan, START), 0)
    points = np.insert(scan.points(), 2, height, axis=1)
    result = result_of(np.random.default_rng(0).permutation(points), Config(min_height=1))
    poles = tuple(Cylinder(each.x, each.y, each.radius) for each in expected.circles)
    assert len(poles) >= 3
    assert_finds(result, poles, within=0.001)
