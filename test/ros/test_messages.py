"""The message builders, with ROS's own classes."""

import dataclasses
import itertools
import math
from types import SimpleNamespace

import numpy as np
import pytest
from rclpy.serialization import deserialize_message, serialize_message
from visualization_msgs.msg import Marker

from circle_fit_ros import Rejection, Scan
from circle_fit_ros.localisation.landmarks import LandmarkMap
from circle_fit_ros.localisation.results import PlanarPose
from circle_fit_ros.messages import CircleBuilder, MarkerBuilder
from circle_fit_ros.messages.labels import LETTER_WIDTH, LINE_HEIGHT
from circle_fit_ros.messages.landmarks import draw_map
from circle_fit_ros.messages.poses import PoseBuilder
from circle_fit_ros.messages.rejections import COLORS, RejectionBuilder
from circle_fit_ros.messages.sectors import MAX_SCANS
from circle_fit_ros.pipeline import Circle, Pose, Result
from circle_fit_ros.ros.outputs import message_class
from circle_fit_ros.tracking.results import Tracks
from test.ros.live import SECOND
from test.ros.rviz import picture, shown

COVARIANCE = (4e-4, 1e-4, 2e-5, 1e-4, 2e-4, 3e-5, 2e-5, 3e-5, 1e-4)
CIRCLE = Circle(
    7, 1.0, 2.0, 0.3, 0.15, COVARIANCE, 0.3, -0.4, 0.9, 0.01, -1.0, 2.5, 12, True, SECOND
)


def result(circles=(), *, stamp=SECOND, sector=(0.0, 360), frame="laser", tracks=None, **fields):
    scan = Scan(np.ones(sector[1] + 1), math.radians(sector[0]), math.radians(1), 0.1, 10)
    journal = list(enumerate(tracks or ()))
    tracked = tracks and Tracks(tracks, [], len(tracks), 0, False, journal, len(tracks))
    fields = {"tracked": tracked, "rejections": [], "restarted": False, "pose": None} | fields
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
    markers.clear()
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
    across, along = np.sqrt(variances * -2 * math.log(0.05))
    assert ellipse.type == Marker.LINE_STRIP and ellipse.points[0] == ellipse.points[-1]
    reaches = [math.hypot(point.x / along, point.y / across) for point in ellipse.points]
    assert reaches == pytest.approx([1] * len(reaches), rel=0.02)
    assert math.tan(yaw(ellipse)) == pytest.approx(axes[1, 1] / axes[0, 1])


def test_a_still_and_exact_track_has_no_zero_scale_and_greys_when_hidden():
    still = CIRCLE._replace(vx=0.0, vy=0.0, covariance=(0.0,) * 9)
    array = MarkerBuilder(message_class).build(result(tracks=[still, still._replace(last_seen=0)]))
    seen, hidden = shown(array, "tracks")
    assert seen.color != hidden.color and not shown(array, "velocity")


def test_the_tracks_longest_out_of_view_are_only_dots():
    tracks = [CIRCLE._replace(id=n, x=float(n), last_seen=n * SECOND) for n in range(1, 501)]
    array = MarkerBuilder(message_class).build(result(tracks=tracks, stamp=500 * SECOND))
    assert {body.pose.position.x for body in shown(array, "tracks")} == set(range(470, 501))
    assert {point.x for point in shown(array, "old tracks")[0].points} == set(range(1, 470))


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
    for _ in range(MAX_SCANS):
        builder.add(result())
    assert xs(builder.build(result())) == []


def test_a_slow_lidar_with_a_late_clock_stays_beside_a_fast_one():
    builder, pictures = MarkerBuilder(message_class), []
    for tenth in range(40):
        stamp = 10 * SECOND + tenth * SECOND // 10
        if tenth % 10 == 0:
            builder.add(result([CIRCLE._replace(x=2.0)], stamp=stamp - SECOND, frame="rear"))
        pictures.append(xs(builder.build(result([CIRCLE], stamp=stamp))))
    assert pictures[10:] == [[1, 2]] * 30


def test_markers_outlive_the_gap_between_scans_or_last_for_ever():
    builder = MarkerBuilder(message_class)
    assert shown(builder.build(result([CIRCLE])), "circles")[0].lifetime.sec == 2
    assert shown(builder.build(result([CIRCLE], stamp=3 * SECOND)), "circles")[0].lifetime.sec > 2
    assert {marker.lifetime.sec for marker in picture(builder.draw(lasting=True))} == {0}


def test_labels_cover_neither_their_neighbours_nor_each_other():
    legs = [CIRCLE._replace(x=x, y=y, radius=0.06) for x in (0.0, 0.2) for y in (0.0, 0.15)]
    boxes = [(leg.x, leg.y, leg.radius, leg.radius) for leg in legs]
    for label in shown(MarkerBuilder(message_class).build(result(legs)), "labels"):
        place = label.pose.position
        boxes.append((place.x, place.y, 3.5 * LETTER_WIDTH, LINE_HEIGHT))
    assert len(boxes) == 8
    for a, b in itertools.combinations(boxes, 2):
        assert abs(a[0] - b[0]) >= a[2] + b[2] or abs(a[1] - b[1]) >= a[3] + b[3]


def rejection(reason, points, probability=0.0):
    circle = SimpleNamespace(probability=probability)
    ends, beams = ("blocked", "blocked"), np.arange(len(points))
    return Rejection(reason, np.array(points), ends, beams, circle, "")


def test_rejections_are_coloured_by_reason_and_only_near_misses_are_labelled():
    first, second, *_ = COLORS
    wall = np.column_stack([np.linspace(0, 3, 500), np.ones(500)])
    rejections = [rejection(first, wall), rejection(second, [[4.0, 5.0]], 0.3)]
    array = sent(RejectionBuilder(message_class).build(result(rejections=rejections)))
    (dots,), (speck, label) = shown(array, first), shown(array, second)
    assert len(dots.points) <= 32 and dots.points[0].x == 0 and dots.points[-1].x > 2.9
    assert [(point.x, point.y) for point in speck.points] == [(4, 5)]
    assert label.text == f"{second}\np=0.30" and label.color == speck.color != dots.color
    assert label.pose.position.x - 4 > len(second) * LETTER_WIDTH / 2
    assert len(set(COLORS.values())) == len(COLORS), "the palette needs more colours"


def test_rejections_are_drawn_in_the_target_frame():
    reason, quarter_turn = next(iter(COLORS)), Pose(10, 0, 0.5, 0, 0, 1, 1)
    placed = result(frame="odom", pose=quarter_turn, rejections=[rejection(reason, [[4.0, 0]], 1)])
    placed.scan_frame = "laser"
    dots, label = picture(RejectionBuilder(message_class).build(placed))
    assert dots.header.frame_id == label.header.frame_id == "odom"
    assert (dots.pose.position.x, dots.pose.position.z) == (10, 0.5)
    assert yaw(dots) == pytest.approx(math.pi / 2) and label.pose.position.y == pytest.approx(4)


@pytest.mark.parametrize(("posts", "names"), [(3, 3), (10_000, 0)])
def test_a_map_is_one_marker_and_names_if_they_are_few(posts, names):
    centres = np.arange(2.0 * posts).reshape(-1, 2)
    landmarks = dataclasses.replace(LandmarkMap.of(centres), names=["Säule"] * posts)
    array = draw_map(message_class, landmarks, "map")
    (dots,) = shown(array, "posts")
    assert [[point.x, point.y] for point in dots.points] == centres.tolist()
    assert [marker.text for marker in shown(array, "names")] == ["S?ule"] * names
    assert (dots.header.frame_id, dots.lifetime.sec) == ("map", 0)


def test_a_planar_covariance_lands_on_x_y_and_yaw():
    pose = sent(
        PoseBuilder(message_class).robot(SECOND, "map", PlanarPose(1.0, 2.0, 3.0, COVARIANCE))
    )
    matrix = pose.pose.covariance.reshape(6, 6)
    assert tuple(matrix[np.ix_([0, 1, 5], [0, 1, 5])].flat) == COVARIANCE
    assert np.count_nonzero(matrix) == 9 and yaw(pose.pose) == pytest.approx(3)
