"""The node on its defaults, in another process."""

import array
import itertools
import math
import signal
import time

import pytest
from diagnostic_msgs.msg import DiagnosticStatus
from geometry_msgs.msg import PoseArray
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import LaserScan
from visualization_msgs.msg import MarkerArray

from scripts.live import Network
from test.ros.live import EMPTY_ROOM, POSTS, Rig, assert_shows, scan_at, transform_at
from test.ros.rviz import picture, shown


@pytest.mark.parametrize("qos", [10, qos_profile_sensor_data], ids=["reliable", "best effort"])
def test_every_scan_gets_one_array_with_its_header(qos):
    scans = [scan_at(1.5), scan_at(1.6, EMPTY_ROOM), scan_at(1.7)]
    with Rig(scan_qos=qos) as rig:
        first, empty, _ = (rig.ask(scan) for scan in scans)
        assert [array.header for array in rig.circles] == [scan.header for scan in scans]
        assert_shows(first, POSTS)
        assert not empty.circles and not rig.tracks
        assert rig.program.log.count("fixed_frame:=laser\n") == 1


def test_the_centres_go_out_as_poses_too():
    with Rig() as rig:
        poses = rig.watch(PoseArray, "circles/poses")
        circles = rig.ask(scan_at(1), poses)
    assert poses[0].header == circles.header and len(circles.circles) == 2
    assert [pose.position for pose in poses[0].poses] == [each.center for each in circles.circles]
    assert {pose.orientation.w for pose in poses[0].poses} == {1}


def test_markers_leave_nothing_stale():
    with Rig() as rig:
        markers = rig.watch(MarkerArray, "circles/markers")
        rig.ask(scan_at(1.0), markers)
        assert len(shown(markers[-1], "circles")) == 2
        rig.ask(scan_at(1.025, EMPTY_ROOM), markers)
        assert picture(markers[-1]) == []


def test_a_missing_pole_is_explained_on_screen():
    scan, big = scan_at(1), POSTS[1]
    with Rig(max_radius=0.2) as rig:
        rejected = rig.watch(MarkerArray, "circles/rejected")
        assert_shows(rig.ask(scan, rejected), POSTS[:1])
    on_it = {
        marker.ns
        for marker in picture(rejected[-1])
        for point in marker.points
        if math.dist((point.x, point.y), (big.x, big.y)) < big.radius + 0.05
    }
    assert on_it and all("radius" in reason for reason in on_it)


MALFORMED = {
    "empty scan": {"ranges": []},
    "non-finite angles": {"angle_min": math.nan},
    "zero increment": {"angle_increment": 0.0},
    "too many beams": {"ranges": array.array("f", [1.0] * 100_001), "angle_increment": 1e-5},
}


def test_malformed_scans_are_skipped_counted_and_warned_about_once():
    with Rig() as rig:
        start = time.monotonic()
        for cause, fields in MALFORMED.items():
            bad = scan_at(1)
            for name, value in fields.items():
                setattr(bad, name, value)
            for _ in range(3):
                rig.scans.publish(bad)
                assert_shows(rig.ask(scan_at(1)), POSTS)
            assert 1 <= rig.program.log.count(cause) <= 1 + (time.monotonic() - start) // 10
        _, values = rig.report(lambda _, values: values["scans skipped"] == "12")
        assert [values[f"skipped: {cause}"] for cause in MALFORMED] == ["3"] * 4
        assert len(rig.circles) == 12


def test_diagnostics_describe_the_work():
    with Rig() as rig:
        scans = (scan_at(1 + count / 40) for count in itertools.count())
        rig.node.create_timer(0.05, lambda: rig.scans.publish(next(scans)))
        status, values = rig.report(lambda _, values: 15 < float(values["scan rate (Hz)"]) < 25)
    assert (status.level, status.name) == (DiagnosticStatus.OK, "circle_fit: scans")
    mean, longest = (float(values[f"{kind} processing time (ms)"]) for kind in ("mean", "longest"))
    assert 0 < mean <= longest
    assert float(values["circles a scan"]) == pytest.approx(2, abs=0.2)
    assert float(values["range noise at 1 m (mm)"]) == pytest.approx(10, rel=0.4)


def test_silence_names_the_topics_even_when_the_clock_never_starts():
    with Rig(use_sim_time=True) as rig:
        rig.node.destroy_publisher(rig.scans)
        rig.publisher(LaserScan, "/front/scan")
        rig.report(lambda status, _: "LaserScan topics: /front/scan." in status.message)
        rig.wait(lambda: "no scan on /scan" in rig.program.log)
        rig.wait(lambda: "scan:=/front/scan" in rig.program.log)


def test_it_listens_to_tf_only_with_a_target_frame_and_to_nothing_when_disabled():
    with Rig() as rig:
        markers = rig.watch(MarkerArray, "circles/markers")

        def subscribers():
            return [each.get_subscription_count() for each in (rig.scans, rig.tf, rig.tf_static)]

        assert subscribers() == [1, 0, 0]
        rig.tf_static.publish(transform_at(0, "base", "laser"))
        rig.set(target_frame="base")
        rig.wait(lambda: subscribers() == [1, 1, 2])

        rig.set(enabled=False)
        rig.wait(lambda: subscribers() == [0, 0, 0] and markers)
        assert picture(markers[-1]) == []
        rig.scans.publish(scan_at(1))
        rig.report(lambda status, _: status.message == "disabled")
        assert not rig.circles

        rig.set(enabled=True, transform_timeout=10)
        rig.wait(lambda: subscribers() == [1, 1, 2])
        assert rig.ask(scan_at(2)).header.frame_id == "base"


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_repeated_signals_under_load_end_it_quietly(how):
    with Rig() as rig:
        scan = scan_at(1)
        rig.ask(scan)

        def ended():
            rig.scans.publish(scan)
            rig.program.process.send_signal(how)
            return rig.program.process.poll() is not None

        rig.wait(ended)
        assert rig.program.process.returncode == 0


def test_a_signal_during_start_up_ends_it_quietly():
    with Network() as network:
        program = network.start("circle_fit_node")
        network.wait(lambda: program.status("VmRSS") > 25_000)  # its imports are under way
        assert program.stop() == 0
        assert "Traceback" not in program.log


def test_without_the_messages_it_says_how_to_build_them():
    with Network() as network:
        (network.folder / "circle_fit_msgs.py").touch()  # hides the built package
        network.environment["PYTHONPATH"] = f"{network.folder}:{network.environment['PYTHONPATH']}"
        program = network.start("circle_fit_node")
        assert program.process.wait() == 1
        assert "ln -s circle_fit_ros/circle_fit_msgs src/circle_fit_msgs" in program.log
        assert "Traceback" not in program.log


def test_it_starts_no_blas_threads(monkeypatch):
    threads = []
    for asked in ("1", "8"):
        monkeypatch.setenv("OPENBLAS_NUM_THREADS", asked)
        with Rig(track=True) as rig:  # tracking loads SciPy, which may bring a BLAS of its own
            rig.ask(scan_at(1))
            threads.append(rig.program.status("Threads"))
    assert threads[0] == threads[1]
