"""Drives through the pipeline, compared with the simulator's truth."""

import math
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from benchmarks import localisation_sites as sites
from benchmarks.localisation_rig import (
    Drift,
    clear_of,
    drive,
    localise,
    pipeline_for,
    posts,
    scatter,
    steered,
    transform,
)
from circle_fit_ros import Config, Detector
from circle_fit_ros.frames.buffer import TransformBuffer
from circle_fit_ros.frames.sweep import Sweep
from circle_fit_ros.localisation.landmarks import LandmarkMap
from circle_fit_ros.localisation.localiser import Localiser
from circle_fit_ros.pipeline import Result
from circle_fit_ros.simulation import SENSORS, Scene, box, things

RADIUS = 0.08
LIDAR = replace(SENSORS["ideal"], noise=0.005, range_max=12)
WALLS = Scene(walls=box(0, 0, 21, 21))
ROUTE = steered(0.8, lambda time: 0.3 + 0.2 * np.sin(time), (1, -3, 0.3), 30)
CENTRES = clear_of(scatter(np.random.default_rng(0), 30, 20, 20), ROUTE, 20)
ROOM = posts(CENTRES, RADIUS) + WALLS
GRID = np.mgrid[-9:10:3, -9:10:3].reshape(2, -1).T + 0.0
IN_GRID = steered(0.5, lambda time: 0 * time, (-4, 1.4, 0.02), 10)


@pytest.fixture
def rng():
    return np.random.default_rng(1)


@pytest.fixture(scope="module")
def moments():
    return list(drive(ROOM, LIDAR, ROUTE, 6, np.random.default_rng(2)))


def states(outcome):
    return [fix.state for fix in outcome.fixes]


def still(*pose):
    return lambda times: np.tile(np.array(pose, float), (len(times), 1))


@pytest.mark.parametrize("odometry", [True, False])
def test_it_finds_itself_and_follows(moments, odometry):
    outcome = localise(pipeline_for(CENTRES), moments, odometry)
    assert outcome.posed[3:].all()
    assert np.median(outcome.distances) < 0.005
    assert np.median(outcome.degrees) < 0.1
    assert outcome.inside > 0.85
    last = outcome.fixes[-1]
    assert (last.state, last.reason, last.frame) == ("tracking", "", "map")
    assert last.child_frame == ("base_link" if odometry else "laser")
    assert (last.map_to_odom is not None) == odometry


def test_matched_circles_lie_on_their_posts_and_give_the_residual(moments):
    fix = localise(pipeline_for(CENTRES, RADIUS), moments).fixes[-1]
    misses = [math.dist(each[1:3], CENTRES[each.id - 1]) for each in fix.matched]
    assert len({each.id for each in fix.matched}) == len(misses) > 8
    assert 0 < np.median(misses) < 0.015
    assert fix.residual == pytest.approx(np.sqrt(np.mean(np.square(misses))))
    for each in fix.matched:
        facing = math.atan2(fix.pose.y - each.y, fix.pose.x - each.x)
        assert abs(math.remainder(each.arc_start + each.arc_span / 2 - facing, math.tau)) < 1


def test_map_to_odom_carries_the_odometry_to_the_pose(moments):
    fix = localise(pipeline_for(CENTRES), moments).fixes[-1]
    odom = moments[-2].odometry[-1].transforms[0].transform.translation
    assert fix.map_to_odom.apply(odom.x, odom.y, 0) == pytest.approx((*fix.pose[:2], 0))


def test_a_map_in_grid_coordinates_loses_no_digits(moments):
    shift = np.array([512_345.0, 6_234_567.0])
    near, far = (localise(pipeline_for(CENTRES + each), moments[:10]) for each in (0, shift))
    assert np.subtract(far.fixes[-1].pose[:2], shift) == pytest.approx(
        near.fixes[-1].pose[:2], abs=1e-4
    )


def test_a_large_map_is_searched_over_several_scans_and_gives_the_same_twice(rng):
    centres = np.vstack([CENTRES, scatter(rng, 9900, 400, 400) + np.array([220, 0])])
    moments = list(drive(ROOM, LIDAR, ROUTE, 2, rng))
    first, second = (localise(pipeline_for(centres), moments, False) for _ in range(2))
    assert 0 < first.posed.argmax() < 10
    assert first.distances.max() < 0.05
    assert [fix.pose for fix in first.fixes] == [fix.pose for fix in second.fixes]


@pytest.mark.parametrize("sweep", [1, 0, -1])
def test_the_order_of_the_beams_is_learnt_from_the_map(rng, sweep):
    outcome = localise(pipeline_for(CENTRES), drive(ROOM, LIDAR, ROUTE, 3, rng, sweep=sweep))
    assert np.median(outcome.distances) < 0.006


def test_a_bad_survey_widens_the_covariance_however_long_it_looks(rng):
    moments = list(drive(ROOM, LIDAR, still(1, -3, 0), 4, rng))
    surveys = CENTRES + rng.normal(0, 0.02, (12, *CENTRES.shape))
    last = [localise(pipeline_for(survey), moments).chi_squares[-1] for survey in surveys]
    assert 1.2 < np.mean(last) < 6


def test_people_clutter_missing_posts_and_a_moved_one_do_no_harm(rng):
    real = CENTRES.copy()
    real[np.linalg.norm(real - (2, -2), axis=1).argmin()] += (0.1, 0.08)
    clutter = clear_of(scatter(rng, 25, 20, 20), ROUTE, 20)
    fixed = posts(np.vstack([real[rng.random(len(real)) > 0.25], clutter]), RADIUS) + WALLS

    def scene(time):
        return fixed + things.legs(rng, time, -1.5) + things.legs(rng, 5 - time, -4)

    outcome = localise(pipeline_for(CENTRES), drive(scene, LIDAR, ROUTE, 5, rng))
    assert outcome.posed[5:].all()
    assert np.percentile(outcome.distances, 90) < 0.015


def test_it_coasts_with_a_growing_covariance_and_takes_the_posts_up_again(rng):
    covered = Scene(walls=box(2.5, -1, 7, 7))
    moments = drive(lambda time: covered if 2 <= time < 4 else ROOM, LIDAR, ROUTE, 5, rng)
    centres = CENTRES[np.abs(CENTRES - (2.5, -1)).max(axis=1) > 3.5]
    outcome = localise(pipeline_for(centres), moments)
    assert set(states(outcome)[20:40]) == {"coasting"}
    assert set(states(outcome)[40:]) == {"tracking"}
    variances = outcome.covariances[19:40, 0, 0] + outcome.covariances[19:40, 1, 1]
    assert np.all(np.diff(variances) > 0)
    assert outcome.wrong == 0


def test_blank_scans_are_coasted_through_only_with_odometry(rng):
    moments = list(drive(lambda time: ROOM if time < 2 else Scene(), LIDAR, ROUTE, 5, rng))
    assert localise(pipeline_for(CENTRES), moments).fixes[-1].state == "coasting"
    alone = localise(pipeline_for(CENTRES), moments, False)
    assert (alone.fixes[-1].state, alone.fixes[-1].pose, alone.wrong) == ("lost", None, 0)


@pytest.mark.parametrize("odometry", [True, False])
@pytest.mark.parametrize("jump", [(-4, 6, 2), (0.6, 0, 0), (0, 0, 0.5), (0.12, -0.1, 0.04)])
def test_it_recovers_after_being_carried_away(rng, odometry, jump):
    def route(times):
        poses, pivot = ROUTE(times), ROUTE(np.array([2.0]))[0, :2] @ [1, 1j]
        places = (poses[:, :2] @ [1, 1j] - pivot) * np.exp(1j * jump[2]) + pivot
        carried = np.column_stack([places.real, places.imag, poses[:, 2]]) + jump
        return np.where(times[:, None] > 1.9999, carried, poses)

    moments = drive(ROOM, LIDAR, route, 3.5, rng, felt=ROUTE)
    outcome = localise(pipeline_for(CENTRES), moments, odometry)
    assert outcome.wrong == 0
    assert outcome.posed[-5:].all()
    assert outcome.distances[-1] < 0.03


@pytest.mark.parametrize(("walls", "state"), [((0, 0), "coasting"), ((3, -3), "lost")])
def test_vanished_posts_lose_the_pose_only_if_the_walls_move_too(rng, walls, state):
    centres = CENTRES[np.abs(CENTRES).max(axis=1) < 6.5]
    before = posts(centres, RADIUS) + Scene(walls=box(0, 0, 14, 14))
    after = Scene(walls=box(*walls, 14, 14))
    moments = drive(lambda time: before if time < 1 else after, LIDAR, ROUTE, 2, rng)
    assert set(states(localise(pipeline_for(centres), moments))[10:]) == {state}


def test_carried_off_the_map_it_is_lost(rng):
    elsewhere = posts(clear_of(scatter(rng, 30, 20, 20), ROUTE, 20), RADIUS) + WALLS
    moments = drive(lambda time: ROOM if time < 1 else elsewhere, LIDAR, ROUTE, 8, rng)
    outcome = localise(pipeline_for(CENTRES), moments)
    assert set(states(outcome)[10:]) == {"lost"}
    assert not outcome.posed[10:].any()


@pytest.mark.parametrize("survey", [0, 0.02])
def test_a_regular_grid_gives_no_pose_and_says_why(rng, survey):
    clutter = posts(clear_of(scatter(rng, 10, 20, 20), IN_GRID, 5), RADIUS)
    moments = drive(posts(GRID, RADIUS) + clutter, LIDAR, IN_GRID, 4, rng)
    outcome = localise(pipeline_for(GRID + rng.normal(0, survey, GRID.shape)), moments)
    assert not outcome.posed.any()
    assert outcome.fixes[-1].state == "searching"
    assert "ambiguous" in outcome.fixes[-1].reason


def test_an_initial_pose_settles_a_grid(rng):
    moments = list(drive(posts(GRID, RADIUS), LIDAR, IN_GRID, 2, rng))
    outcome = localise(pipeline_for(GRID, initial_pose=(-3.6, 1.1, 0.2)), moments)
    assert set(states(outcome)) == {"tracking"}
    assert np.median(outcome.distances) < 0.01

    pipeline = pipeline_for(GRID)
    assert not localise(pipeline, moments[:10]).posed.any()
    pipeline.set_pose(-3.2, 1.7, -0.2, (0.25, 0, 0, 0, 0.25, 0, 0, 0, 0.07))  # as RViz sends
    assert localise(pipeline, moments[10:]).distances[-1] < 0.02


def test_a_wrong_initial_pose_is_never_published(moments):
    outcome = localise(pipeline_for(CENTRES, initial_pose=(-5, 4, 2)), moments[:10])
    assert outcome.posed[-1]
    assert outcome.distances.max() < 0.1


def test_an_initial_pose_must_be_finite():
    with pytest.raises(ValueError, match="finite"):
        pipeline_for(CENTRES).set_pose(0, math.nan, 0)


@pytest.mark.parametrize(
    ("centres", "is_found"),
    [([(2, 1), (3.5, -1.5), (-1, 2)], True), ([(2, 0), (-1, 3**0.5), (-1, -(3**0.5))], False)],
)
def test_three_posts_suffice_unless_they_are_symmetric(rng, centres, is_found):
    moments = drive(posts(centres, RADIUS) + WALLS, LIDAR, still(0.3, 0.2, 1), 1, rng)
    outcome = localise(pipeline_for(centres), moments)
    assert outcome.posed[-1] == is_found
    assert outcome.wrong == 0


def test_it_gathers_posts_along_the_odometry(rng):
    centres = [(2, 1.2), (5.5, -1), (8, 1.6), (12.5, 0.9), (15, -1.4), (19.5, -1), (22, 1.3)]
    route, near = steered(2, lambda time: 0 * time, length=13), replace(LIDAR, range_max=2.4)
    outcome = localise(pipeline_for(centres), drive(posts(centres, RADIUS), near, route, 12, rng))
    assert max(len(fix.matched) for fix in outcome.fixes) <= 2
    assert outcome.posed[-30:].all()
    assert outcome.wrong == 0


def test_a_car_with_poor_odometry_and_few_poles(rng):
    distances = []
    for site in [sites.car_park(rng) for _ in range(3)]:
        moments = sites.car_drive(site, 12, rng, 40)
        outcome = localise(pipeline_for(site.centres, sites.THIN_POLE, min_intensity=1), moments)
        assert outcome.posed[60:].all()
        assert outcome.wrong == 0
        distances += list(outcome.distances)
    assert np.all(np.percentile(distances, [50, 95]) < [0.05, 0.12])


def test_random_starts_among_clutter(rng):
    for site, moments in sites.random_starts(rng, 10):
        outcome = localise(pipeline_for(site.centres, sites.REFLECTOR), moments, until=2)
        assert outcome.posed.any()
        assert outcome.distances.max() < 0.2


def mounted(route, x, y, yaw):
    def lidar_route(times):
        poses = route(times)
        places = complex(x, y) * np.exp(1j * poses[:, 2])
        return poses + np.column_stack([places.real, places.imag, np.full(len(poses), yaw)])

    return lidar_route


def test_two_lidars_feed_one_pose_whose_stamps_never_decrease(rng):
    """The rear one hangs upside down, and its scans arrive after newer ones from the front."""
    half = replace(LIDAR, beams=361, angle_min=-math.pi / 2)
    mirrored = replace(half, angle_min=math.pi / 2, angle_increment=-half.angle_increment)
    pipeline = pipeline_for(CENTRES)
    pipeline.add_transforms(transform("base_link", "laser", (0.4, 0.1, 0)), True)
    pipeline.add_transforms(transform("base_link", "rear", (-0.3, 0, 3), roll=True), True)
    front = list(drive(ROOM, half, mounted(ROUTE, 0.4, 0.1, 0), 3, rng, felt=ROUTE))
    rear = list(drive(ROOM, mirrored, mounted(ROUTE, -0.3, 0, 3), 3, rng))
    results = []
    for index, moment in enumerate(front):
        for message in moment.odometry:
            pipeline.add_transforms(message)
        results += pipeline.push(moment.scan, index / 10, "front")
        if index:
            late = rear[index - 1].scan
            scan = type(late.scan)(late.scan.ranges, half.angle_min, half.angle_increment, 0.05, 12)
            results += pipeline.push(replace(late, frame="rear", scan=scan), index / 10, "rear")
    fixes = [each.fix for each in results if isinstance(each, Result)]
    assert np.all(np.diff([fix.stamp for fix in fixes]) >= 0)
    for fix in fixes[-10:]:
        truth = ROUTE(np.array([(fix.stamp - front[0].scan.stamp) / 1e9]))[0]
        assert len(fix.matched) >= 2
        assert math.dist(fix.pose[:2], truth[:2]) < 0.02


def test_it_carries_on_when_the_odometry_stops_and_comes_back(rng):
    moments = drive(ROOM, LIDAR, ROUTE, 7, rng, Drift(0, 0, 0, 0))
    cut = [each._replace(odometry=[]) if 15 < n < 45 else each for n, each in enumerate(moments)]
    outcome = localise(pipeline_for(CENTRES), cut)
    assert outcome.posed[3:].all()
    assert outcome.distances.max() < 0.1
    assert outcome.fixes[25].map_to_odom is None
    assert outcome.fixes[-1].map_to_odom is not None


def test_a_fixed_odom_frame_is_no_odometry_but_is_placed_in_the_map(moments):
    pipeline = pipeline_for(CENTRES, odom_frame="base_link")
    outcome = localise(pipeline, [each._replace(odometry=[]) for each in moments])
    assert outcome.posed[3:].all()
    assert np.median(outcome.distances) < 0.005
    fix = outcome.fixes[-1]
    assert (fix.map_to_odom.x, fix.map_to_odom.y) == pytest.approx(fix.pose[:2])


def test_a_mount_that_comes_late_moves_the_pose_to_the_robot(moments):
    pipeline, bare = pipeline_for(CENTRES), [each._replace(odometry=[]) for each in moments]
    assert localise(pipeline, bare[:30], False).fixes[-1].child_frame == "laser"
    pipeline.add_transforms(transform("base_link", "laser", (0.5, 0, 0)), True)
    outcome = localise(pipeline, bare[30:], False)
    assert outcome.posed.all()
    assert {fix.child_frame for fix in outcome.fixes} == {"base_link"}
    assert outcome.distances == pytest.approx(0.5, abs=0.08)


def test_nothing_of_it_loads_without_a_map_or_a_dock():
    code = (
        "import sys; from circle_fit_ros.pipeline import Pipeline; Pipeline();"
        "print([name for name in sys.modules if 'localisation' in name])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_a_wild_stamp_is_never_published(moments):
    wild = replace(moments[20].scan, stamp=moments[20].scan.stamp + 10**12)
    localiser = Localiser(Config(), LandmarkMap.of(CENTRES))
    detector, transforms, fixes = Detector(), TransformBuffer(), []
    for each in [*(moment.scan for moment in moments[:20]), wild, moments[21].scan]:
        circles, sweep = detector.detect(each.scan), Sweep(each.scan, each.stamp)
        fixes.append(localiser.update(circles, sweep, transforms, "laser", each.stamp))
    assert fixes[-2].pose is None
    assert "leap ahead" in fixes[-2].reason
    assert (fixes[-1].state, fixes[-1].stamp) == ("tracking", moments[21].scan.stamp)


def test_a_lidar_that_tf_does_not_link_to_the_robot_gives_no_pose(moments):
    strays = [each._replace(scan=replace(each.scan, frame="stray")) for each in moments[:15]]
    outcome = localise(pipeline_for(CENTRES), strays)
    assert not outcome.posed.any()
    assert outcome.fixes[-1].reason == "TF does not link 'stray' to 'base_link'"
