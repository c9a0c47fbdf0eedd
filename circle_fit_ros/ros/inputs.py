"""The node's subscriptions to lidars, and the queue of each."""

import math
from collections import Counter, deque
from collections.abc import Callable
from copy import copy
from typing import Any, NamedTuple

from rclpy.node import Node
from rclpy.qos import HistoryPolicy, QoSPolicyKind, QoSProfile, ReliabilityPolicy
from rclpy.qos_overriding_options import QoSOverridingOptions
from rclpy.subscription import Subscription, SubscriptionEventCallbacks
from sensor_msgs.msg import LaserScan, PointCloud2

from circle_fit_ros.config import Config
from circle_fit_ros.ros.spinner import drain

OVERRIDABLE = [
    QoSPolicyKind.HISTORY,
    QoSPolicyKind.DEPTH,
    QoSPolicyKind.RELIABILITY,
    QoSPolicyKind.DURABILITY,
]
RELIABLE, BEST_EFFORT = ReliabilityPolicy.RELIABLE, ReliabilityPolicy.BEST_EFFORT
QUEUE_FULL, LOST_IN_TRANSIT = "input queue", "middleware"  # the limits, as diagnostics name them


class Kind(NamedTuple):
    """A type of input. The middleware holds `depth` messages, and the node `backlog` of them."""

    message_type: Any
    depth: int
    backlog: int


# The depth takes three bursts of 128 frame ids; the backlog, a sweep that is sent as sectors.
SCANS = Kind(LaserScan, depth=400, backlog=20)
CLOUDS = Kind(PointCloud2, depth=10, backlog=5)


def subscribe(
    node: Node,
    message_type: Any,
    topic: str,
    callback: Callable[[Any], None],
    qos: QoSProfile,
    entity_id: str | None = None,
    **events: Any,
) -> Subscription:
    """A subscription whose QoS the `qos_overrides` parameters may change."""
    return node.create_subscription(
        *(message_type, topic, callback, copy(qos)),
        qos_overriding_options=QoSOverridingOptions(OVERRIDABLE, entity_id=entity_id),
        event_callbacks=SubscriptionEventCallbacks(**events),
    )


class Feed:
    """One topic. It queues its messages itself, since the middleware's queue drops them unseen."""

    def __init__(self, node: Node, name: str, kind: Kind) -> None:
        self.topic: str = node.resolve_topic_name(name)
        self.name, self.kind = name, kind
        self.heard = 0
        self.dropped: Counter[str] = Counter()
        self.queue: deque[Any] = deque()
        self._node = node
        self._heard_before = 0
        qos = QoSProfile(depth=kind.depth, reliability=BEST_EFFORT)  # hears reliable drivers too
        self.subscription = subscribe(
            node, kind.message_type, name, self._hear, qos, message_lost=self._count_lost
        )
        chosen = self.subscription.qos_profile
        self._backlog: float = kind.backlog if chosen.depth == kind.depth else chosen.depth
        if chosen.history == HistoryPolicy.KEEP_ALL:
            self._backlog = math.inf

    def adapt(self) -> None:
        """Call now and then. Turns reliable where best effort loses messages and drivers allow it.

        A large cloud goes in pieces, and best effort loses it with any one of them. A change may
        lose a message too, so a topic that is doing well stays as it is.
        """
        node, qos = self._node, copy(self.subscription.qos_profile)
        idle, self._heard_before = self.heard == self._heard_before, self.heard
        at_risk = self.dropped[LOST_IN_TRANSIT] or (idle and self.kind is CLOUDS)
        stated = f"qos_overrides.{self.topic}.subscription.reliability" in node._parameter_overrides
        if stated or not (at_risk or qos.reliability == RELIABLE):
            return
        publishers = node.get_publishers_info_by_topic(self.topic)
        offered = {publisher.qos_profile.reliability for publisher in publishers}
        wanted = RELIABLE if offered == {RELIABLE} else BEST_EFFORT
        if wanted != qos.reliability:
            qos.reliability = wanted
            drain(self.subscription)
            node.destroy_subscription(self.subscription)
            events = SubscriptionEventCallbacks(message_lost=self._count_lost)
            self.subscription = node.create_subscription(
                self.kind.message_type, self.name, self._hear, qos, event_callbacks=events
            )

    def take(self) -> Any:
        """The oldest message, once those past the backlog have given way to bound the delay."""
        if len(self.queue) > self._backlog:
            frames = len({message.header.frame_id for message in self.queue})
            # A scanner's layers come in a burst. There is room for three of those.
            for _ in range(len(self.queue) - int(self._backlog) - 3 * (frames - 1)):
                self.queue.popleft()
                self.dropped[QUEUE_FULL] += 1
        return self.queue.popleft()

    def _hear(self, message: Any) -> None:
        self.heard += 1
        self.queue.append(message)

    def _count_lost(self, event: Any) -> None:
        self.dropped[LOST_IN_TRANSIT] += event.total_count_change


class Inputs:
    """A Feed for each topic that the parameters name. They take turns."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self.feeds: list[Feed] = []
        self._turns: deque[Feed] = deque()

    @property
    def pending(self) -> bool:
        return any(feed.queue for feed in self.feeds)

    def configure(self, config: Config) -> None:
        named = [(name, SCANS) for name in config.scan_topics]
        named += [(name, CLOUDS) for name in config.cloud_topics]
        wanted = {self._resolve(name): (name, kind) for name, kind in named if config.enabled}
        for feed in list(self.feeds):
            if wanted.get(feed.topic) == (feed.name, feed.kind):
                del wanted[feed.topic]
            else:
                self.feeds.remove(feed)
                self._node.destroy_subscription(feed.subscription)
        for name, kind in wanted.values():
            self.feeds.append(Feed(self._node, name, kind))
        self._turns = deque(self.feeds)

    def _resolve(self, name: str) -> str:
        try:
            return str(self._node.resolve_topic_name(name))
        except RuntimeError as error:
            raise ValueError(f"{name!r} is not a topic's name: {error}") from None

    def next_feed(self) -> Feed | None:
        """The feed whose turn it is, among those with a message."""
        for _ in self.feeds:
            self._turns.rotate()
            if self._turns[0].queue:
                return self._turns[0]
        return None
