"""The rules of RViz 2's MarkerArray display, as assertions."""

import math

from visualization_msgs.msg import Marker


def picture(array):
    """The markers on screen after this array, whatever was there before."""
    first, *markers = array.markers
    assert (first.action, first.ns) == (Marker.DELETEALL, "")
    assert len({(marker.ns, marker.id) for marker in array.markers}) == len(array.markers)
    for marker in markers:
        place, turn, scale = marker.pose.position, marker.pose.orientation, marker.scale
        assert marker.action == Marker.ADD and marker.ns and marker.header.frame_id
        assert marker.frame_locked
        assert math.isfinite(place.x + place.y + place.z + scale.x + scale.y + scale.z)
        assert math.isclose(math.hypot(turn.x, turn.y, turn.z, turn.w), 1)
        assert min(scale.x, scale.y, scale.z, marker.color.a) > 0
        assert bool(marker.points) == (marker.type in (Marker.SPHERE_LIST, Marker.LINE_STRIP))
        assert bool(marker.text) == (marker.type == Marker.TEXT_VIEW_FACING)
        assert marker.text.isascii()
    return markers


def shown(array, namespace):
    return [marker for marker in picture(array) if marker.ns == namespace]
