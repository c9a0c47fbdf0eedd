import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.tracking import errors, landmarks, passing, pillars
from benchmarks.tracking_rig import IN_ODOM, play, simulate
from circle_fit_ros import Config
from circle_fit_ros.pipeline import Pipeline
from circle_fit_ros.simulation import SENSORS, Cylinder, Scene, Wall
from test.tracking.scenes import OTHER, POLE, RING, SCREEN, SENSOR, follow, ids, movers, room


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


@pytest.mark.parametrize("rate", [1, 0.5, 0.2])
@pytest.mark.parametrize("config", [IN_ODOM, Config(track=True)], ids=["in odom", "in the scan"])
def test_a_slow_topic_gives_tracks(rate, config):
    results = follow(lambda _: room(*RING), 6 / rate, config, replace(SENSOR, rate=rate))
    assert [len(result.tracks) for result in results] == [0, 0, 4, 4, 4, 4]
    assert (ids(results), movers(results)) == ({1, 2, 3, 4}, set())


def test_a_mover_that_dodges_while_hidden_keeps_its_id():
    def scene(time):
        pole = Cylinder(1.5, time - 1.5, 0.1) if time < 1.45 else Cylinder(2.0, time - 1.5, 0.1)
        return room(pole, walls=(Wall(0.7, -0.12, 0.7, 0.12),))

    results = follow(scene, 3)
    assert ids(results) == {1}
    assert results[-1].tracks[0].x == pytest.approx(2.0, abs=0.02)


def test_a_mover_is_not_published_where_beams_pass():
    results = follow(lambda t: room(*[Cylinder(1.5, t - 1.5, 0.15)] * (t < 1.45)), 2)
    assert [len(result.tracks) for result in results[14:17]] == [1, 0, 0]
