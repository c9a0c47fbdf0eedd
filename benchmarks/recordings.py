"""The public recordings, which lie beside the project and not in it."""

from pathlib import Path
from typing import Any

import numpy as np
from rosbags.highlevel import AnyReader
from rosbags.typesys import Stores, get_typestore

from circle_fit_ros import Scan
from circle_fit_ros.pipeline import read_scan
from circle_fit_ros.simulation import Cylinder

RECORDINGS = Path(__file__).resolve().parents[2] / "shared" / "recordings"
# The truth of gazebo-pillars, in odom.
PILLARS = [Cylinder(x, y, 0.15) for x in (-1.1, 0, 1.1) for y in (-1.1, 0, 1.1)]


def read_messages(name: str, topic: str) -> list[Any]:
    """Every message on one topic of a recording."""
    typestore = get_typestore(Stores.ROS2_HUMBLE)
    with AnyReader([RECORDINGS / name], default_typestore=typestore) as reader:
        connections = reader.topics[topic].connections
        return [reader.deserialize(raw, c.msgtype) for c, _, raw in reader.messages(connections)]


def read_scans(name: str, topic: str = "/scan") -> list[Scan]:
    """Every scan on one topic of a recording."""
    if name == "beacons.npy":
        geometry = np.radians(-135), np.radians(0.25), 0.02, 30
        return [Scan(s[:, 0] / 1000, *geometry, s[:, 1]) for s in np.load(RECORDINGS / name)]
    return [read_scan(message) for message in read_messages(name, topic)]
