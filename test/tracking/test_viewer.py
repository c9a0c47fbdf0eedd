import math

import numpy as np
import pytest

from benchmarks.tracking import errors
from benchmarks.tracking_rig import IN_ODOM, START, play, scan_message, simulate, tf_message
from circle_fit_ros import Config, Scan
from circle_fit_ros.pipeline import Pipeline
from test.tracking.scenes import OTHER, POLE, RING, SCREEN, SENSOR, ids, movers, room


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


def two_lidars(scenes, seconds, rate=10, until=math.inf, error=(0, 0, 0), height=0):
    """A front lidar, and a rear one that may be slow, fall silent or be mounted off its TF."""
    rng, events = np.random.default_rng(0), []
    events.append((-1, "/tf_static", tf_message("odom", "front", 0, (0.2, 0, 0))))
    events.append((-1, "/tf_static", tf_message("odom", "rear", 0, (-0.2, 0, height))))
    for time in np.arange(0, seconds, 0.1).tolist():
        scan = SENSOR.scan(scenes[0](time), rng, (0.2, 0, 0))
        events.append((time, "/scan", scan_message(scan, START + time, "front")))
    for time in np.arange(0.03, min(seconds, until), 1 / rate).tolist():
        scan = SENSOR.scan(scenes[-1](time), rng, np.add((-0.2, 0, 0), error))
        events.append((time, "/scan", scan_message(scan, START + time, "rear")))
    return play(Pipeline(IN_ODOM), sorted(events, key=lambda event: event[0]))


@pytest.mark.parametrize(
    "rear",
    [{}, {"rate": 0.5}, {"until": 1}, {"error": (0.03, 0.03, 0)}, {"error": (0.05, 0, 0.05)}],
    ids=["sound", "slow", "silent", "shifted", "turned"],
)
def test_a_pole_that_two_lidars_see_has_one_id(rear):
    results = two_lidars([lambda _: room(*RING)], 5, **rear)
    assert (ids(results), movers(results)) == ({1, 2, 3, 4}, set())
    places = np.array([[(each.x, each.y) for each in result.tracks] for result in results[-20:]])
    assert np.ptp(places, axis=0).max() < 0.015


def test_a_slow_lidar_keeps_the_tracks_that_a_fast_one_cannot_see():
    results = two_lidars([lambda _: room(OTHER), lambda _: room(OTHER, POLE)], 9, rate=0.5)
    assert {len(result.tracks) for result in results[-45:]} == {2}


def test_a_lidar_that_looks_over_a_post_does_not_end_it():
    scenes = [lambda t: room(POLE, walls=(SCREEN,) * (t > 1)), lambda _: room()]
    assert len(two_lidars(scenes, 3, height=0.1)[-1].tracks) == 1


def test_a_post_that_is_removed_ends_though_its_lidar_is_silent():
    scenes = [lambda _: room(), lambda _: room(POLE)]
    results = two_lidars(scenes, 3, until=1)
    assert (len(results[15].tracks), len(results[-1].tracks)) == (1, 0)


def test_128_frame_ids_in_bursts_share_their_tracks():
    rng, scene = np.random.default_rng(0), room(*RING)
    scans = [SENSOR.scan(scene, rng) for _ in range(7)]
    events = [
        (0, "/tf_static", tf_message("odom", f"layer{i}", 0, (0, 0, i / 200))) for i in range(128)
    ]
    for turn in range(4):
        for i in range(128):
            message = scan_message(scans[(i + turn) % 7], START + turn / 10, f"layer{i}")
            events.append((turn / 10, "/scan", message))
    results = play(Pipeline(IN_ODOM), events)
    assert (len(results), ids(results), movers(results)) == (512, {1, 2, 3, 4}, set())


@pytest.mark.parametrize("offset", [-1, 1])
def test_a_lidar_whose_clock_is_off_disturbs_no_landmark(offset):
    def path(time):
        return 0.3 * np.sin(time), 0 * time, 0.5 * time

    events = simulate(SENSOR, lambda _: room(*RING), 6, path)
    events.append((-1, "/tf_static", tf_message("laser", "rear", 0)))
    rng = np.random.default_rng(1)
    for time in np.arange(0.05, 6, 0.1).tolist():
        scan = SENSOR.scan(room(*RING), rng, path(time))
        events.append((time, "/scan", scan_message(scan, START + time + offset, "rear")))
    results = play(Pipeline(IN_ODOM), sorted(events, key=lambda event: event[0]))
    assert (ids(results), movers(results)) == ({1, 2, 3, 4}, set())
    assert errors(results[-1].tracks, RING).centre.max() < 0.015
