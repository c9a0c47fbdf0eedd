import math
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.tracking import WALLS
from benchmarks.tracking_rig import IN_ODOM, START, play, scan_message, simulate, tf_message
from circle_fit_ros import Config
from circle_fit_ros.pipeline import Pipeline
from circle_fit_ros.simulation import SENSORS, Cylinder, Scene, Wall, box
from test.tracking.scenes import (
    COARSE,
    OTHER,
    POLE,
    RING,
    SCREEN,
    SENSOR,
    follow,
    ids,
    room,
    spoilt,
)


@pytest.mark.parametrize(
    ("sensor", "walls", "pose"),
    [
        (SENSOR, (SCREEN,), (0, 0, 0)),
        (COARSE, (), (-3, 0, 0)),
        (replace(COARSE, range_max=100, noise_growth=0), (), (-4, 0, 0)),
        (replace(SENSORS["hokuyo"], rate=10), (), (0, 0, math.pi)),
        (replace(SENSOR, masked=((2.5, 1.3),)), (), (0, 0, math.pi)),
    ],
    ids=["hidden", "out of range", "too few beams", "out of view", "masked"],
)
def test_an_unseen_landmark_stays(sensor, walls, pose):
    def away(time):
        return np.clip(np.minimum(time - 1, 7 - time), 0, 1)

    results = follow(
        lambda t: room(POLE, walls=walls if away(t) else ()),
        8,
        sensor=sensor,
        path=lambda t: tuple(away(t) * each for each in pose),
    )
    assert all([track.id for track in result.tracks] == [1] for result in results[3:])
    unseen = results[int(5.5 * sensor.rate)].tracks[0]
    assert math.hypot(unseen.x - POLE.x, unseen.y - POLE.y) < 0.02
    assert results[-1].tracks[0].last_seen / 1e9 > START + 7


def test_a_hidden_landmark_says_when_it_was_last_seen():
    results = follow(lambda t: room(POLE, walls=(SCREEN,) * (t > 0.95)), 4)
    assert results[-1].tracks[0].last_seen == results[9].stamp


def test_without_a_target_frame_nothing_is_known_to_be_still():
    results = follow(lambda t: room(POLE, walls=(SCREEN,) * (t > 1)), 4, Config(track=True))
    assert (len(results[20].tracks), len(results[-1].tracks)) == (1, 0)


@pytest.mark.parametrize("name", SENSORS)
@pytest.mark.parametrize("walls", [WALLS, ()], ids=["room", "open field"])
def test_a_landmark_ends_when_beams_pass_through_it(name, walls):
    sensor = replace(SENSORS[name], rate=10, angle_min=-2.4)
    results = follow(
        lambda t: Scene(cylinders=(OTHER, POLE)[: 2 - (t > 0.95)], walls=walls), 1.5, sensor=sensor
    )
    assert len(results[10].tracks) == 2
    assert [round(track.y, 1) for track in results[-1].tracks] == [OTHER.y]


@pytest.mark.parametrize(("removed", "left"), [(False, 1), (True, 0)])
def test_a_mostly_hidden_landmark_ends_only_if_it_is_gone(removed, left):
    screen = Wall(0.7, -0.25, 0.7, 0.02)

    def scene(time):
        return room(POLE) if time < 1 else room(*[POLE] * (not removed), walls=(screen,))

    assert len(follow(scene, 4)[-1].tracks) == left


def test_a_landmark_ends_when_a_larger_one_stands_in_its_place():
    results = follow(lambda t: room(POLE if t < 1 else Cylinder(1.5, 0, 0.4)), 2)
    assert [(track.id, round(track.radius, 1)) for track in results[-1].tracks] == [(2, 0.4)]


def test_a_circle_that_turns_out_to_be_a_wall_ends():
    wall = Wall(1.35, -1, 1.35, 1)
    results = follow(lambda t: room(POLE) if t < 0.35 else room(walls=(wall,)), 3)
    assert (len(results[5].tracks), len(results[-1].tracks)) == (1, 0)


@pytest.mark.parametrize("walls", [WALLS, ()], ids=["room", "open field"])
@pytest.mark.parametrize(
    ("value", "width"),
    [(np.inf, 7), (np.nan, 7), (0, 7), (-np.inf, 7), (-np.inf, 0.5), (0.1, 0.5)],
    ids=["blank", "blank NaN", "blank zero", "all too near", "too near", "under range_min"],
)
def test_a_blinded_sensor_ends_nothing(walls, value, width):
    def blind(time, ranges, angles):
        return np.where((abs(angles) < width) & (1 < time < 3), value, ranges)

    events = spoilt(simulate(SENSOR, lambda _: Scene(RING, walls), 3.5), blind)
    results = play(Pipeline(IN_ODOM), events)
    assert all([track.id for track in result.tracks] == [1, 2, 3, 4] for result in results[3:])


def test_silence_where_a_wall_would_answer_ends_nothing():
    def blind(time, ranges, angles):
        return np.where((abs(angles) < 0.5) & (time > 1), np.inf, ranges)

    results = play(Pipeline(IN_ODOM), spoilt(simulate(SENSOR, lambda _: room(*RING), 3), blind))
    assert {len(result.tracks) for result in results[3:]} == {4}


def test_a_landmark_that_fell_silent_in_the_open_comes_back_under_its_id():
    def blind(time, ranges, angles):
        return np.where((abs(angles) < 0.5) & (1 < time < 2), np.inf, ranges)

    results = play(Pipeline(IN_ODOM), spoilt(simulate(SENSOR, lambda _: Scene(RING), 3), blind))
    assert (len(results[18].tracks), len(results[-1].tracks), len(ids(results))) == (3, 4, 4)


def test_the_only_post_in_a_field_ends_once_it_is_removed():
    results = follow(lambda t: Scene((POLE,) * (t < 1)), 4.5)
    assert (len(results[15].tracks), len(results[-1].tracks)) == (1, 0)


@pytest.mark.parametrize("walls", [box(4, 0, 24, 6), ()], ids=["corridor", "open field"])
@pytest.mark.parametrize("fault", ["dark", "masked"])
def test_poles_left_behind_stay(walls, fault):
    poles = tuple(Cylinder(x, y, 0.12) for x in (0, 2, 4) for y in (-1.5, 1.5))
    sensor = replace(SENSOR, masked=((0.75 * math.pi, math.pi / 2),) * (fault == "masked"))
    pipeline, rng, scene = Pipeline(IN_ODOM), np.random.default_rng(0), Scene(poles, walls)
    for index, x in enumerate(np.arange(-2, 11, 0.15)):
        scan, labels, distances = sensor.observe(scene, rng, (x, 0, 0))
        dark = (labels >= 0) & (distances > 4) & (fault == "dark")
        message = scan_message(scan, START + index / 10)
        pipeline.add_transforms(tf_message("odom", "laser", START + index / 10, (x, 0, 0)))
        (result,) = pipeline.push(replace(message, ranges=np.where(dark, np.inf, scan.ranges)), 0)
    assert [track.id for track in result.tracks] == [1, 2, 3, 4, 5, 6]


def test_a_post_that_was_removed_while_the_robot_was_away_ends():
    def path(time):
        return -3 * np.sin(np.pi * time / 8) ** 2, 0 * time, 0 * time

    def scene(time):
        return room(OTHER, *[POLE] * (time < 4), walls=(SCREEN,) * (2 < time < 6))

    results = follow(scene, 8, path=path)
    assert (len(results[55].tracks), len(results[-1].tracks)) == (2, 1)
