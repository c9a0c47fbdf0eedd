"""Things that change or break while the node runs."""

import itertools
import signal

from circle_fit_msgs.msg import CircleArray
from diagnostic_msgs.msg import DiagnosticStatus
from rclpy.qos import qos_profile_sensor_data
from visualization_msgs.msg import MarkerArray

from circle_fit_ros.simulation import demo_room
from scripts.live import Network
from test.ros.live import POSTS, Rig, assert_shows, scan_at
from test.ros.rviz import picture, shown


def test_the_driver_dies_and_returns():
    with Rig() as rig:
        driver = rig.start("simulated_lidar")
        rig.wait(lambda: rig.circles)
        driver.stop(signal.SIGKILL)
        rig.report(lambda status, _: status.level == DiagnosticStatus.ERROR)
        rig.circles.clear()
        rig.start("simulated_lidar", sensor="ld19")
        rig.report(lambda status, _: status.message == "OK")
        rig.wait(lambda: any(array.circles for array in rig.circles))
        assert "scans are arriving" in rig.program.log


def test_the_beam_count_and_the_frame_change_mid_stream():
    with Rig() as rig:
        markers = rig.watch(MarkerArray, "circles/markers")
        streams = [("hokuyo", "laser"), ("sick", "/other"), ("ld19", "laser")]
        for seconds, (sensor, frame) in enumerate(streams, 1):
            array = rig.ask(scan_at(seconds, sensor=sensor, frame=frame), markers)
            assert array.header.frame_id == frame
            assert_shows(array, POSTS)
            assert [m.header.frame_id for m in shown(markers[-1], "circles")] == [
                frame.strip("/")
            ] * 2


def test_parameters_change_while_scans_stream():
    changes = [
        *({"track": True}, {"refine": False}, {"target_frame": "laser"}, {"enabled": False}),
        *({"enabled": True, "max_tracks": 1}, {"target_frame": ""}, {"track": False}),
        {"refine": True, "max_tracks": 500},
    ]
    with Rig(scan_qos=qos_profile_sensor_data) as rig:
        markers = rig.watch(MarkerArray, "circles/markers")
        scans = (scan_at(1 + count / 40) for count in itertools.count())
        rig.node.create_timer(0.01, lambda: rig.scans.publish(next(scans)))
        for change in changes * 2:
            assert rig.set(**change).successful
            rig.circles.clear()
            rig.wait(lambda change=change: len(rig.circles) > 3 or not change.get("enabled", True))
        assert_shows(rig.circles[-1], POSTS)
        assert rig.tracks and sum(len(picture(array)) for array in markers)


def test_a_node_that_falls_behind_drops_the_old_scans():
    with Rig() as rig:
        rig.watch(MarkerArray, "circles/rejected")  # so that scans come faster than they go
        scan = scan_at(1, demo_room(), sensor="lds01")
        for scan.header.stamp.nanosec in range(200):
            rig.scans.publish(scan)
        rig.wait(lambda: rig.circles and rig.circles[-1].header == scan.header)
        _, values = rig.report(lambda _, values: "dropped: input queue" in values)
        lost = sum(int(count) for key, count in values.items() if key.startswith("dropped"))
        assert len(rig.circles) + lost == 200 and "cannot keep up" in rig.program.log


def test_two_namespaced_nodes_serve_two_lidars():
    beams = {}
    with Network() as network:
        inboxes = {name: network.listen(CircleArray, f"/{name}/circles") for name in ("a", "b")}
        for name, sensor, max_radius in [("a", "hokuyo", 0.5), ("b", "ideal", 0.17)]:
            namespace = "--ros-args", "-r", f"__ns:=/{name}"
            network.start("circle_fit_node", *namespace, max_radius=max_radius)
            network.start("simulated_lidar", *namespace, sensor=sensor)
        network.wait(lambda: all(len(inbox) > 3 for inbox in inboxes.values()))
    post = demo_room().cylinders[0]
    for name, inbox in inboxes.items():
        (beams[name],) = (c.beam_count for c in inbox[-1].circles if abs(c.center.x - post.x) < 0.1)
    assert beams["a"] > 1.5 * beams["b"]
    largest = {name: max(c.radius for c in inbox[-1].circles) for name, inbox in inboxes.items()}
    assert largest["b"] <= 0.17 < largest["a"]
