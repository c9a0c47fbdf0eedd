"""The output bag: the scans and transforms, with what the node would have published."""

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

from circle_fit_ros.messages import CircleBuilder, MarkerBuilder, definitions
from circle_fit_ros.offline.recording import Kind
from circle_fit_ros.offline.typestore import TYPES, constructor
from circle_fit_ros.pipeline import Result

_UNSET = QosTime(0, 0)
# Listeners ask for transient local, and may join after several nodes' transforms were played.
_STATIC_QOS = Qos(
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

    def __init__(self, path: Path, scan_topic: str, mcap: bool) -> None:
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
        self._scan_topic = f"/{scan_topic.lstrip('/')}"
        self._connections: dict[str, Connection] = {}
        self._circles = CircleBuilder(constructor)
        self._markers = MarkerBuilder(constructor)
        self._time = 0

    def copy(self, time: int, kind: Kind, message: Any) -> None:
        """Write an input, without the leading slashes of ROS 1's frames, which tf2 refuses."""
        self._time = time
        for stamped in [message] if kind is Kind.SCAN else message.transforms:
            stamped.header.frame_id = stamped.header.frame_id.lstrip("/")
            if kind is not Kind.SCAN:
                stamped.child_frame_id = stamped.child_frame_id.lstrip("/")
        self._write(self._scan_topic if kind is Kind.SCAN else f"/{kind.value}", message)

    def add(self, result: Result) -> None:
        """Write a result, at the time of the input that completed it."""
        result = replace(result, frame=result.frame.lstrip("/"))
        for topic, circles in ("/circles", result.circles), ("/circles/tracked", result.tracks):
            if circles is not None:
                self._write(topic, self._circles.build(result.stamp, result.frame, circles))
        self._write("/circles/markers", self._markers.build(result))

    def finish(self, damage: str) -> None:
        if damage:
            self._writer.set_custom_data("partial", damage)
        self._writer.close()

    def close(self) -> None:
        self._writer.abort()

    def _write(self, topic: str, message: Any) -> None:
        name = message.__msgtype__
        if topic not in self._connections:
            qos = [_STATIC_QOS] if topic == "/tf_static" else []
            self._connections[topic] = self._writer.add_connection(
                topic, name, typestore=TYPES, offered_qos_profiles=qos
            )
        self._writer.write(self._connections[topic], self._time, TYPES.serialize_cdr(message, name))
