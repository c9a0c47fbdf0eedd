"""The pipeline's entrance: ROS messages, from rclpy or rosbags, become plain data here."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from circle_fit_ros.detection.scan import Scan
from circle_fit_ros.frames.clock import stamp_of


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


def read_message(message: Any) -> StampedScan:
    """Raises ScanError if the message is malformed."""
    if isinstance(message, StampedScan):
        return message
    stamp, frame = stamp_of(message.header), message.header.frame_id
    return StampedScan(stamp, frame, read_scan(message), message.time_increment, message.scan_time)
