import math
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.tracking import WALLS, errors, landmarks, passing, pillars
from benchmarks.tracking_rig import IN_ODOM, START, play, scan_message, simulate, tf_message
from circle_fit_ros import Config, Scan
from circle_fit_ros.pipeline import Pipeline
from circle_fit_ros.simulation import SENSORS, Cylinder, Scene, Wall

SENSOR = SENSORS["rplidar"]
COARSE = replace(SENSORS["lds01"], angle_min=-math.pi)
POLE = Cylinder(1.5, 0.0, 0.15)
OTHER = Cylinder(0.0, 1.2, 0.2)
SCREEN = Wall(0.7, -0.25, 0.7, 0.25)


def room(*cylinders, walls=()):
    return Scene(cylinders=cylinders, walls=(*WALLS, *walls))


def follow(scene, seconds, config=IN_ODOM, sensor=SENSOR, **options):
    return play(Pipeline(config), simulate(sensor, scene, seconds, **options))


def ids(results):
    return {track.id for result in results for track in result.tracks}


def test_the_nine_pillars_keep_their_ids(recordings):
    count, last = pillars()
    assert count == len(last.centre) == 9
    assert last.centre.max() < 0.015
    assert last.radius.max() < 0.004


@pytest.mark.parametrize("name", SENSORS)
def test_passing_cylinders_keep_their_ids_and_velocities(name):
    swaps, misses = zip(*(passing(SENSORS[name], seed) for seed in range(4)), strict=True)
    assert sum(swaps) == 0
    assert np.percentile(np.hstack(misses), 99) < 0.1


def test_one_stray_fit_is_no_swerve():
    def scene(time):
        return room(Cylinder(1.0 + 0.012 * (round(40 * time) == 30), time - 0.5, 0.15))

    results = follow(scene, 1, sensor=SENSORS["hokuyo"])
    assert max(abs(result.tracks[0].vx) for result in results[20:]) < 0.25


@pytest.mark.parametrize("driving", [False, True])
def test_tracks_beat_single_circles_and_stay_honest(driving):
    single, fused = landmarks(SENSORS["ld19"], driving, range(4))
    assert np.median(fused.centre) < np.median(single.centre)
    assert fused.inside.mean() >= 0.9


def test_staring_does_not_shrink_the_covariance_to_nothing():
    last = follow(lambda _: room(POLE), 20)[-1]
    fused, single = (
        np.trace(np.reshape(c[0].covariance, (3, 3))) for c in (last.tracks, last.circles)
    )
    assert 0.3 * single < fused < 1.5 * single
    assert (last.tracks[0].vx, last.tracks[0].vy) == (0, 0)


def test_map_coordinates_keep_their_digits():
    far = Scene(cylinders=(Cylinder(5e6 + 1.5, 4e5, 0.15),), walls=())
    last = follow(lambda _: far, 1, path=lambda _: (5e6, 4e5, 0))[-1]
    assert errors(last.tracks, far.cylinders).centre < 0.01


def test_a_glimpse_is_never_published():
    results = follow(lambda t: room(POLE) if t < 0.15 else room(), 1)
    assert results[0].circles
    assert ids(results) == set()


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


def test_a_mover_coasts_through_a_short_occlusion():
    results = follow(lambda t: room(Cylinder(1.5, t - 1.5, 0.15), walls=(SCREEN,)), 3)
    assert not results[15].circles
    assert errors(results[15].tracks, [POLE]).centre < 0.06
    assert ids(results) == {1}


def test_a_mover_that_stays_hidden_ends():
    results = follow(lambda t: room(Cylinder(1.5, min(t - 1.5, 0), 0.15), walls=(SCREEN,)), 4)
    assert (ids(results), results[-1].tracks) == ({1}, [])


@pytest.mark.parametrize("speed", [0.1, 0.5, 1.5])
def test_a_landmark_may_set_off_and_settle_again(speed):
    def pole(time):
        return Cylinder(1.5, speed * (np.clip(time, 1, 2.5) - 2.5), 0.15)

    results = follow(lambda t: room(pole(t), walls=(SCREEN,) * (t > 4.5)), 7)
    assert ids(results) == {1}
    assert results[24].tracks[0].vy == pytest.approx(speed, abs=0.1)
    assert errors(results[-1].tracks, [POLE]).centre < 0.01


def test_odometry_drift_is_followed():
    results = follow(lambda t: room(Cylinder(1.5, 0.01 * t, 0.15)), 20)
    found = [errors(each.tracks, [Cylinder(1.5, i / 1000, 0.15)]) for i, each in enumerate(results)]
    assert ids(results) == {1}
    assert max(each.centre[0] for each in found[3:]) < 0.025
    assert np.mean([each.inside[0] for each in found[3:]]) > 0.9


def test_sectors_share_their_tracks():
    events, turns = [], simulate(SENSOR, lambda t: room(*(OTHER, POLE)[: 2 - (t > 1)]), 2)
    for now, _, whole in [event for event in turns if event[1] == "/scan"]:
        for index, first in enumerate(range(-80, 720, 120)):
            start = whole.angle_min + max(first, 0) * whole.angle_increment
            part = Scan(whole.ranges[max(first, 0) : first + 120], start, whole.angle_increment)
            events.append((now, "/scan", scan_message(part, START + now + index / 100)))
    results = play(Pipeline(Config(track=True)), events)
    assert {len(result.tracks) for result in results[28:70]} == {2}
    assert (len(ids(results)), len(results[14 * 7].tracks)) == (2, 1)


@pytest.mark.parametrize(("target", "expected"), [("odom", [{1}, {1}]), ("", [{1}, {2}])])
def test_frame_ids_share_tracks_only_in_a_target_frame(target, expected):
    pipeline, rng = Pipeline(Config(track=True, target_frame=target)), np.random.default_rng(0)
    mounts, events = {"left": 0.3, "right": -0.3, "blind1": 0, "blind2": 0, "blind3": 0}, []
    for index, (frame, y) in enumerate(list(mounts.items()) * 8):
        scan = SENSOR.scan(room(POLE) if y else room(), rng, (0, y, 0))
        events.append((index, "/tf_static", tf_message("odom", frame, 0, (0, y, 0))))
        events.append((index, "/scan", scan_message(scan, START + index / 50, frame)))
    results = play(pipeline, events)
    assert [ids(results[0::5]), ids(results[1::5])] == expected


def test_the_bound_gives_up_the_landmark_longest_unseen():
    third = Cylinder(-1.5, 0.5, 0.15)
    results = follow(
        lambda t: room(POLE, OTHER) if t < 1 else room(POLE, OTHER, third, walls=(SCREEN,)),
        4,
        replace(IN_ODOM, max_tracks=2),
    )
    assert {len(result.tracks) for result in results[3:]} == {2}
    assert errors(results[-1].tracks, [OTHER, third]).centre.max() < 0.02
    assert ids(results) == {1, 2, 3}


@pytest.mark.parametrize(
    ("change", "kept"),
    [({"refine": False}, [1, 2]), ({"max_radius": 0.18}, [1]), ({"target_frame": "laser"}, [])],
)
def test_new_parameters_keep_the_tracks_that_they_can(change, kept):
    pipeline, events = Pipeline(IN_ODOM), simulate(SENSOR, lambda _: room(POLE, OTHER), 1)
    play(pipeline, [event for event in events if event[0] < 0.85])
    pipeline.configure(replace(IN_ODOM, **change))
    (result,) = play(pipeline, [event for event in events if event[0] >= 0.85])
    assert [track.id for track in result.tracks] == kept


@pytest.mark.parametrize("track", [False, True])
def test_scipy_is_loaded_at_the_start_and_only_for_tracks(track):
    imports = "import sys, circle_fit_ros as c, circle_fit_ros.pipeline as p"
    code = f"{imports}; p.Pipeline(c.Config(track={track})); print('scipy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == f"{track}\n"
