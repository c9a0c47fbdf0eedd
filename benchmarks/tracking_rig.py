"""Feeds a pipeline with ROS messages, simulated or recorded, for the benchmark and the tests."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
from rosbags.highlevel import AnyReader
from rosbags.typesys import Stores, get_typestore

from benchmarks.recordings import RECORDINGS
from circle_fit_ros import Config, Scan
from circle_fit_ros.pipeline import Pipeline, Result, Skip
from circle_fit_ros.simulation import Scene, Sensor

STORE = get_typestore(Stores.ROS2_HUMBLE)
IN_ODOM = Config(target_frame="odom", track=True)
START = 1000.0  # the stamp at which a simulation begins
TF_PERIOD = 0.02

Event = tuple[float, str, Any]
"""Arrival time, topic and message."""
Path = Callable[[Any], tuple[Any, Any, Any]]
"""Seconds since the start, one or many, to (x, y, yaw)."""


def _make(name: str, *fields: Any) -> Any:
    package, kind = name.split("/")
    return STORE.types[f"{package}/msg/{kind}"](*fields)


def _header(frame: str, seconds: float) -> Any:
    stamp = _make("builtin_interfaces/Time", *divmod(round(seconds * 1e9), 10**9))
    return _make("std_msgs/Header", stamp, frame)


def scan_message(scan: Scan, stamp: float, frame: str = "laser", duration: float = 0.0) -> Any:
    """A LaserScan whose beams took `duration` seconds."""
    steps = max(len(scan.ranges) - 1, 1)
    angles = scan.angle_min, scan.angle_min + steps * scan.angle_increment, scan.angle_increment
    intensities = np.asarray(() if scan.intensities is None else scan.intensities, np.float32)
    rest = duration / steps, duration, scan.range_min, scan.range_max, scan.ranges, intensities
    return _make("sensor_msgs/LaserScan", _header(frame, stamp), *angles, *rest)


def tf_message(
    parent: str,
    child: str,
    stamp: float,
    shift: tuple[float, float, float] = (0, 0, 0),
    turn: tuple[float, float, float, float] = (0, 0, 0, 1),
) -> Any:
    """A TFMessage with one transform; `turn` is the quaternion (x, y, z, w)."""
    parts = _make("geometry_msgs/Vector3", *shift), _make("geometry_msgs/Quaternion", *turn)
    transform = _make("geometry_msgs/Transform", *parts)
    stamped = _make("geometry_msgs/TransformStamped", _header(parent, stamp), child, transform)
    return _make("tf2_msgs/TFMessage", [stamped])


def simulate(
    sensor: Sensor,
    scene: Callable[[float], Scene],
    seconds: float,
    path: Path = lambda _: (0, 0, 0),
    sweep: tuple[float, float] = (0, 0),
    seed: int = 0,
    odometry: Path | None = None,
) -> list[Event]:
    """The scans of `laser` on a path through `odom`, and its transforms.

    `sweep` holds the times of the first and last beam, in scan periods from the stamp.
    `odometry` is the path that the transforms claim, if it is not the true one.
    """
    rng, period = np.random.default_rng(seed), 1 / sensor.rate
    events: list[Event] = []
    for time in np.arange(-2 * period, seconds + 2 * period, TF_PERIOD).tolist():
        x, y, yaw = (odometry or path)(time)
        turn = 0, 0, math.sin(yaw / 2), math.cos(yaw / 2)
        events.append((time, "/tf", tf_message("odom", "laser", START + time, (x, y, 0), turn)))
    offsets = np.linspace(*sweep, sensor.beams) * period
    for time in np.arange(0, seconds, period).tolist():
        scan = sensor.scan(scene(time), rng, path(time + offsets))
        message = scan_message(scan, START + time, duration=float(np.ptp(offsets)))
        events.append((time + max(sweep) * period, "/scan", message))
    return sorted(events, key=lambda event: event[0])


def recorded(name: str, topic: str = "/scan") -> Iterator[Event]:
    """The scans and transforms of a recording."""
    with AnyReader([RECORDINGS / name], default_typestore=STORE) as reader:
        wanted = [each for each in reader.connections if each.topic in (topic, "/tf", "/tf_static")]
        for connection, time, raw in reader.messages(wanted):
            yield time / 1e9, connection.topic, reader.deserialize(raw, connection.msgtype)


def play(pipeline: Pipeline, events: Iterable[Event]) -> list[Result]:
    """The results of the events. The skipped scans are in the pipeline's statistics."""
    finished: list[Result | Skip] = []
    for now, topic, message in events:
        if topic.startswith("/tf"):
            pipeline.add_transforms(message, static=topic == "/tf_static")
            finished += pipeline.poll(now)
        else:
            finished += pipeline.push(message, now)
    return [each for each in finished + pipeline.flush() if isinstance(each, Result)]
