"""Learning the sweep's timing, through the pipeline."""

import re
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.sweep import IN_ODOM, run, shifts
from benchmarks.sweep_rig import (
    DRIVERS,
    POLES,
    ROOM,
    circling,
    drifting,
    drive,
    loosely,
    misses,
    reversing,
    swaying,
    with_people,
)
from benchmarks.tracking_rig import play, scan_message, tf_message
from circle_fit_ros import Scan
from circle_fit_ros.frames.clock import stamp_of
from circle_fit_ros.pipeline import Pipeline
from circle_fit_ros.simulation import Cylinder

WANDERING = ("LD19", "STL27L")
MID_ARRAY = DRIVERS["YDLIDAR, no reversion"]  # against time from beam 224, stamped 12 ms late


@cache
def usual():
    return drive(MID_ARRAY, swaying, 12)


def assert_mid_array(learnt, slack=3):
    found = re.match(r"learnt: against time from beam (\d+) .* (\d+) ms after the start", learnt)
    assert found, learnt
    assert (int(found[1]), int(found[2])) == (224, pytest.approx(12, abs=slack))


def assert_sharp(results, after=8, poles=POLES):
    found = misses(results, poles)
    assert np.median(found.between(after).distances) < 0.015
    assert found.between(0, after).inside.mean() > 0.9
    assert found.between(after).inside.mean() > 0.9


@pytest.mark.parametrize("name", [name for name in DRIVERS if name not in WANDERING])
def test_every_steady_driver_is_learnt(name):
    assert_sharp(run(drive(DRIVERS[name], swaying, 8))[0], after=6)


def test_abrupt_reversals_while_driving_teach_it_too():
    assert_sharp(run(drive(DRIVERS["LDS-01, LDS-02"], reversing, 20))[0], after=15)


def test_one_pole_is_enough():
    lone = replace(ROOM, cylinders=POLES[:1])
    assert_sharp(run(drive(MID_ARRAY, swaying, 20, lambda _: lone))[0], 15, POLES[:1])


@pytest.mark.parametrize(
    "changes",
    [{"start": 0.3}, {"claims": 1 / 30}, {"late": lambda _, rng: rng.uniform(0.05, 0.06)}],
    ids=["any starting beam", "a wrong scan_time", "late and uneven stamps"],
)
def test_habits_that_no_listed_driver_has_are_learnt(changes):
    found = misses(run(drive(replace(MID_ARRAY, **changes), swaying, 16))[0]).between(12)
    assert np.median(found.distances) < 0.015


@pytest.mark.parametrize(
    "late",
    [drifting(0.013), lambda time, _: (0.07 + time / 500) % 0.1, lambda _, rng: rng.random() / 10],
    ids=["drifting", "drifting slowly, then jumping back", "at random"],
)
def test_the_covariance_covers_stamps_that_wander(late):
    results, learnt = run(drive(replace(DRIVERS["LD19"], late=late), swaying, 22))
    assert "against time" in learnt
    for start in (0, 7, 14):
        assert misses(results).between(start, start + 8).inside.mean() > 0.9


def test_a_timing_that_changes_is_learnt_again():
    restarted = replace(MID_ARRAY, late=lambda time, _: 0.012 if time > 10 else -0.03)
    assert_mid_array(run(drive(restarted, swaying, 28))[1])


def test_walkers_do_not_mislead_it():
    assert_mid_array(run(drive(MID_ARRAY, swaying, 12, with_people))[1])


def test_loose_odometry_does_not_mislead_it():
    assert_mid_array(run(drive(MID_ARRAY, swaying, 16, odometry=loosely(swaying)))[1], slack=5)


def test_nothing_is_learnt_from_a_steady_turn_with_loose_odometry():
    assert "not learnt" in run(drive(MID_ARRAY, circling, 8, odometry=loosely(circling)))[1]


def test_nothing_is_learnt_from_a_mast_that_turns_with_the_robot():
    def mast(time):
        yaw = swaying(time)[2]
        return replace(ROOM, cylinders=(Cylinder(0.6 * np.cos(yaw), 0.6 * np.sin(yaw), 0.05),))

    results, learnt = run(drive(MID_ARRAY, swaying, 10, mast))
    assert np.mean([bool(result.circles) for result in results]) > 0.8
    assert "not learnt" in learnt


def test_a_lidar_may_hang_upside_down():
    events = [(-2, "/tf_static", tf_message("laser", "hung", 0, turn=(1, 0, 0, 0)))]
    for now, topic, message in usual():
        if topic == "/scan":
            angles = {"angle_min": -message.angle_min, "angle_increment": -message.angle_increment}
            header = replace(message.header, frame_id="hung")
            events.append((now, topic, replace(message, header=header, **angles)))
        else:
            events.append((now, topic, message))
    assert_sharp(run(events)[0])


def test_each_sensor_has_its_own_timing():
    other = drive(DRIVERS["rplidar, inverted"], swaying, 12, frame="rear")
    pipeline = Pipeline(replace(IN_ODOM, track=True))
    results = play(pipeline, sorted(usual() + other, key=lambda event: event[0]))
    learnt = {sensor.frame: sensor.timing for sensor in pipeline.sensors()}
    assert_mid_array(learnt["laser"])
    assert "with time from beam 0" in learnt["rear"]
    assert_sharp(results)


def test_stated_values_override_what_the_scans_show():
    results, learnt = run(usual(), replace(IN_ODOM, sweep_direction="forward"))
    assert learnt == "stated: forward, stamped at the start"
    assert np.median(misses(results).between(8).distances) > 0.03


def test_a_stated_stamp_leaves_only_the_order_to_learn():
    events = drive(replace(MID_ARRAY, marks=1, late=lambda *_: 0.008), swaying, 12)
    learnt = run(events, replace(IN_ODOM, stamp_marks="end"))[1]
    assert re.match(r"learnt: against time from beam 224 .* [0-3] ms after the end", learnt), learnt


def test_a_looped_drive_repeats_exactly():
    length = usual()[-1][0] - usual()[0][0]
    again = [(now + length, topic, message) for now, topic, message in usual()]
    results = [(each.stamp, each.circles) for each in run(usual() + again)[0]]
    assert results[: len(results) // 2] == results[len(results) // 2 :]


def test_when_the_transforms_arrive_changes_nothing():
    def circles(delay):
        late = [(now + delay * (topic == "/tf"), topic, message) for now, topic, message in usual()]
        return [each.circles for each in run(sorted(late, key=lambda event: event[0]))[0]]

    assert circles(0.4) == circles(-0.4)


def test_scans_with_no_circles_teach_nothing():
    blank = Scan(np.full(450, np.inf), 0, 0.01).ranges
    events = [(t, to, replace(m, ranges=blank) if to == "/scan" else m) for t, to, m in usual()]
    assert "not learnt yet" in run(events)[1]


@pytest.mark.parametrize("name", ["lab-poles", "neato-moving", "gazebo-pillars"])
def test_it_leaves_recordings_that_need_no_timing_where_they_were(name, recordings):
    assert np.quantile(shifts(name)[0], 0.95) < 0.005


@settings(derandomize=True, deadline=None, max_examples=12)
@given(
    claimed=st.sampled_from([0.0, 1e-6, 0.03, 0.1, 1.9, np.nan]),
    beams=st.sampled_from([60, 340, 450]),
    every=st.sampled_from([1, 1, 5]),
    disorder=st.sampled_from([0.0, 0.05, 0.4]),
    marks=st.sampled_from(["start", "middle", "end"]),
)
def test_odd_messages_give_sound_circles(claimed, beams, every, disorder, marks):
    rng = np.random.default_rng(0)
    events = [event for event in usual() if event[1] == "/tf"]
    for now, topic, message in [event for event in usual() if event[1] == "/scan"][::every]:
        stamp = stamp_of(message.header) / 1e9 + rng.uniform(-disorder, disorder)
        sector = Scan(message.ranges[:beams], message.angle_min, message.angle_increment)
        events.append((now, topic, scan_message(sector, stamp, duration=claimed)))
    events.sort(key=lambda event: event[0])
    results, _ = run(events, replace(IN_ODOM, stamp_marks=marks))
    circles = [circle for result in results for circle in result.circles]
    assert len(circles) > 5
    assert np.isfinite([(circle.x, circle.y) for circle in circles]).all()
    assert (np.linalg.eigvalsh(np.reshape([c.covariance for c in circles], (-1, 3, 3))) > 0).all()
