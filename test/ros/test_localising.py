"""The robot's pose and the dock's, live."""

import itertools
import math

import numpy as np
import pytest
from circle_fit_msgs.msg import CircleArray
from diagnostic_msgs.msg import DiagnosticStatus
from geometry_msgs.msg import PoseStamped, PoseWithCovarianceStamped
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

from circle_fit_ros.messages.parts import set_yaw
from circle_fit_ros.simulation import Cylinder, Scene, box, demo_room
from scripts.parameters import ROOT
from test.ros.live import EMPTY_ROOM, LATCHED, Rig, scan_at, transform_at
from test.ros.rviz import shown


def planar(place, turn):
    return place.x, place.y, 2 * math.atan2(turn.z, turn.w)


def stand(rig, scene, pose, until, start=10):
    """Scan from one pose, which odometry takes for its origin, until a condition holds."""
    rig.tf_static.publish(transform_at(0, "base_link", "laser"))
    for seconds in start + np.arange(100) / 10:
        rig.tf.publish(transform_at(seconds + 0.05, "odom", "base_link"))
        rig.ask(scan_at(seconds, scene, pose=pose))
        if rig.spin_until(until, 0.01):
            return seconds + 0.1
    pytest.fail(rig.program.log)


def test_it_finds_its_pose_on_the_demo_s_map():
    room, truth = demo_room(), (0.2, 0.4, 1.0)
    with Rig(landmark_map=str(ROOT / "config/demo_map.csv"), publish_tf=True) as rig:
        poses = rig.watch(PoseWithCovarianceStamped, "pose")
        matched, tf = rig.watch(CircleArray, "circles/matched"), rig.watch(TFMessage, "/tf")
        posts = rig.watch(MarkerArray, "circles/map", LATCHED)
        stand(rig, room, truth, lambda: len(poses) > 3)
        status, values = rig.report(lambda *_: True, "localisation")

    pose = poses[-1]
    assert pose.header.frame_id == matched[-1].header.frame_id == "map"
    found = planar(pose.pose.pose.position, pose.pose.pose.orientation)
    assert found == pytest.approx(truth, abs=0.02) and 0 < pose.pose.covariance[35] < 0.01
    assert len(matched[-1].circles) == int(values["matches"]) >= 4
    for circle in matched[-1].circles:
        post = room.cylinders[circle.id - 1]
        assert math.dist((circle.center.x, circle.center.y), (post.x, post.y)) < 0.05
    link = [each for array in tf for each in array.transforms if each.child_frame_id == "odom"][-1]
    assert planar(link.transform.translation, link.transform.rotation) == pytest.approx(found)
    assert (link.header.frame_id, link.header.stamp.sec) == ("map", pose.header.stamp.sec + 1)
    dots = [(point.x, point.y) for point in shown(posts[-1], "posts")[0].points]
    assert dots == [(post.x, post.y) for post in room.cylinders]
    assert (status.level, values["state"]) == (DiagnosticStatus.OK, "tracking")
    assert float(values["residual (mm)"]) < 30
    assert "localisation: tracking" in rig.log and "fixed_frame:=map" in rig.log


def test_in_a_grid_it_says_why_it_has_no_pose_and_takes_rviz_s_arrow(tmp_path):
    places = list(itertools.product((-3, -1, 1, 3), repeat=2))
    grid = Scene(tuple(Cylinder(x, y, 0.1) for x, y in places), tuple(box(0, 0, 10, 10)))
    file, truth = tmp_path / "grid.csv", (0.3, 0.1, 0.2)
    file.write_text("x,y\n" + "".join(f"{x},{y}\n" for x, y in places))
    with Rig(landmark_map=str(file)) as rig:
        arrows = rig.publisher(PoseWithCovarianceStamped, "initialpose")
        poses = rig.watch(PoseWithCovarianceStamped, "pose")
        seconds = stand(rig, grid, truth, lambda: len(rig.circles) > 10)
        status, _ = rig.report(lambda *_: True, "localisation")
        assert not poses and status.level == DiagnosticStatus.WARN
        assert status.message.startswith("searching: ") and status.message in rig.program.log

        arrow = PoseWithCovarianceStamped()
        arrow.pose.pose.position.x = 0.45
        set_yaw(arrow.pose.pose.orientation, 0.3)
        arrow.pose.covariance[[0, 7, 35]] = 0.25, 0.25, 0.0685
        for arrow.header.frame_id, answer in ("odom", "fixed frame to 'map'"), ("map", "x=0.45"):
            arrows.publish(arrow)
            rig.wait(lambda answer=answer: answer in rig.program.log)
        stand(rig, grid, truth, lambda: poses, seconds)
        assert rig.node.count_publishers("/tf") == 1, "only publish_tf allows the node one"
    found = poses[-1].pose.pose
    assert planar(found.position, found.orientation) == pytest.approx(truth, abs=0.03)


def test_the_dock_is_published_only_while_it_is_seen():
    dock = Scene((Cylinder(0.8, 0.25, 0.03), Cylinder(0.8, -0.05, 0.03)), EMPTY_ROOM.walls)
    with Rig(dock_posts=[0.0, 0.15, 0.0, -0.15]) as rig:
        docks = rig.watch(PoseStamped, "detected_dock_pose")
        seconds = stand(rig, dock, (0, 0, 0), lambda: docks and len(rig.circles) > 3)
        rig.ask(last := scan_at(seconds, EMPTY_ROOM))
        rig.report(lambda status, _: status.message == "not seen", "dock")
    assert docks[-1].header.frame_id == "base_link" and docks[-1].header.stamp != last.header.stamp
    found = planar(docks[-1].pose.position, docks[-1].pose.orientation)
    assert found == pytest.approx((0.8, 0.1, 0), abs=0.04)
