"""A simulated recording: a robot drives a small loop in a room."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from circle_fit_ros import Scan
from circle_fit_ros.messages.parts import set_time
from circle_fit_ros.offline.recording import Messages
from circle_fit_ros.offline.topics import Kind
from circle_fit_ros.offline.typestore import LASER_SCAN, TF_MESSAGE, constructor
from circle_fit_ros.offline.window import WHOLE, Window
from circle_fit_ros.simulation import SENSORS, demo_room

_SENSOR = SENSORS["ld19"]
_PERIOD = round(1e9 / _SENSOR.rate)
_TOPIC = "/scan"
_SCANS = 200
_LOOP_RADIUS = 0.4  # m


def scan_message(stamp: int, frame: str, scan: Scan) -> Any:
    """A LaserScan; `stamp` is in nanoseconds."""
    message = constructor(LASER_SCAN)(
        angle_min=scan.angle_min,
        angle_max=scan.angles()[-1],
        angle_increment=scan.angle_increment,
        range_min=scan.range_min,
        range_max=scan.range_max,
        ranges=scan.ranges,
    )
    if scan.intensities is not None:
        message.intensities = np.asarray(scan.intensities, np.float32)
    message.header.frame_id = frame
    set_time(message.header.stamp, stamp)
    return message


def tf_message(stamp: int, parent: str, child: str, x: float, y: float, yaw: float) -> Any:
    """A TFMessage of one level transform."""
    link = constructor("geometry_msgs/msg/TransformStamped")(child_frame_id=child)
    link.header.frame_id = parent
    set_time(link.header.stamp, stamp)
    link.transform.translation.x, link.transform.translation.y = x, y
    link.transform.rotation.z, link.transform.rotation.w = math.sin(yaw / 2), math.cos(yaw / 2)
    return constructor(TF_MESSAGE)(transforms=[link])


class Demo:
    """Scans in `laser`, which TF links to `base_link` and `odom`."""

    name = "the simulated demo"
    repeats = 0
    start = _PERIOD

    def __init__(self) -> None:
        self.files: list[Path] = []
        self.sensors = {_TOPIC: Kind.SCAN}
        self.damage: list[str] = []
        self.progress = 0.0

    def only_topic(self) -> str:
        return _TOPIC

    def messages(self, topics: Sequence[str], transforms: bool, window: Window = WHOLE) -> Messages:
        for time, kind, topic, message in self._drive():
            if time > window.last:
                return
            if (topic in topics if kind is Kind.SCAN else transforms) and window.wants(time, kind):
                yield time, kind, topic, message

    def _drive(self) -> Messages:
        room, rng = demo_room(), np.random.default_rng(0)
        mount = tf_message(_PERIOD, "base_link", "laser", 0.0, 0.0, 0.0)
        yield _PERIOD, Kind.TF_STATIC, "/tf_static", mount
        for index in range(1, _SCANS + 1):
            self.progress = index / _SCANS
            time, yaw = index * _PERIOD, math.tau * self.progress
            pose = _LOOP_RADIUS * math.sin(yaw), _LOOP_RADIUS * (1 - math.cos(yaw)), yaw
            yield time, Kind.TF, "/tf", tf_message(time, "odom", "base_link", *pose)
            scan = _SENSOR.scan(room, rng, pose)
            yield time, Kind.SCAN, _TOPIC, scan_message(time, "laser", scan)
