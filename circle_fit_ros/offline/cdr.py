"""Quick serializers for the two messages that make up most of an output bag.

rosbags walks every field of every item in Python, which for these would take several times as long
as all the rest of a run. The bytes are the same as its own.
"""

from functools import lru_cache
from struct import Struct, pack
from typing import Any

from circle_fit_ros.messages import CircleBuilder
from circle_fit_ros.offline.typestore import TYPES, constructor
from circle_fit_ros.pipeline import Result

# In CDR, a number starts at a multiple of its size, counted from the end of this mark.
_LITTLE_ENDIAN = b"\0\1\0\0"
_POSE_TO_POINTS = Struct("<10d4fiI?3xI")
_POINT = Struct("<3d")


@lru_cache(maxsize=4096)
def _string(text: str) -> bytes:
    """With the padding that brings a following 32-bit number into place."""
    data = text.encode() + b"\0"
    return pack("<I", len(data)) + data + bytes(-len(data) % 4)


def _header(header: Any) -> bytes:
    return pack("<iI", header.stamp.sec, header.stamp.nanosec) + _string(header.frame_id)


_NO_ITEMS = bytes(4)
_NO_IMAGE = bytes(8) + 2 * _string("") + _NO_ITEMS
_COLORS_TO_TEXT = _NO_ITEMS + _string("") + _NO_IMAGE + _NO_ITEMS
_NO_MESH = 2 * _string("") + _NO_ITEMS + b"\0"


def marker_array(array: Any) -> bytes:
    """Of markers that have no mesh, texture or list of colours."""
    data = bytearray(pack("<I", len(array.markers)))
    header, header_data = None, b""
    for marker in array.markers:
        if marker.header is not header:
            header, header_data = marker.header, _header(marker.header)
        data += bytes(-len(data) % 4) + header_data + _string(marker.ns)
        data += pack("<3i", marker.id, marker.type, marker.action)
        at, turn = marker.pose.position, marker.pose.orientation
        scale, color, lifetime = marker.scale, marker.color, marker.lifetime
        data += bytes(-len(data) % 8) + _POSE_TO_POINTS.pack(
            at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w, scale.x, scale.y, scale.z,
            color.r, color.g, color.b, color.a,
            lifetime.sec, lifetime.nanosec, marker.frame_locked, len(marker.points),
        )  # fmt: skip
        if marker.points:
            data += b"".join([_POINT.pack(each.x, each.y, each.z) for each in marker.points])
        data += _COLORS_TO_TEXT + _string(marker.text) + _NO_MESH
    return _LITTLE_ENDIAN + data


class TrackArrays:
    """The CircleArray of all tracks after each result. Only the changed ones are serialized."""

    def __init__(self) -> None:
        self._builder = CircleBuilder(constructor)
        self._frames: dict[str, dict[int, bytes]] = {}  # Each track's bytes, by frame and id.

    def after(self, result: Result) -> bytes:
        assert result.tracked
        if result.restarted:
            self._frames.clear()
        tracks = self._frames.setdefault(result.frame, {})
        changed = self._builder.build(result.stamp, result.frame, result.tracked.changed)
        for circle in changed.circles:
            data = TYPES.serialize_cdr(circle, circle.__msgtype__)
            tracks[circle.id] = bytes(data[len(_LITTLE_ENDIAN) :])
        for number in result.tracked.ended:
            tracks.pop(number, None)
        start = _header(changed.header) + pack("<I", len(tracks))
        items = [tracks[number] for number in sorted(tracks)]
        # A Circle is a 32-bit id, padding up to its doubles, and whole 8-byte words after that.
        if items and len(start) % 8:
            items[0] = items[0][:4] + items[0][8:]
        return b"".join([_LITTLE_ENDIAN, start, *items])
