"""The node's result topics."""

import importlib
from typing import Any

import circle_fit_msgs.msg  # noqa: F401  (fails at once, with advice, if it is not built)
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile

from circle_fit_ros.config import Config
from circle_fit_ros.messages.publications import TOPICS, Publications

# All are reliable, as RViz and Nav2 need. Data queues hold a burst of 128 frame ids twice over.
DATA = QoSProfile(depth=256)
QOS = {
    "circles/markers": QoSProfile(depth=10),
    "circles/rejected": QoSProfile(depth=10),
    "circles/map": QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL),
}


def message_class(name: str) -> Any:
    module, _, message = name.rpartition("/")
    return getattr(importlib.import_module(module.replace("/", ".")), message)


class Outputs(Publications):
    """Publishes results. The topics of a pose or a dock exist only once one is asked for."""

    def __init__(self, node: Node) -> None:
        super().__init__(message_class, self._send, self.is_watched)
        self._node = node
        self._publishers: dict[str, Any] = {}

    def advertise(self, config: Config) -> None:
        topics = ["circles", "circles/tracked", "circles/poses"]
        topics += ["circles/markers", "circles/rejected"]
        if config.landmark_map:
            topics += ["pose", "circles/matched", "circles/map"] + ["/tf"] * config.publish_tf
        if config.dock_posts:
            topics.append("detected_dock_pose")
        for topic in topics:
            if topic not in self._publishers:
                kind, qos = message_class(TOPICS[topic]), QOS.get(topic, DATA)
                self._publishers[topic] = self._node.create_publisher(kind, topic, qos)

    def has(self, topic: str) -> bool:
        return topic in self._publishers

    def is_watched(self, topic: str) -> bool:
        return bool(self._publishers[topic].get_subscription_count())

    def _send(self, topic: str, message: Any) -> None:
        self._publishers[topic].publish(message)
