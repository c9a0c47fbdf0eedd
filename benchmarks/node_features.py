"""What each input and feature costs the live node: `python -m benchmarks.node_features [WORD]`.

Run it under scripts/with-ros. Our node and one that answers with an empty message run at once, and
are sent the same messages in turn. The scans are those of benchmarks.node.
"""

import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import numpy as np
from rclpy.qos import QoSProfile, ReliabilityPolicy
from tf2_msgs.msg import TFMessage

from benchmarks.node import (
    EMPTY,
    LAP,
    OURS,
    ROOM,
    SCAN_PERIOD,
    Contestant,
    lap_of_scans,
    transform_at,
)
from benchmarks.node import scan_at as hokuyo_at
from benchmarks.timing import print_table
from circle_fit_ros.messages.parts import set_header
from circle_fit_ros.messages.publications import TOPICS
from circle_fit_ros.ros.outputs import message_class
from circle_fit_ros.ros.simulated_lidar import link, point_cloud
from circle_fit_ros.simulation import CLOUD_SENSORS
from scripts.live import Network

WARM_UP, SECONDS = 2.5, 4.0
MOVING = {"target_frame": "odom", "track": True}


@dataclass
class Case:
    """Every `period` nanoseconds, each topic gets `burst` messages with different frame ids."""

    name: str
    parameters: dict[str, Any] = field(default_factory=dict)
    watched: tuple[str, ...] = ()
    topics: tuple[str, ...] = ("scan",)
    period: int = SCAN_PERIOD
    burst: int = 1
    cloud: str = ""
    posts: int = 0


def cases() -> Iterator[Case]:
    tracked, pose, slow = ("circles/tracked",), ("pose", "circles/matched"), 4 * SCAN_PERIOD
    yield Case("One lidar")
    yield Case("With `circles/poses`", watched=("circles/poses",))
    yield Case("With markers", watched=("circles/markers",))
    yield Case("With rejected segments", watched=("circles/rejected",))
    yield Case("With a target frame and tracks", MOVING, tracked)
    two = ("scan", "rear")
    yield Case("Two lidars, with tracks", MOVING | {"scan_topics": two}, tracked, topics=two)
    for burst in (48, 128):
        yield Case(f"Bursts of {burst} frame ids", period=2 * slow, burst=burst)
    for posts in (10, 10_000):
        yield Case(f"A pose from {posts:,} posts", {"publish_tf": True}, pose, posts=posts)
    dock = [each for post in ROOM.cylinders[:2] for each in (post.x + 10, post.y)]
    yield Case("Looking for a dock", {"dock_posts": dock}, ("detected_dock_pose",))
    for cloud, name in ("vlp16", "16 rings"), ("os128", "128 rings"), ("livox", "a Livox"):
        yield Case(f"Clouds of {name}", {"cloud_topics": ["cloud"]}, (), ("cloud",), slow, 1, cloud)


def write_map(network: Network, posts: int) -> str:
    """The room's posts, and the rest far from it."""
    near = [(post.x, post.y) for post in ROOM.cylinders]
    far = np.random.default_rng(0).uniform(20, 400, (posts - len(near), 2))
    path = network.folder / "map.csv"
    np.savetxt(path, np.vstack([near, far]), delimiter=",", header="x,y", comments="")
    return str(path)


def run(case: Case, lap: list[Any]) -> list[str]:
    if case.cloud:
        points = CLOUD_SENSORS[case.cloud].cloud(ROOM, np.random.default_rng(0)).points
        lap = [point_cloud(points, 0)]
    with Network() as network:
        parameters = dict(case.parameters)
        if case.posts:
            parameters["landmark_map"] = write_map(network, case.posts)
        # Reliable, as most drivers are. The nodes choose how they listen.
        qos = QoSProfile(depth=2 * case.burst + 3, reliability=ReliabilityPolicy.RELIABLE)
        inputs = [(type(lap[0]), topic, qos) for topic in case.topics]
        pair = [
            Contestant(network, OURS, inputs, **parameters),
            Contestant(network, (*EMPTY[:-1], *case.topics), inputs),
        ]
        for topic in case.watched:
            kind, name = message_class(TOPICS[topic]), f"{pair[0].namespace}/{topic}"
            network.node.create_subscription(kind, name, id, 10, raw=True)
        transforms = network.publisher(TFMessage, "/tf")
        for contestant in pair:
            network.connect(f"{contestant.namespace}/circle_fit")

        start, cpu, sent = time.monotonic(), [0.0, 0.0], 0
        for step in count():
            stamp, elapsed = LAP + step * case.period, 1e-9 * step * case.period
            if elapsed >= WARM_UP + SECONDS:
                break
            if elapsed >= WARM_UP and not any(cpu):
                cpu, sent = [contestant.program.cpu_seconds() for contestant in pair], 0
                for contestant in pair:
                    contestant.delays.clear()
            odometry = transform_at(stamp + case.period)
            odometry.transforms.append(link(stamp + case.period, "laser", "rear", 0.0, 0.0, 0.0))
            transforms.publish(odometry)
            for half, contestant in enumerate(pair, 1):
                sent += send(contestant, case, hokuyo_at(lap, stamp), stamp) * (half == 1)
                network.spin(start + elapsed + half * 0.5e-9 * case.period - time.monotonic())
        network.spin(0.3)
        used = [
            1e3 * (each.program.cpu_seconds() - before) / max(len(each.delays), 1)
            for each, before in zip(pair, cpu, strict=True)
        ]
    delays = [f"{1e3 * np.median(each.delays):.2f}" if each.delays else "-" for each in pair]
    answered = f"{min(len(pair[0].delays) / sent, 1):.0%}"
    return [
        case.name,
        answered,
        *delays,
        *(f"{each:.2f}" for each in used),
        f"{used[0] / used[1]:.1f}",
    ]


def send(contestant: Contestant, case: Case, message: Any, stamp: int) -> int:
    """One period's messages, each with a stamp of its own. Returns how many."""
    for index, topic in enumerate(case.topics):
        for layer in range(case.burst):
            frame = f"layer_{layer}" if layer else topic.replace("scan", "laser")
            set_header(message.header, stamp + index + layer, frame)
            contestant.send(message, index)
    return len(case.topics) * case.burst


def main() -> None:
    lap, word = lap_of_scans(), "".join(sys.argv[1:])
    print_table(
        [
            "Live node",
            "Answered",
            "Delay (ms)",
            "Empty node's",
            "CPU (ms)",
            "Empty node's",
            "Ratio",
        ],
        [run(case, lap) for case in cases() if word in case.name],
    )


if __name__ == "__main__":
    main()
