"""Target frames, tracks and replay, live."""

import numpy as np
import pytest
from diagnostic_msgs.msg import DiagnosticStatus
from rosgraph_msgs.msg import Clock
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

from test.ros.live import POSTS, Rig, assert_shows, scan_at, transform_at
from test.ros.rviz import shown

IN_ODOM = {"target_frame": "odom", "transform_timeout": 10}


def drive(rig, *inboxes, start=100.0, scans=30):
    """Drive along x at 0.3 m/s, with each transform after its scan. Returns the CircleArrays."""
    before = len(rig.circles)
    for count, seconds in enumerate(np.arange(scans) / 10, 1):
        rig.scans.publish(scan_at(start + seconds, pose=(0.3 * seconds, 0, 0)))
        for moment in (seconds - 0.05, seconds, seconds + 0.05)[bool(seconds) :]:
            rig.tf.publish(transform_at(start + moment, "odom", "laser", x=0.3 * moment))
        if count >= 4:  # the first scans of a new lap are held until they confirm it
            rig.wait(lambda count=count: len(rig.circles) == before + count)
    rig.wait(lambda: all(len(inbox) == before + scans for inbox in inboxes))
    return rig.circles[before:]


def test_a_scan_waits_for_its_transform_and_is_woken_by_it():
    with Rig(**IN_ODOM) as rig:
        rig.tf_static.publish(transform_at(0, "base", "laser", x=0.2, yaw=np.pi))
        rig.tf.publish(transform_at(9.9, "odom", "base", y=0.1))
        rig.scans.publish(scan_at(10, pose=(0.2, 0.2, np.pi), sensor="ld19"))
        rig.report(lambda _, values: float(values["scan rate (Hz)"]) > 0)
        assert not rig.circles

        reports = len(rig.reports)
        rig.tf.publish(transform_at(10.2, "odom", "base", y=0.4))
        rig.wait(lambda: rig.circles)
        assert len(rig.reports) == reports, "it slept until the next report"
        assert rig.circles[0].header.frame_id == "odom"
        assert_shows(rig.circles[0], POSTS)


def test_static_transforms_are_heard_from_a_bag_that_plays_them_as_volatile():
    with Rig(**IN_ODOM) as rig:
        player = rig.publisher(TFMessage, "/tf_static")
        rig.connect()
        player.publish(transform_at(0, "odom", "laser", x=0.5))
        assert_shows(rig.ask(scan_at(1, pose=(0.5, 0, 0))), POSTS)


def test_reaching_max_tracks_warns_by_name():
    with Rig(track=True, max_tracks=1, **IN_ODOM) as rig:
        drive(rig, rig.tracks)
        rig.report(lambda _, values: int(values.get("dropped: max_tracks", 0)))
    assert "max_tracks" in rig.log.partition("[WARN]")[2] and len(rig.tracks[-1].circles) == 1


def test_without_a_transform_it_drops_the_scan_and_names_both_frames():
    with Rig(target_frame="odom") as rig:
        rig.scans.publish(scan_at(1))
        status, _ = rig.report(lambda _, values: values.get("skipped: no transform") == "1")
        assert status.level == DiagnosticStatus.ERROR
        assert "'laser' to 'odom'" in status.message and "'laser' to 'odom'" in rig.program.log
        assert not rig.circles


def test_tracks_keep_their_ids_and_are_drawn():
    with Rig(track=True, **IN_ODOM) as rig:
        markers = rig.watch(MarkerArray, "circles/markers")
        drive(rig, rig.tracks)
        rig.report(lambda _, values: "not learnt yet" in values["sweep timing"])
    assert [array.header for array in rig.tracks] == [array.header for array in rig.circles]
    assert_shows(rig.tracks[-1], POSTS)
    ids = {track.id for array in rig.tracks for track in array.circles}
    assert len(ids) == 2 and 0 not in ids
    assert {m.text.split()[0] for m in shown(markers[-1], "labels")} == {f"#{id}" for id in ids}
    assert len(shown(markers[-1], "uncertainty")) == 2


@pytest.mark.parametrize("use_sim_time", [False, True])
def test_the_second_lap_of_a_loop_repeats_the_first(use_sim_time):
    with Rig(track=True, use_sim_time=use_sim_time, **IN_ODOM) as rig:
        first, second = drive(rig, rig.tracks), drive(rig, rig.tracks)
    assert_shows(first[-1], POSTS)
    assert first == second and rig.log.count("lap 2 begins") == 1
    counts = [len(array.circles) for array in rig.tracks]
    assert counts[:30] == counts[30:] and counts[0] < counts[-1]


def test_a_pause_and_untidy_stamps_keep_the_tracks():
    with Rig(track=True, use_sim_time=True) as rig:
        clock = rig.publisher(Clock, "/clock")
        for seconds in np.arange(10, 11, 0.05):
            rig.ask(scan_at(seconds), rig.tracks)
        ids = {track.id for track in rig.tracks[-1].circles}
        assert len(ids) == 2

        paused = Clock()
        paused.clock.sec = 11
        rig.node.create_timer(0.02, lambda: clock.publish(paused))
        status, _ = rig.report(lambda status, _: "paused" in status.message)
        assert status.level == DiagnosticStatus.OK
        assert rig.reports[-1].header.stamp == paused.clock

        for seconds in (11.0, 11.0, 10.98, 11.05, 0, 11.1):
            assert_shows(rig.ask(scan_at(seconds), rig.tracks), POSTS)
            assert {track.id for track in rig.tracks[-1].circles} == ids
