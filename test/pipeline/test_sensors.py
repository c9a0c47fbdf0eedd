"""Several sensors feed one tracker, and none disturbs another."""

import math
from functools import cache

import numpy as np
import pytest

from benchmarks.inputs_rig import cloud_message, compare
from benchmarks.tracking_rig import IN_ODOM, START, recorded, scan_message, tf_message
from circle_fit_ros import Config
from circle_fit_ros.pipeline import Pipeline, Result, StampedScan
from circle_fit_ros.pipeline.lap import MAX_SENSORS
from circle_fit_ros.simulation import CLOUD_SENSORS, SENSORS, Cylinder, Scene, box

POLES = Cylinder(1, 1.5, 0.15), Cylinder(2.4, -1.3, 0.2), Cylinder(0.3, -1.8, 0.12)
SCENE = Scene(POLES, box(1, 0, 9, 7))
SPEED, STEPS = 0.6, 50
HEADINGS = {"front": 0.0, "rear": math.pi}


@cache
def scan_at(frame, step):
    sensor = SENSORS["hokuyo" if frame == "front" else "sick"]
    pose = SPEED * step / 10, 0, HEADINGS[frame]
    return sensor.scan(SCENE, np.random.default_rng(step), pose)


def drive(error=lambda _: 0, delay=0.0, sends=lambda _: True, odd="rear"):
    """The `odd` sensor's stamps are off by `error(step)`, and its scans come `delay` late."""
    events = [
        (START + step / 20, "/tf", tf_message("odom", "base", START + step / 20, (x, 0, 0)))
        for step in range(-30, 2 * STEPS + 30)
        for x in [SPEED * step / 20]
    ]
    for frame, heading in HEADINGS.items():
        turn = 0, 0, math.sin(heading / 2), math.cos(heading / 2)
        events.append((0, "/tf_static", tf_message("base", frame, 0, turn=turn)))
        for step in range(STEPS):
            stamp, is_odd = START + step / 10, frame == odd
            if sends(step) or not is_odd:
                message = scan_message(scan_at(frame, step), stamp + is_odd * error(step), frame)
                events.append((stamp + 0.001 + is_odd * delay, f"/{frame}", message))
    return sorted(events, key=lambda event: event[0])


def run(events, config=IN_ODOM):
    pipeline, finished = Pipeline(config), []
    for now, topic, message in events:
        if topic.startswith("/tf"):
            pipeline.add_transforms(message, static=topic == "/tf_static")
            finished += pipeline.poll(now)
        else:
            finished += pipeline.push(message, now, topic)
    finished += pipeline.flush()
    assert len(finished) == sum(not topic.startswith("/tf") for _, topic, _ in events)
    return pipeline, [each for each in finished if isinstance(each, Result)]


def assert_one_id_each(pipeline, results):
    errors, others = compare(results[-1].tracks, POLES)
    assert (max(errors) < 0.02, others) == (True, 0)
    assert {track.id for result in results for track in result.tracks} == {1, 2, 3}
    assert pipeline.statistics.restarts == 0


def offsets(pipeline):
    return {health.frame: round(health.clock_offset, 1) for health in pipeline.sensors()}


def test_a_pole_that_two_lidars_see_has_one_id():
    pipeline, results = run(drive())
    assert_one_id_each(pipeline, results)
    assert pipeline.take_notices() == []
    front, rear = pipeline.sensors()
    assert (front.topic, front.scans, front.period) == ("/front", STEPS, pytest.approx(0.1))
    assert front.noise_at(1) < 0.012 < rear.noise_at(1)
    assert {result.topic for result in results} == {"/front", "/rear"}


@pytest.mark.parametrize("odd", HEADINGS)
@pytest.mark.parametrize("error", [-1, 1, -900, 3600])
def test_a_clock_that_is_off_is_named_and_corrected(error, odd):
    pipeline, results = run(drive(lambda _: error, odd=odd))
    assert_one_id_each(pipeline, results)
    assert offsets(pipeline) == {frame: error * (frame == odd) for frame in HEADINGS}
    assert f"the stamps of {odd!r} on /{odd} are" in pipeline.take_notices()[-1].detail
    assert len(results) >= 2 * STEPS - 1
    last = [result for result in results if result.scan_frame == odd][-1]
    assert last.stamp / 1e9 == pytest.approx(START + error + (STEPS - 1) / 10)
    assert last.pose.x == pytest.approx(SPEED * (STEPS - 1) / 10, abs=0.01)


def test_a_sensor_that_sends_no_stamps_keeps_step_with_the_others():
    assert_one_id_each(*run(drive(lambda step: -(START + step / 10))))


def test_true_stamps_that_come_late_are_believed():
    pipeline, results = run(drive(delay=1.0))
    assert_one_id_each(pipeline, results)
    for result in results:
        assert result.pose.x == pytest.approx(SPEED * (result.stamp / 1e9 - START), abs=0.01)


@pytest.mark.parametrize("sends", [lambda step: step < 15, lambda step: step % 20 == 0])
def test_a_silent_or_slow_sensor_changes_nothing(sends):
    pipeline, results = run(drive(sends=sends))
    assert_one_id_each(pipeline, results)
    assert offsets(pipeline) == {"front": 0, "rear": 0}
    front, rear = pipeline.sensors()
    assert front.last_heard - rear.last_heard > 0.8


@pytest.mark.parametrize("odd", HEADINGS)
@pytest.mark.parametrize("error", [-1, 1, -900])
def test_one_clock_being_set_begins_no_lap(error, odd):
    pipeline, results = run(drive(lambda step: error * (step >= 20), odd=odd))
    assert_one_id_each(pipeline, results)
    assert offsets(pipeline) == {frame: error * (frame == odd) for frame in HEADINGS}


@pytest.mark.parametrize(
    "fault", [{}, {"error": lambda _: -1}, {"sends": lambda step: step % 10 == 3}]
)
def test_a_loop_of_two_topics_repeats_exactly(fault):
    lap = drive(**fault)
    _, results = run(lap + [(now + 9, topic, message) for now, topic, message in lap[2:]])
    first, second = (
        [(each.topic, each.stamp, each.circles, each.tracks) for each in results if each.lap == lap]
        for lap in (1, 2)
    )
    assert first == second
    assert len(first) + len(second) == len(results)


def test_a_cloud_and_a_scan_share_their_ids():
    rng, events = np.random.default_rng(0), drive(sends=lambda _: False)
    events.append((0, "/tf_static", tf_message("base", "lidar", 0, (0, 0, 0.5))))
    for step in range(0, STEPS, 5):
        now, pose = START + step / 10, (SPEED * step / 10, 0, 0)
        points = CLOUD_SENSORS["vlp16"].cloud(SCENE, rng, pose).points
        events.append((now + 0.1, "/points", cloud_message(points, now)))
    assert_one_id_each(*run(sorted(events, key=lambda event: event[0])))


def test_two_real_lidars_give_what_each_gives_alone(recordings):
    topics, config = ("/scan_front", "/scan_back"), Config(target_frame="base_link")
    alone = {topic: list(recorded("two-lidars.bag", topic))[:600] for topic in topics}
    scans = [event for event in alone[topics[1]] if event[1] == topics[1]]
    pipeline, results = run(sorted(alone[topics[0]] + scans, key=lambda event: event[0]), config)
    assert not pipeline.take_notices()
    for topic in topics:
        circles = [each.circles for each in results if each.topic == topic]
        assert any(circles)
        assert circles == [each.circles for each in run(alone[topic], config)[1]]


def test_a_burst_of_128_frame_ids_loses_nothing():
    events = [(0, "/tf_static", tf_message("base", f"layer{each}", 0)) for each in range(128)]
    for now in (START + np.arange(4) / 10).tolist():
        stamp = round(now * 1e9)
        burst = [StampedScan(stamp, f"layer{each}", scan_at("front", 0)) for each in range(128)]
        events += [(now, "/scan", message) for message in burst]
    events += [(START + 0.4, "/tf", tf_message("odom", "base", START + late)) for late in (0, 0.4)]
    pipeline, results = run(events)
    assert len(results) == 4 * 128
    assert_one_id_each(pipeline, results)


def test_frame_ids_past_the_limit_are_counted_by_name_and_harm_no_other():
    pipeline, scan = Pipeline(), scan_at("front", 0)
    for index in range(MAX_SENSORS + 2):
        (outcome,) = pipeline.push(StampedScan(10**9, f"layer{index}", scan), 0)
    assert f"layer{MAX_SENSORS + 1}" in outcome.detail
    assert pipeline.statistics.skipped == {"too many frame ids": 2}
    rejections = pipeline.statistics.rejections.total()

    assert isinstance(pipeline.push(StampedScan(61 * 10**9, "new", scan), 60)[0], Result)
    assert pipeline.statistics.dropped == {"frame ids": 1}
    assert "'layer0'" in pipeline.take_notices()[0].detail
    assert pipeline.statistics.rejections.total() == rejections * (MAX_SENSORS + 1) / MAX_SENSORS


def test_reaching_max_tracks_is_counted_and_told_by_name():
    pipeline, _ = run(drive(), Config(target_frame="odom", track=True, max_tracks=2))
    assert pipeline.statistics.dropped["max_tracks"] > 0
    assert "max_tracks (2)" in pipeline.take_notices()[0].detail
