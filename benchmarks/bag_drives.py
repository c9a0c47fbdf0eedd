"""Simulated drives as recordings, for the benchmark and the tests of the `circle-fit` command."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from rosbags.rosbag2 import Writer

from circle_fit_ros.messages.parts import set_time
from circle_fit_ros.offline.demo import scan_message, tf_message
from circle_fit_ros.offline.typestore import POINT_CLOUD, TYPES, constructor
from circle_fit_ros.simulation import Cloud, CloudSensor, Scene, Sensor

Place = tuple[float, float, float]  # x, y, yaw
Entry = tuple[int, str, Any]  # time of recording in nanoseconds, topic, message

START = 1_700_000_000 * 10**9
_FLOAT32 = 7  # in sensor_msgs/PointField


class Lidar(NamedTuple):
    sensor: Sensor | CloudSensor
    topic: str = "/scan"
    frame: str = "laser"
    mount: Place = (0.0, 0.0, 0.0)


def record(
    scene: Scene | Callable[[float], Scene],
    lidars: Sequence[Lidar],
    path: Iterable[Place],
    odometry: bool = True,
) -> Iterator[Entry]:
    """One scan of each lidar from each place of base_link. A scene may change with the seconds."""
    rng, period = np.random.default_rng(0), round(1e9 / lidars[0].sensor.rate)
    for lidar in lidars:
        mount = tf_message(START, "base_link", lidar.frame, *lidar.mount)
        if isinstance(lidar.sensor, CloudSensor):
            mount.transforms[0].transform.translation.z = lidar.sensor.height
        yield START, "/tf_static", mount
    for step, (x, y, yaw) in enumerate(path):
        time = START + step * period
        now = scene if isinstance(scene, Scene) else scene(step * period / 1e9)
        if odometry:
            yield time, "/tf", tf_message(time, "odom", "base_link", x, y, yaw)
        for sensor, topic, frame, (ahead, left, turn) in lidars:
            spot = complex(x, y) + complex(ahead, left) * complex(math.cos(yaw), math.sin(yaw))
            pose = spot.real, spot.imag, yaw + turn
            if isinstance(sensor, CloudSensor):
                yield time, topic, cloud_message(time, frame, sensor.cloud(now, rng, pose))
            else:
                yield time, topic, scan_message(time, frame, sensor.scan(now, rng, pose))


def straight(start: Place, end: Place, steps: int) -> list[Place]:
    return [(x, y, yaw) for x, y, yaw in np.linspace(start, end, steps).tolist()]


def cloud_message(stamp: int, frame: str, cloud: Cloud) -> Any:
    """A PointCloud2 of x, y, z and intensity."""
    field = constructor("sensor_msgs/msg/PointField")
    rows = np.column_stack([cloud.points, cloud.intensity]).astype("<f4")
    message = constructor(POINT_CLOUD)(
        height=1,
        width=len(rows),
        fields=[
            field(name=name, offset=4 * index, datatype=_FLOAT32, count=1)
            for index, name in enumerate(("x", "y", "z", "intensity"))
        ],
        point_step=rows[0].nbytes,
        row_step=rows.nbytes,
        data=rows.view(np.uint8).ravel(),
    )
    message.header.frame_id = frame
    set_time(message.header.stamp, stamp)
    return message


def write_bag(path: Path, entries: Iterable[Entry]) -> Path:
    """A sqlite3 bag."""
    connections = {}
    with Writer(path, version=9) as writer:
        for time, topic, message in entries:
            name = message.__msgtype__
            if topic not in connections:
                connections[topic] = writer.add_connection(topic, name, typestore=TYPES)
            writer.write(connections[topic], time, TYPES.serialize_cdr(message, name))
    return path
