import numpy as np
import pytest

from benchmarks.tracking import WALLS
from benchmarks.tracking_rig import (
    IN_ODOM,
    START,
    play,
    recorded,
    scan_message,
    simulate,
    tf_message,
)
from circle_fit_ros import Config
from circle_fit_ros.pipeline import Pipeline
from circle_fit_ros.simulation import SENSORS, Cylinder, Scene

SENSOR = SENSORS["rplidar"]
SCENE = Scene(cylinders=(Cylinder(1.5, 0.5, 0.2), Cylinder(0, -1.5, 0.15)), walls=WALLS)
SCANS = [SENSOR.scan(SCENE, np.random.default_rng(seed)) for seed in range(12)]


def stamped(stamps, frames=("laser",)):
    return [
        (0.1 * index, "/scan", scan_message(scan, stamp, frames[index % len(frames)]))
        for index, (scan, stamp) in enumerate(zip(SCANS, stamps, strict=False))
    ]


def run(config, *laps):
    """The results of laps that follow each other at once."""
    events = []
    for lap in laps:
        offset = events[-1][0] - lap[0][0] if events else 0
        events += [(now + offset, topic, message) for now, topic, message in lap]
    return play(Pipeline(config), events)


def assert_two_equal_laps(results):
    half = len(results) // 2
    outputs = [(result.stamp, result.circles, result.tracks) for result in results]
    assert outputs[:half] == outputs[half:]
    assert results[-1].tracks
    assert [index for index, result in enumerate(results) if result.restarted] == [half]


def test_a_looping_recording_repeats_exactly(recordings):
    lap = list(recorded("gazebo-pillars"))
    without_static = [event for event in lap if event[1] != "/tf_static"]
    assert_two_equal_laps(run(IN_ODOM, lap, without_static))


@pytest.mark.parametrize(
    "stamps", [5 + np.arange(12) / 10, np.arange(12) / 10, 5 + np.arange(9) / 40]
)
def test_long_short_and_zero_based_laps_repeat_exactly(stamps):
    assert_two_equal_laps(run(Config(track=True), stamped(stamps), stamped(stamps)))


@pytest.mark.parametrize("config", [Config(track=True), IN_ODOM])
def test_a_lap_of_two_unlike_sensors_repeats_exactly(config):
    rng, lap = np.random.default_rng(0), []
    for index, name in enumerate(["ld19", "hokuyo"] * 20):
        lap.append((index, "/tf", tf_message("odom", name, START + index / 20)))
        message = scan_message(SENSORS[name].scan(SCENE, rng), START + index / 20, name)
        lap.append((index, "/scan", message))
    assert_two_equal_laps(run(config, lap, lap))


@pytest.mark.parametrize("delay", [-0.3, 0.0, 0.3])
def test_a_restart_uses_the_new_transforms_whichever_comes_first(delay):
    def lap(speed):
        events = simulate(SENSOR, lambda _: SCENE, 2, lambda t: (speed * (t - 1), 0, 0), (0, 0.5))
        late = [(now + delay * (topic == "/tf"), topic, message) for now, topic, message in events]
        return sorted(late, key=lambda event: event[0])

    second = run(IN_ODOM, lap(0.3), lap(-0.3))[20:]
    assert [each.circles for each in second] == [each.circles for each in run(IN_ODOM, lap(-0.3))]


@pytest.mark.parametrize(
    "stamps",
    [
        [5.0, 5.1, 5.1, 5.2, 5.2, 5.3, 5.4, 5.4],
        [5.0, 5.1, 5.3, 5.2, 5.5, 5.6, 5.4, 5.7],
        [5.0, 5.1, 5.2, 5.3, 0.0, 5.5, 0.0, 5.7],
        [0.0] * 8,
        [5.0] * 8,
    ],
)
def test_equal_zero_and_disordered_stamps_are_no_loop(stamps):
    pipeline = Pipeline(IN_ODOM)
    pipeline.add_transforms(tf_message("odom", "laser", 0), static=True)
    results = play(pipeline, stamped(stamps))
    assert [result.stamp / 1e9 for result in results] == stamps
    assert not any(result.restarted for result in results)
    assert [[track.id for track in result.tracks] for result in results[4:]] == [[1, 2]] * 4


def test_a_zero_stamp_takes_the_latest_transform():
    pipeline = Pipeline(IN_ODOM)
    for x in (1, 2):
        pipeline.add_transforms(tf_message("odom", "laser", START + x, (x, 0, 0)))
    assert pipeline.push(scan_message(SCANS[0], 0), 0)[0].pose.x == 2


def test_a_pause_changes_nothing():
    events = stamped(5 + np.arange(12) / 10)
    paused = [(now + 600 * (now > 0.5), topic, message) for now, topic, message in events]
    steady, resumed = (run(Config(track=True), each) for each in (events, paused))
    assert [each.tracks for each in steady] == [each.tracks for each in resumed]


def test_two_sensors_may_disagree_about_the_time():
    stamps = 5 + np.arange(12) / 10 - 3 * (np.arange(12) % 2)
    results = run(Config(), stamped(stamps, ("front", "rear")))
    assert not any(result.restarted for result in results[2:])


@pytest.mark.parametrize("config", [Config(track=True), IN_ODOM])
@pytest.mark.parametrize("error", [-0.7, -4.9, 0.7, 1e6])
@pytest.mark.parametrize("wild", [[7], [6, 7, 8], [5, 8], [11]])
def test_wild_stamps_begin_no_lap(config, error, wild):
    stamps = 5 + np.arange(12) / 10
    stamps[wild] += error
    pipeline = Pipeline(config)
    pipeline.add_transforms(tf_message("odom", "laser", 0), static=True)
    results = play(pipeline, stamped(stamps))
    assert {result.lap for result in results} == {1}
    assert all([track.id for track in result.tracks] == [1, 2] for result in results[4:])
    if config.target_frame:
        assert pipeline.statistics.skipped == {"wild stamp": len(wild)}
    else:
        assert [result.stamp / 1e9 for result in results] == pytest.approx(stamps)
        assert [notice.kind for notice in pipeline.take_notices()] == ["wild stamp"] * len(wild)


@pytest.mark.parametrize("index", [0, 1])
def test_a_wild_stamp_among_the_very_first_begins_no_lap(index):
    stamps = 5 + np.arange(12) / 10
    stamps[index] += 1000
    results = run(Config(), stamped(stamps))
    assert [result.lap for result in results] == [1] * 12


def test_a_gap_in_the_stamps_loses_nothing():
    stamps = 5 + np.arange(12) / 10 + 60 * (np.arange(12) > 5)
    results = run(Config(), stamped(stamps))
    assert [(each.stamp / 1e9, each.lap) for each in results] == [(s, 1) for s in stamps]


def test_a_seek_back_begins_a_lap_that_is_told_and_keeps_its_own_inventory():
    pipeline = Pipeline(IN_ODOM)
    pipeline.add_transforms(tf_message("odom", "laser", 0), static=True)
    lap = stamped(5 + np.arange(12) / 10)
    results = play(pipeline, lap + [(now + 1, *rest) for now, *rest in lap[2:]])
    assert [result.lap for result in results] == [1] * 12 + [2] * 10
    (notice,) = pipeline.take_notices()
    assert (notice.kind, notice.stamp) == ("new lap", 5_200_000_000)
    assert "back by 0.9 s" in notice.detail
    assert {lap: len(rows) for lap, rows in pipeline.inventory().items()} == {1: 2, 2: 2}
