"""The pipeline's entrance: ROS messages, from rclpy or rosbags, become plain data here."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from circle_fit_ros.clouds.cloud import Cloud, read_cloud
from circle_fit_ros.detection.scan import Scan
from circle_fit_ros.frames.clock import stamp_of
from circle_fit_ros.geometry.pose import Pose

SensorKey = tuple[str, str]
"""A topic and a frame id."""


@dataclass(slots=True)
class StampedScan:
    """A scan, and when and where it was taken.

    `stamp` is in nanoseconds. `time_increment` and `scan_time` are LaserScan's: the seconds
    between two beams and between two scans, or 0 if unknown.
    """

    stamp: int
    frame: str
    scan: Scan
    time_increment: float = 0.0
    scan_time: float = 0.0


@dataclass(slots=True)
class StampedCloud:
    """A 3D cloud, which becomes a StampedScan once it is known which way is up."""

    stamp: int
    frame: str
    cloud: Cloud


class Arrival:
    """The `number`th scan or cloud, which came at `now`. `message` is only handed back."""

    __slots__ = ("content", "key", "message", "now", "number", "reading", "stamp")

    def __init__(self, message: Any, topic: str, now: float, number: int) -> None:
        """Raises ScanError if the message is malformed."""
        self.message, self.now, self.number = message, now, number
        self.reading = reading = read_message(message)
        self.stamp = reading.stamp
        self.key: SensorKey = topic, reading.frame
        self.content: NDArray[np.float32] = (
            reading.scan.ranges if isinstance(reading, StampedScan) else reading.cloud.sample
        )


def read_scan(message: Any) -> Scan:
    """The Scan of a LaserScan."""
    return Scan(
        message.ranges,
        message.angle_min,
        message.angle_increment,
        message.range_min,
        message.range_max,
        message.intensities,
    )


def read_message(message: Any) -> StampedScan | StampedCloud:
    """Reads a LaserScan or a PointCloud2. Raises ScanError if it is malformed."""
    if isinstance(message, StampedScan):
        return message
    stamp, frame = stamp_of(message.header), message.header.frame_id
    if hasattr(message, "ranges"):
        timing = message.time_increment, message.scan_time
        return StampedScan(stamp, frame, read_scan(message), *timing)
    cloud = read_cloud(message)
    if cloud.is_one_layer():
        points = cloud.points[:2].T
        return StampedScan(stamp, frame, Scan.from_points(points, cloud.intensity))
    return StampedCloud(stamp, frame, cloud)


def read_transforms(message: Any) -> Iterator[tuple[str, str, int, Pose]]:
    """The parent, child, stamp and pose of each sound transform in a TFMessage."""
    for stamped in message.transforms:
        header, transform = stamped.header, stamped.transform
        shift, turn = transform.translation, transform.rotation
        try:
            pose = Pose(shift.x, shift.y, shift.z, turn.x, turn.y, turn.z, turn.w)
        except ValueError:
            continue  # as in tf2; a scan that needs this link is reported
        yield header.frame_id, stamped.child_frame_id, stamp_of(header), pose
