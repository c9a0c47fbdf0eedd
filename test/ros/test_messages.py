"""The message builders, with ROS's own classes."""

import math

import numpy as np
import pytest
from rclpy.serialization import deserialize_message, serialize_message
from visualization_msgs.msg import Marker

from circle_fit_ros import Rejection, Scan
from circle_fit_ros.messages import CircleBuilder, MarkerBuilder, RejectionBuilder
from circle_fit_ros.pipeline import Circle, Result
from circle_fit_ros.ros.outputs import message_class
from test.ros.live import SECOND
from test.ros.rviz import picture, shown

COVARIANCE = (4e-4, 1e-4, 2e-5, 1e-4, 2e-4, 3e-5, 2e-5, 3e-5, 1e-4)
CIRCLE = Circle(
    7, 1.0, 2.0, 0.3, 0.15, COVARIANCE, 0.3, -0.4, 0.9, 0.01, -1.0, 2.5, 12, True, SECOND
)


def result(circles=(), *, stamp=SECOND, sector=(0.0, 360), frame="laser", **fields):
    scan = Scan(np.ones(sector[1] + 1), math.radians(sector[0]), math.radians(1), 0.1, 10)
    fields = {"tracks": None, "rejections": [], "restarted": False, "pose": None} | fields
    return Result(stamp, frame, frame, scan, None, circles=list(circles), **fields)


def sent(message):
    return deserialize_message(serialize_message(message), type(message))


def xs(array):
    return sorted(marker.pose.position.x for marker in shown(array, "circles"))


def test_every_field_of_a_circle_reaches_the_wire():
    array = sent(CircleBuilder(message_class).build(5 * SECOND + 6, "odom", [CIRCLE]))
    header, (circle,) = array.header, array.circles
    assert (header.stamp.sec, header.stamp.nanosec, header.frame_id) == (5, 6, "odom")
    assert (
        *(circle.id, circle.center.x, circle.center.y, circle.center.z, circle.radius),
        *(tuple(circle.covariance), circle.velocity.x, circle.velocity.y, circle.probability),
        *(circle.rmse, circle.arc_start, circle.arc_span, circle.beam_count, circle.refined),
        circle.last_seen.sec * SECOND + circle.last_seen.nanosec,
    ) == CIRCLE


def test_a_reused_builder_keeps_nothing_of_earlier_scans():
    other = Circle(0, 5.0, 6.0, 0.0, 0.4, (1.0,) * 9, 0.0, 0.0, 0.7, 0.0, 0.0, 1.0, 5, False, 0)
    circles, markers = CircleBuilder(message_class), MarkerBuilder(message_class)
    circles.build(SECOND, "odom", [CIRCLE] * 3)
    markers.build(result(tracks=[CIRCLE] * 3))
    fresh = CircleBuilder(message_class).build(0, "laser", [other])
    assert sent(circles.build(0, "laser", [other])) == sent(fresh)
    assert [m.text for m in picture(markers.build(result([other])))] == ["", "r=0.400\np=0.70"]


def test_a_circle_is_a_cylinder_of_its_diameter():
    (body,) = shown(MarkerBuilder(message_class).build(result([CIRCLE])), "circles")
    assert (body.type, body.scale.x, body.scale.y) == (Marker.CYLINDER, 0.3, 0.3)
    assert (body.pose.position.x, body.pose.position.y, body.pose.position.z) == (1, 2, 0.3)


def yaw(marker):
    return 2 * math.atan2(marker.pose.orientation.z, marker.pose.orientation.w)


def test_a_track_shows_its_id_velocity_and_uncertainty():
    array = MarkerBuilder(message_class).build(result(tracks=[CIRCLE]))
    (label,), (arrow,) = shown(array, "labels"), shown(array, "velocity")
    assert "#7" in label.text and "0.50m/s" in label.text
    assert arrow.type == Marker.ARROW
    assert (arrow.scale.x, yaw(arrow)) == pytest.approx((0.5, math.atan2(-0.4, 0.3)))

    (ellipse,) = shown(array, "uncertainty")
    variances, axes = np.linalg.eigh(np.reshape(COVARIANCE, (3, 3))[:2, :2])
    diameters = 2 * np.sqrt(variances * -2 * math.log(0.05))
    assert (ellipse.scale.y, ellipse.scale.x) == pytest.approx(diameters, rel=1e-3)
    assert math.tan(yaw(ellipse)) == pytest.approx(axes[1, 1] / axes[0, 1])


def test_a_still_and_exact_track_has_no_zero_scale_and_greys_when_hidden():
    still = CIRCLE._replace(vx=0.0, vy=0.0, covariance=(0.0,) * 9)
    array = MarkerBuilder(message_class).build(result(tracks=[still, still._replace(last_seen=0)]))
    seen, hidden = shown(array, "tracks")
    assert seen.color != hidden.color and not shown(array, "velocity")


def test_sectors_replace_only_themselves():
    builder = MarkerBuilder(message_class)
    builder.build(result([CIRCLE._replace(x=1.0)], sector=(0, 45)))
    builder.build(result([CIRCLE._replace(x=2.0)], sector=(45, 45)))
    builder.build(result([CIRCLE._replace(x=3.0)], sector=(45, 45), frame="layer_2"))
    assert xs(builder.build(result(sector=(90, 45)))) == [1, 2, 3]
    assert xs(builder.build(result(sector=(359.5, 46)))) == [2, 3]
    assert xs(builder.build(result(sector=(0, 45), stamp=2 * SECOND))) == []


@pytest.mark.parametrize("start", [0.7, -180, 359])
def test_a_full_turn_replaces_the_last_wherever_it_starts(start):
    builder = MarkerBuilder(message_class)
    builder.build(result([CIRCLE], sector=(0, 358)))
    assert xs(builder.build(result(sector=(start, 357)))) == []


def test_a_sector_that_stopped_is_erased_even_if_the_stamps_stand_still():
    builder = MarkerBuilder(message_class)
    builder.build(result([CIRCLE], frame="old"))
    assert [xs(builder.build(result())) for _ in range(100)][-1] == []


def test_each_rejection_shows_its_points_and_its_reason():
    wall = np.column_stack([np.linspace(0, 3, 500), np.ones(500)])
    speck, ends = np.array([[4.0, 5.0]]), ("blocked", "blocked")
    rejections = [Rejection("a line", wall, ends), Rejection("too few", speck, ends)] * 2
    array = sent(RejectionBuilder(message_class).build(result(rejections=rejections)))
    dots, label, *_ = shown(array, "a line")
    assert label.text.split() == ["a", "line"] and len(picture(array)) == 8
    assert len(dots.points) <= 32 and dots.points[0].x == 0 and dots.points[-1].x > 2.9
    assert [(p.x, p.y) for p in shown(array, "too few")[0].points] == [(4, 5)]
