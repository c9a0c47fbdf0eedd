"""The public recordings, which lie beside the project and not in it."""

from pathlib import Path
from typing import Any

import numpy as np
from rosbags.highlevel import AnyReader
from rosbags.typesys import Stores, get_typestore

from circle_fit_ros import Scan

RECORDINGS = Path(__file__).resolve().parents[2] / "shared" / "recordings"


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
    return [
        Scan(m.ranges, m.angle_min, m.angle_increment, m.range_min, m.range_max, m.intensities)
        for m in read_messages(name, topic)
    ]
