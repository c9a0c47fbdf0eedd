"""The node's result topics."""

import importlib
from typing import Any

from circle_fit_msgs.msg import CircleArray
from rclpy.node import Node
from visualization_msgs.msg import MarkerArray

from circle_fit_ros.messages import CircleBuilder, MarkerBuilder, RejectionBuilder
from circle_fit_ros.pipeline import Result

DEPTH = 50  # reliable, as RViz needs, and deep enough for the burst that one late transform frees


def message_class(name: str) -> Any:
    module, _, message = name.rpartition("/")
    return getattr(importlib.import_module(module.replace("/", ".")), message)


class Outputs:
    """Publishes results: the circles first, and pictures only for a subscriber."""

    def __init__(self, node: Node) -> None:
        self._circles = node.create_publisher(CircleArray, "circles", DEPTH)
        self._tracks = node.create_publisher(CircleArray, "circles/tracked", DEPTH)
        self._markers = node.create_publisher(MarkerArray, "circles/markers", DEPTH)
        self._rejected = node.create_publisher(MarkerArray, "circles/rejected", DEPTH)
        self._circle_builder = CircleBuilder(message_class)
        self._pictures: dict[Any, MarkerBuilder | RejectionBuilder] = {
            self._markers: MarkerBuilder(message_class),
            self._rejected: RejectionBuilder(message_class),
        }

    @property
    def wants_rejections(self) -> bool:
        return bool(self._rejected.get_subscription_count())

    def publish(self, result: Result) -> None:
        build = self._circle_builder.build
        self._circles.publish(build(result.stamp, result.frame, result.circles))
        if result.tracks is not None:
            self._tracks.publish(build(result.stamp, result.frame, result.tracks))
        for publisher, builder in self._pictures.items():
            if publisher.get_subscription_count():
                publisher.publish(builder.build(result))

    def clear_pictures(self) -> None:
        for publisher, builder in self._pictures.items():
            publisher.publish(builder.clear())
