"""What the builders share."""

import math
from collections.abc import Callable
from typing import Any

# From a type name, such as "geometry_msgs/msg/Point", to a constructor that takes keyword
# arguments and gives each field left out a default of its own.
Lookup = Callable[[str], Callable[..., Any]]


def set_time(time: Any, nanoseconds: int) -> None:
    time.sec, time.nanosec = divmod(nanoseconds, 1_000_000_000)


def set_header(header: Any, stamp: int, frame: str) -> None:
    set_time(header.stamp, stamp)
    header.frame_id = frame


def set_yaw(orientation: Any, yaw: float) -> None:
    orientation.z, orientation.w = math.sin(yaw / 2), math.cos(yaw / 2)
