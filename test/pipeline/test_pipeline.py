import math
from dataclasses import replace

import numpy as np
import pytest
from pytransform3d import rotations

from benchmarks.tracking_rig import play, recorded, scan_message, tf_message
from circle_fit_ros import Config, Detector
from circle_fit_ros.pipeline import Pipeline, Result, Skip
from circle_fit_ros.pipeline.queue import MAX_WAITING
from circle_fit_ros.simulation import SENSORS, Cylinder, Scene, box

SCENE = Scene(cylinders=(Cylinder(1.0, 0.5, 0.2),), walls=box(0, 0, 6, 6, 0))
SCAN = SENSORS["hokuyo"].scan(SCENE, np.random.default_rng(0))
IN_ODOM = Config(target_frame="odom")


def mounted(config=IN_ODOM, shift=(0, 0, 0), turn=(0, 0, 0, 1)):
    pipeline = Pipeline(config)
    pipeline.add_transforms(tf_message("odom", "laser", 0, shift, turn), static=True)
    return pipeline


def test_on_defaults_the_detections_pass_through():
    message = scan_message(SCAN, 12.5)
    (result,) = Pipeline().push(message, 0)
    (circle,), (detection,) = result.circles, Detector().detect(SCAN)
    assert (result.stamp, result.frame, result.scan_frame) == (12_500_000_000, "laser", "laser")
    assert (result.pose, result.tracks, result.rejections) == (None, None, [])
    assert result.message is message
    assert circle.covariance == tuple(detection.covariance.ravel())
    assert (circle.id, circle.z, circle.vx, circle.vy) == (0, 0, 0, 0)
    assert circle.last_seen == result.stamp
    for name in set(circle._fields) & set(dir(detection)) - {"covariance"}:
        assert getattr(circle, name) == getattr(detection, name)


def test_explain_adds_the_rejections():
    pipeline = Pipeline()
    pipeline.explain = True
    (result,) = pipeline.push(scan_message(SCAN, 1), 0)
    assert len(result.rejections) == pipeline.statistics.rejections.total() > 0


def test_a_malformed_scan_is_skipped_and_counted():
    pipeline = Pipeline()
    (skip,) = pipeline.push(replace(scan_message(SCAN, 1), angle_increment=0.0), 0)
    assert skip.cause == "zero increment"
    assert isinstance(pipeline.push(scan_message(SCAN, 2), 1)[0], Result)
    statistics = pipeline.statistics
    assert (statistics.scans, statistics.circles, statistics.skipped) == (1, 1, {skip.cause: 1})


@pytest.mark.parametrize(
    ("roll", "pitch", "yaw"), [(0, 0, math.pi), (math.pi, 0, 0), (math.pi, 0, 1), (0.1, -0.1, 2)]
)
def test_centre_covariance_and_arc_follow_the_mount(roll, pitch, yaw):
    rotation = rotations.matrix_from_euler([roll, pitch, yaw], 0, 1, 2, True)
    turn = rotations.quaternion_xyzw_from_wxyz(rotations.quaternion_from_matrix(rotation))
    (result,) = mounted(shift=(1, 2, 3), turn=turn).push(scan_message(SCAN, 1), 0)
    (circle,), (seen,) = result.circles, Detector().detect(SCAN)

    assert result.frame == "odom"
    centre = rotation @ (seen.x, seen.y, 0) + (1, 2, 3)
    assert (circle.x, circle.y, circle.z) == pytest.approx(centre)
    jacobian = np.eye(3)
    jacobian[:2, :2] = rotation[:2, :2]
    assert circle.covariance == pytest.approx((jacobian @ seen.covariance @ jacobian.T).ravel())
    facing = circle.arc_start + circle.arc_span / 2
    to_sensor = math.atan2(2 - circle.y, 1 - circle.x)
    assert math.cos(facing - to_sensor) > 0.97


def test_a_scan_waits_for_its_transform_which_is_interpolated():
    pipeline = Pipeline(IN_ODOM)
    pipeline.add_transforms(tf_message("odom", "laser", 1.0))
    assert pipeline.push(scan_message(SCAN, 1.025), 0) == pipeline.poll(0.01) == []
    assert pipeline.waiting == 1
    pipeline.add_transforms(tf_message("odom", "laser", 1.1, (4, 0, 0)))
    (result,) = pipeline.poll(0.02)
    assert result.circles[0].x == pytest.approx(2.0, abs=0.02)
    assert pipeline.waiting == 0


@pytest.mark.parametrize(
    ("parent", "stamp", "why"),
    [
        ("odom", 4, "ends 1.000 s too early"),
        ("odom", 7, "begins 2.000 s too late"),
        ("map", 5, "not connected; TF has 'laser', 'map'"),
        ("", 5, "nothing has come"),
    ],
)
def test_a_scan_without_a_transform_is_dropped_with_the_reason(parent, stamp, why):
    pipeline = Pipeline(IN_ODOM)
    pipeline.add_transforms(tf_message(parent, "laser", stamp))
    assert pipeline.push(scan_message(SCAN, 5), 0) == []
    (skip,) = pipeline.poll(IN_ODOM.transform_timeout)
    assert "from 'laser' to 'odom'" in skip.detail
    assert why in skip.detail
    assert pipeline.statistics.skipped == {"no transform": 1}


def test_a_transform_that_is_not_finite_is_not_used():
    pipeline = mounted(shift=(math.nan, 0, 0))
    assert pipeline.push(scan_message(SCAN, 1), 0) == []
    assert [type(each) for each in pipeline.flush()] == [Skip]


def test_the_queue_is_bounded_and_holds_up_no_other_frame():
    pipeline = mounted()
    for index in range(MAX_WAITING + 5):
        pipeline.push(scan_message(SCAN, 1 + index / 1000, "unknown"), 0)
    assert (pipeline.waiting, pipeline.statistics.skipped) == (MAX_WAITING, {"queue full": 5})
    assert [type(each) for each in pipeline.push(scan_message(SCAN, 2), 0)] == [Result]


def test_a_waiting_scan_follows_a_change_of_target_frame():
    pipeline = mounted(Config(target_frame="map"))
    assert pipeline.push(scan_message(SCAN, 1), 0) == []
    pipeline.configure(Config(target_frame="/odom"))
    assert pipeline.poll(0)[0].frame == "odom"


def test_disabling_stops_the_work_and_keeps_the_learnt_noise():
    pipeline = Pipeline()
    pipeline.push(scan_message(SCAN, 1), 0)
    noise = pipeline.statistics.noise_at(2)
    pipeline.configure(Config(enabled=False))
    assert pipeline.push(scan_message(SCAN, 2), 1) == []
    pipeline.configure(Config(max_radius=0.1))
    assert pipeline.statistics.noise_at(2) == noise > 0
    assert pipeline.push(scan_message(SCAN, 3), 2)[0].circles == []


@pytest.mark.parametrize(
    ("name", "frame", "scans"),
    [
        ("gazebo-pillars", "odom", 100),
        ("neato-moving", "odom", 155),
        ("slashed-frames", "world", 117),
    ],
)
def test_every_recorded_scan_finds_its_transform(recordings, name, frame, scans):
    assert len(play(Pipeline(Config(target_frame=frame)), recorded(name))) == scans
