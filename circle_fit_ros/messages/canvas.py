"""A MarkerArray that obeys RViz's rules and replaces the whole picture each time."""

from collections import defaultdict
from typing import Any, NamedTuple

from circle_fit_ros.messages.parts import Lookup, set_time

ARROW, CYLINDER, SPHERE_LIST, TEXT = 0, 3, 7, 9  # visualization_msgs/Marker's types
DELETE_ALL = 3
LIFETIME_SECONDS = 2  # clears the picture if the scans stop; longer than any lidar's period


class Style(NamedTuple):
    """What all the markers of one kind have in common."""

    namespace: str
    type: int
    color: tuple[float, float, float, float]
    scale: tuple[float, float, float]


class Canvas:
    """Hands out markers, ready in their style and with unique ids, and collects them."""

    def __init__(self, lookup: Lookup) -> None:
        self._lookup = lookup
        self._new_header = lookup("std_msgs/msg/Header")
        self._array = lookup("visualization_msgs/msg/MarkerArray")()
        self._delete_all = lookup("visualization_msgs/msg/Marker")(action=DELETE_ALL)
        self._spares: defaultdict[Style, list[Any]] = defaultdict(list)
        self._used: defaultdict[Style, int] = defaultdict(int)
        self._made: defaultdict[str, int] = defaultdict(int)
        self._markers = [self._delete_all]
        self._header = self._new_header()

    def place(self, stamp: int, frame: str) -> None:
        """Set the header of the markers that follow."""
        self._delete_all.header = self._header = self._new_header(frame_id=frame)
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

    def finish(self) -> Any:
        """The array of all that was added since the last call."""
        self._array.markers, self._markers = self._markers, [self._delete_all]
        self._used.clear()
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
        marker.lifetime.sec = LIFETIME_SECONDS
        return marker
