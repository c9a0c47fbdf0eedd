"""Several lidars, point clouds and bursts, live."""

import itertools
import time

import numpy as np
import pytest
from diagnostic_msgs.msg import DiagnosticStatus
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import LaserScan, PointCloud2
from visualization_msgs.msg import MarkerArray

from circle_fit_ros.messages.parts import set_time
from circle_fit_ros.ros.simulated_lidar import point_cloud
from circle_fit_ros.simulation import CLOUD_SENSORS
from test.ros.live import POSTS, ROOM, SECOND, Rig, assert_shows, scan_at, transform_at
from test.ros.rviz import shown

REAR = (-0.4, 0.0, -1.0)


def two_lidars(rig):
    """The rear lidar's publisher, once both are mounted on `base`."""
    rear = rig.publisher(LaserScan, "rear")
    rig.connect()
    rig.tf_static.publish(transform_at(0, "base", "laser"))
    rig.tf_static.publish(transform_at(0, "base", "rear", *REAR))
    return rear


def test_a_pole_that_two_lidars_see_has_one_id_and_a_silent_lidar_is_named():
    topics = {"scan_topics": ["front", "rear"], "target_frame": "base", "track": True}
    with Rig("--ros-args", "-r", "front:=scan", **topics) as rig:
        rear = two_lidars(rig)
        for seconds in np.arange(10, 11, 0.05):
            rig.ask(scan_at(seconds), rig.tracks)
            rig.ask(scan_at(seconds + 0.02, frame="rear", pose=REAR), rig.tracks, on=rear)
        assert_shows(rig.tracks[-1], POSTS)
        assert len({track.id for array in rig.tracks for track in array.circles}) == 2

        scans = (scan_at(11 + count / 10) for count in itertools.count())
        rig.node.create_timer(0.1, lambda: rig.scans.publish(next(scans)))
        status, _ = rig.report(lambda status, _: "no scan on /rear" in status.message)
        levels = {each.name: each.level for each in rig.reports[-1].status}
    assert status.level == DiagnosticStatus.WARN and "no scan on /rear" in rig.log
    assert levels["circle_fit: /scan"] == DiagnosticStatus.OK
    assert levels["circle_fit: /rear"] == DiagnosticStatus.ERROR


def test_a_slow_lidar_with_a_wrong_clock_is_named():
    with Rig(scan_topics=["scan", "rear"], target_frame="base") as rig:
        rear, counts = two_lidars(rig), itertools.count()
        start = time.time()  # with no moving TF, the date tells which of two clocks is wrong

        def send():
            count = next(counts)
            rig.scans.publish(scan_at(start + count / 20))
            if count % 8 == 0:
                rear.publish(scan_at(start + 1 + count / 20, frame="rear", pose=REAR))

        rig.node.create_timer(0.05, send)
        status, values = rig.report(
            lambda status, _: "slow" in status.message and "clock" in status.message, "/rear"
        )
    assert "'rear' on /rear is slow: 2.5 Hz" in status.message
    assert float(values["clock offset (s)"]) == pytest.approx(1, abs=0.15)


@pytest.mark.parametrize("qos", [10, qos_profile_sensor_data], ids=["reliable", "best effort"])
def test_clouds_give_their_poles_and_the_unused_scan_topic_is_no_fault(qos):
    points = CLOUD_SENSORS["vlp16"].cloud(ROOM, np.random.default_rng(0)).points
    with Rig(cloud_topics=["points"]) as rig:
        clouds = rig.publisher(PointCloud2, "points", qos)
        rig.connect()
        stamps = itertools.count(SECOND, SECOND // 10)
        rig.node.create_timer(0.1, lambda: clouds.publish(point_cloud(points, next(stamps))))
        rig.report(lambda status, _: status.message == "OK")
        assert [status.hardware_id for status in rig.reports[-1].status] == ["/points"]
    assert rig.circles[-1].header.frame_id == "lidar"
    assert_shows(rig.circles[-1], POSTS)


def test_it_listens_reliably_to_clouds_only_while_their_drivers_are_reliable():
    with Rig(cloud_topics=["points"]) as rig:

        def listening():
            endpoints = rig.node.get_subscriptions_info_by_topic("/points")
            return [endpoint.qos_profile.reliability.name for endpoint in endpoints]

        rig.publisher(PointCloud2, "points", 10)
        rig.wait(lambda: listening() == ["RELIABLE"])
        rig.publisher(PointCloud2, "points", qos_profile_sensor_data)
        rig.wait(lambda: listening() == ["BEST_EFFORT"])


def test_bursts_of_128_frame_ids_lose_nothing_and_are_drawn_together():
    scan = scan_at(1, sensor="ld19")
    with Rig(scan_qos=400) as rig:
        markers = rig.watch(MarkerArray, "circles/markers")
        circles = rig.watch(type(rig.ask(scan)), "circles", 400)
        for sweep in (1, 2, 3):
            set_time(scan.header.stamp, (10 + sweep) * SECOND // 10)
            for layer in range(128):
                scan.header.frame_id = f"layer_{layer}" if layer else "laser"
                rig.scans.publish(scan)
            rig.wait(lambda sweep=sweep: len(circles) == 128 * sweep)
        _, values = rig.report(lambda _, values: values["scans processed"] == "385")
    assert values["frame ids"] == "128" and not [key for key in values if "dropped" in key]
    assert len({marker.header.frame_id for marker in shown(markers[-1], "circles")}) == 128
    assert len(markers) < 200
