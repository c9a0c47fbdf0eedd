"""ROS's message types, from rosbags."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
from rosbags.interfaces import Nodetype
from rosbags.interfaces.typing import FieldDesc
from rosbags.typesys import Stores, get_typestore

# The inputs are the same in every release, and Marker from Humble onward.
TYPES = get_typestore(Stores.ROS2_JAZZY)
LASER_SCAN = "sensor_msgs/msg/LaserScan"
POINT_CLOUD = "sensor_msgs/msg/PointCloud2"
TF_MESSAGE = "tf2_msgs/msg/TFMessage"


@cache
def constructor(name: str) -> Callable[..., Any]:
    """Makes messages as rclpy's classes do: a field that is left out is zero or empty."""
    blanks = {field: _blank(kind) for field, kind in TYPES.fielddefs[name][1]}

    def construct(**given: Any) -> Any:
        rest = {field: blank() for field, blank in blanks.items() if field not in given}
        return TYPES.types[name](**given, **rest)

    return construct


def _blank(kind: FieldDesc) -> Callable[[], Any]:
    if kind[0] == Nodetype.NAME:
        return constructor(kind[1])
    if kind[0] == Nodetype.BASE:
        return str if kind[1][0] == "string" else np.dtype(kind[1][0]).type(0).item
    element, length = kind[1]
    return partial(np.zeros, length, element[1][0]) if element[0] == Nodetype.BASE else list
