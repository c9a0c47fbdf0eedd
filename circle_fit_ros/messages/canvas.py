"""A MarkerArray that obeys RViz's rules and replaces the whole picture each time."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from circle_fit_ros.frames.buffer import frame_name
from circle_fit_ros.messages.parts import Lookup, set_time

ARROW, CYLINDER, LINE_STRIP, SPHERE_LIST, TEXT = 0, 3, 4, 7, 9  # visualization_msgs/Marker's types
DELETE_ALL = 3

Color = tuple[float, float, float, float]


class Style(NamedTuple):
    """What all the markers of one kind have in common."""

    namespace: str
    type: int
    color: Color
    scale: tuple[float, float, float]


class Canvas:
    """Hands out markers, ready in their style and with unique ids, and collects them."""

    def __init__(self, lookup: Lookup) -> None:
        self._lookup = lookup
        self._new_header = lookup("std_msgs/msg/Header")
        self._new_point = lookup("geometry_msgs/msg/Point")
        self._array = lookup("visualization_msgs/msg/MarkerArray")()
        self._delete_all = lookup("visualization_msgs/msg/Marker")(action=DELETE_ALL)
        self._lifetime = lookup("builtin_interfaces/msg/Duration")()  # shared by all markers
        self._spares: defaultdict[Style, list[Any]] = defaultdict(list)
        self._used: defaultdict[Style, int] = defaultdict(int)
        self._made: defaultdict[str, int] = defaultdict(int)
        self._spare_points: list[Any] = []
        self._points_used = 0
        self._markers = [self._delete_all]
        self._header = self._new_header()

    def place(self, stamp: int, frame: str) -> None:
        """Set the header of the markers that follow. tf2 refuses ROS 1's leading slash."""
        self._delete_all.header = self._header = self._new_header(frame_id=frame_name(frame))
        set_time(self._header.stamp, stamp)

    def add(self, style: Style, x: float, y: float, z: float) -> Any:
        """A marker at this position. Its other fields are as its last user left them."""
        spares, index = self._spares[style], self._used[style]
        self._used[style] = index + 1
        if index == len(spares):
            spares.append(self._new_marker(style))
        marker = spares[index]
        marker.header = self._header
        position = marker.pose.position
        position.x, position.y, position.z = x, y, z
        self._markers.append(marker)
        return marker

    def points(self, places: Sequence[Sequence[float]]) -> list[Any]:
        """These (x, y) pairs as a marker's `points`."""
        first = self._points_used
        self._points_used += len(places)
        while len(self._spare_points) < self._points_used:
            self._spare_points.append(self._new_point())
        points = self._spare_points[first : self._points_used]
        for point, place in zip(points, places, strict=True):
            point.x, point.y = place
        return points

    def finish(self, lifetime: float = 0) -> Any:
        """The array of all that was added since the last call. A lifetime of 0 s has no end."""
        self._lifetime.sec = math.ceil(lifetime)
        self._array.markers, self._markers = self._markers, [self._delete_all]
        self._used.clear()
        self._points_used = 0
        return self._array

    def _new_marker(self, style: Style) -> Any:
        # RViz looks a transform up once and hides the marker if that fails, unless frame-locked.
        marker = self._lookup("visualization_msgs/msg/Marker")(
            ns=style.namespace, id=self._made[style.namespace], type=style.type, frame_locked=True
        )
        self._made[style.namespace] += 1
        marker.pose.orientation.w = 1.0
        marker.color.r, marker.color.g, marker.color.b, marker.color.a = style.color
        marker.scale.x, marker.scale.y, marker.scale.z = style.scale
        marker.lifetime = self._lifetime
        return marker
