import cmath
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.tracking import errors
from benchmarks.tracking_evidence import at, drive_past, hall, inventory, mixed_things
from benchmarks.tracking_rig import IN_ODOM, play, simulate
from circle_fit_ros.pipeline import Pipeline
from circle_fit_ros.simulation import REAL_SENSORS, Cylinder, Scene, box
from test.tracking.scenes import OTHER, POLE, RING, SCREEN, SENSOR, follow, ids, movers, room


def test_odometry_drift_is_followed():
    results = follow(lambda t: room(Cylinder(1.5, 0.01 * t, 0.15)), 20)
    found = [errors(each.tracks, [Cylinder(1.5, i / 1000, 0.15)]) for i, each in enumerate(results)]
    assert ids(results) == {1}
    assert max(each.centre[0] for each in found[3:]) < 0.025
    assert np.mean([each.inside[0] for each in found[3:]]) > 0.9


def in_frame(cylinders, dx, dy, yaw):
    turned = [(complex(x, y) * cmath.rect(1, yaw), radius) for x, y, radius in cylinders]
    return [Cylinder(place.real + dx, place.imag + dy, radius) for place, radius in turned]


@pytest.mark.parametrize("sweep", [(0, 0), (0, 1)], ids=["instant", "sweeping"])
@pytest.mark.parametrize("cylinders", [RING, (POLE,)], ids=["four posts", "one post"])
@pytest.mark.parametrize("jump", [(0.1, 0, 0), (0.3, 0, 0), (0, 0, 0.1), (1, 1, 0), (40, -7, 2)])
def test_landmarks_follow_a_jump_of_the_frame(jump, cylinders, sweep):
    def odometry(time):
        return jump if time > 1.45 else (0, 0, 0)

    results = follow(lambda _: room(*cylinders), 2.5, odometry=odometry, sweep=sweep)
    assert (len(ids(results)), movers(results)) == (len(cylinders), set())
    assert {len(result.tracks) for result in results[3:]} == {len(cylinders)}
    assert errors(results[17].tracks, in_frame(cylinders, *jump)).centre.max() < 0.03
    assert any(result.tracked.shifted for result in results)


def test_a_jump_carries_hidden_landmarks_and_movers_along():
    def scene(time):
        return room(*RING, Cylinder(-2.5, 0.5 * time - 2, 0.15), walls=(SCREEN,) * (time > 1))

    results = follow(scene, 3, odometry=lambda t: (0.4 * (t > 1.95), 0, 0))
    assert (len(ids(results)), len(movers(results))) == (5, 1)
    still = [track for track in results[-1].tracks if not track.vy]
    assert len(still) == 4
    assert errors(still, in_frame(RING, 0.4, 0, 0)).centre.max() < 0.02
    assert max(abs(track.vx) for result in results[10:] for track in result.tracks) < 0.1


@pytest.mark.parametrize("rates", [(0.03, 0, 0), (0.2, 0.1, 0), (0, 0, 0.05)])
def test_drift_gives_no_velocity(rates):
    def odometry(time):
        return tuple(rate * max(time - 1, 0) for rate in rates)

    results = follow(lambda _: room(*RING), 6, odometry=odometry)
    assert (ids(results), movers(results)) == ({1, 2, 3, 4}, set())
    assert errors(results[-1].tracks, in_frame(RING, *odometry(5.9))).centre.max() < 0.05


def test_a_robot_that_starts_and_stops_abruptly_shifts_nothing():
    results = follow(
        lambda _: room(*RING), 3, path=lambda t: (np.clip(1 - t, -0.7, 0), 0 * t, 0 * t)
    )
    assert not any(result.tracked.shifted for result in results)
    assert errors(results[-1].tracks, RING).centre.max() < 0.01


@pytest.mark.parametrize("others", [(), RING[2:]], ids=["alone", "among posts"])
def test_two_things_that_set_off_together_move(others):
    def scene(time):
        return room(*others, *in_frame((POLE, OTHER), 0.3 * max(time - 1.5, 0), 0, 0))

    last = follow(scene, 3)[-1]
    assert sorted(round(track.vx, 1) for track in last.tracks) == [0] * len(others) + [0.3, 0.3]


@pytest.mark.parametrize("drift", [0.15, 0.5])
def test_landmarks_keep_their_ids_when_the_robot_comes_back_misplaced(drift):
    def path(time):
        return -14 * np.sin(np.pi * time / 20) ** 2 + 0.5, 0.4 + 0 * time, 0 * time

    def odometry(time):
        x, y, yaw = path(time)
        return x, y + drift * np.clip(time / 4 - 2, 0, 1), yaw

    cylinders = (POLE, OTHER, RING[3])
    scene, sensor = Scene(cylinders, box(-6, 0, 24, 6)), replace(SENSOR, range_max=5)
    pipeline = Pipeline(IN_ODOM)
    results = play(pipeline, simulate(sensor, lambda _: scene, 20, path, odometry=odometry))
    assert (ids(results), movers(results), len(pipeline.inventory()[1])) == ({1, 2, 3}, set(), 3)
    assert errors(results[-1].tracks, in_frame(cylinders, 0, drift, 0)).centre.max() < 0.04


@pytest.mark.parametrize("seed", range(3))
def test_transforms_that_come_late_and_unevenly_give_no_velocity(seed):
    delays = np.random.default_rng(seed).uniform(0.1, 0.25, 200)

    def path(time):
        return 0 * time, 0 * time, 1 - np.cos(np.maximum(time - 1, 0))

    results = follow(
        lambda _: room(*RING), 8, path=path, odometry=lambda t: path(t - delays[round(10 * t)])
    )
    assert (ids(results), movers(results)) == ({1, 2, 3, 4}, set())


def test_corners_and_leaves_do_not_bend_a_map_with_true_odometry():
    scene = sum((part for _, part in mixed_things(2, 22)), hall(22))
    listed = inventory(drive_past(REAL_SENSORS["hokuyo"], scene, 22, 2))
    assert all(len(at(each, listed, 0.03)) == 1 for each in scene.cylinders)


@pytest.mark.parametrize("start", [0, 2])
def test_cans_on_a_conveyor_past_a_still_sensor_move(start):
    def scene(time):
        return room(*(Cylinder(2.5, y + 0.3 * max(time - start, 0), 0.08) for y in (-2, -1, 0, 1)))

    last = follow(scene, 4)[-1]
    assert [track.vy for track in last.tracks] == pytest.approx([0.3] * 4, abs=0.05)
