"""The output bag: the scans and transforms, with what the node would have published."""

import math
import re
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import quote

from rosbags.interfaces import (
    Connection,
    Qos,
    QosDurability,
    QosHistory,
    QosLiveliness,
    QosReliability,
    QosTime,
)
from rosbags.rosbag2 import CompressionMode, StoragePlugin, Writer
from rosbags.rosbag2.storage_sqlite3 import Sqlite3Writer
from rosbags.typesys import get_types_from_msg

from circle_fit_ros.frames.buffer import frame_name
from circle_fit_ros.messages import Publications, definitions
from circle_fit_ros.offline import cdr
from circle_fit_ros.offline.topics import SENSOR_KINDS, Kind, absolute
from circle_fit_ros.offline.typestore import TYPES, constructor
from circle_fit_ros.pipeline import Pipeline, Result

_PICTURES = "circles/markers"
_WATCHED = (_PICTURES, "circles/matched")  # of the optional topics; tracks are written here
_CIRCLE_ARRAY = "circle_fit_msgs/msg/CircleArray"
_BURST = 20_000_000  # ns; the results of a burst of scans share one picture
# ns; a picture of tracks costs ten times a scan's detection, and the eye needs no more of them.
_TRACK_PICTURE_PERIOD = 80_000_000
_LATCHED = ("/tf_static", "/circles/map")
_UNSET = QosTime(0, 0)
# Listeners ask for transient local, and may join after several nodes' transforms were played.
_LATCHED_QOS = Qos(
    history=QosHistory.KEEP_LAST,
    depth=100,
    reliability=QosReliability.RELIABLE,
    durability=QosDurability.TRANSIENT_LOCAL,
    deadline=_UNSET,
    lifespan=_UNSET,
    liveliness=QosLiveliness.AUTOMATIC,
    liveliness_lease_duration=_UNSET,
    avoid_ros_namespace_conventions=False,
)


class _SqliteWriter(Sqlite3Writer):
    def __init__(self, path: Path, compression: CompressionMode) -> None:
        # rosbags puts the path in a URI as it is, where these characters lead to another file.
        escaped = re.sub("[%?#]", lambda found: quote(found[0]), str(path))
        super().__init__(Path(escaped), compression)
        self.path = path / f"{path.name}.db3"


class BagWriter:
    """Writes a rosbag2 folder, of MCAP or of sqlite3, which Humble plays with no plugin."""

    def __init__(self, path: Path, mcap: bool, pipeline: Pipeline) -> None:
        for name, text in definitions().items():
            TYPES.register(get_types_from_msg(text, name))
        plugin = StoragePlugin.MCAP if mcap else StoragePlugin.SQLITE3
        # Before Jazzy, rosbag2 cannot read the QoS of version 9.
        self._writer = Writer(path, version=8, storage_plugin=plugin)
        self._writer.STORAGE_PLUGINS = {
            **Writer.STORAGE_PLUGINS,
            StoragePlugin.SQLITE3: _SqliteWriter,
        }
        self._writer.open()
        self._pipeline = pipeline
        self._connections: dict[str, Connection] = {}
        self._results = Publications(
            constructor, self._publish, _WATCHED.__contains__, lasting=True
        )
        self._tracks = cdr.TrackArrays()
        self._time = 0
        self._undrawn: int | None = None  # The time of the result that calls for a new picture.
        self._drawn = -math.inf  # That of the last picture.

    def copy(self, time: int, kind: Kind, topic: str, message: Any) -> None:
        """Write an input, without the leading slashes of ROS 1's frames, which tf2 refuses."""
        if self._undrawn is not None and abs(time - self._undrawn) >= _BURST:
            self._draw()
        self._time = time
        if not self._connections and self._pipeline.landmarks:
            self._results.show_map(self._pipeline.landmarks, self._pipeline.config.map_frame)
        if kind in SENSOR_KINDS:
            if (frame := message.header.frame_id).startswith("/"):
                # A copy, since the pipeline may still hold the message.
                header = replace(message.header, frame_id=frame_name(frame))
                message = replace(message, header=header)
            self._publish(topic, message)
            return
        for link in message.transforms:
            link.header.frame_id = frame_name(link.header.frame_id)
            link.child_frame_id = frame_name(link.child_frame_id)
        config = self._pipeline.config
        if config.landmark_map and config.publish_tf:
            # A frame can have one parent, so our map-to-odom replaces the recorded one.
            others = [
                each for each in message.transforms if each.child_frame_id != config.odom_frame
            ]
            message = replace(message, transforms=others)
        if message.transforms:
            self._publish(kind.value, message)

    def add(self, result: Result) -> None:
        """Write a result, at the time of the input that completed it."""
        if result.frame.startswith("/"):
            result = replace(result, frame=frame_name(result.frame))
        self._results.add(result, self._pipeline.config)
        if result.tracked:
            self._write("circles/tracked", _CIRCLE_ARRAY, self._tracks.after(result))
        too_soon = result.tracked and abs(self._time - self._drawn) < _TRACK_PICTURE_PERIOD
        if self._undrawn is None and not too_soon:
            self._undrawn = self._drawn = self._time

    def finish(self, damage: str) -> None:
        self._draw()
        if damage:
            self._writer.set_custom_data("partial", damage)
        self._writer.close()

    def close(self) -> None:
        self._writer.abort()

    def _draw(self) -> None:
        self._results.draw()
        self._undrawn = None

    def _publish(self, topic: str, message: Any) -> None:
        name = message.__msgtype__
        if topic == _PICTURES:
            self._write(topic, name, cdr.marker_array(message))
        else:
            self._write(topic, name, TYPES.serialize_cdr(message, name))

    def _write(self, topic: str, name: str, data: bytes | memoryview) -> None:
        topic = absolute(topic)
        if topic not in self._connections:
            qos = [_LATCHED_QOS] if topic in _LATCHED else []
            self._connections[topic] = self._writer.add_connection(
                topic, name, typestore=TYPES, offered_qos_profiles=qos
            )
        self._writer.write(self._connections[topic], self._time, data)
