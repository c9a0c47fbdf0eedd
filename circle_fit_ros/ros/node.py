"""The circle_fit node: LaserScan in; circles, tracks, markers and diagnostics out."""

import time
import traceback
from collections.abc import Callable
from functools import partial
from typing import Any

from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.subscription import Subscription
from sensor_msgs.msg import LaserScan

from circle_fit_ros.config import Config
from circle_fit_ros.pipeline import Pipeline, Result, Skip
from circle_fit_ros.ros import parameters
from circle_fit_ros.ros.diagnostics import Diagnostics
from circle_fit_ros.ros.outputs import Outputs
from circle_fit_ros.ros.process import run
from circle_fit_ros.ros.spinner import drain

# Best effort hears reliable drivers too. The queue holds a sweep sent as a burst of sectors, and
# bounds the latency under overload, since the oldest scan gives way.
SCAN_QOS = QoSProfile(depth=20, reliability=ReliabilityPolicy.BEST_EFFORT)
TF_QOS = QoSProfile(depth=400)  # all that a busy robot sends between two scans
STATIC_TF_QOS = QoSProfile(depth=400, durability=DurabilityPolicy.TRANSIENT_LOCAL)
TICK = 1.0  # s


class CircleFitNode(Node):  # type: ignore[misc]
    """Feeds a Pipeline and publishes what it returns."""

    def __init__(self) -> None:
        super().__init__("circle_fit")
        self._pipeline = Pipeline(parameters.declare(self, self._configure))
        self._outputs = Outputs(self)
        topic = self.resolve_topic_name("scan")
        self._diagnostics = Diagnostics(self, self._pipeline, topic)
        self._scans: list[Subscription] = []
        self._transforms: list[Subscription] = []
        self._subscribe(self._pipeline.config)
        # Steady, since under use_sim_time the node's own clock may never move.
        self.create_timer(TICK, self._on_tick, clock=Clock(clock_type=ClockType.STEADY_TIME))
        self.get_logger().info(
            f"listening on {topic}, with {parameters.summary(self._pipeline.config)}"
        )

    def awaited(self) -> list[Subscription]:
        """/tf can come a thousand times a second, so it wakes the node only for a waiting scan."""
        return self._scans + self._transforms if self._pipeline.waiting else self._scans

    def _configure(self, config: Config) -> None:
        before = self._pipeline.config
        if any(getattr(config, n) != getattr(before, n) for n in ("enabled", "track")):
            self._outputs.clear_pictures()
        self._pipeline.configure(config)
        self._subscribe(config)

    def _subscribe(self, config: Config) -> None:
        """Listen to no more than the parameters call for."""
        if not config.enabled:
            self._unsubscribe(self._scans)
        elif not self._scans:
            self._scans = [self.create_subscription(LaserScan, "scan", self._on_scan, SCAN_QOS)]

        if not (config.enabled and config.target_frame):
            self._unsubscribe(self._transforms)
        elif not self._transforms:
            from tf2_msgs.msg import TFMessage  # here, to keep it out of the default start-up

            for topic, qos, static in (("/tf_static", STATIC_TF_QOS, True), ("/tf", TF_QOS, False)):
                callback = partial(self._on_transforms, static)
                self._transforms.append(self.create_subscription(TFMessage, topic, callback, qos))

    def _unsubscribe(self, subscriptions: list[Subscription]) -> None:
        while subscriptions:
            self.destroy_subscription(subscriptions.pop())

    def _on_scan(self, message: LaserScan) -> None:
        self._take_transforms()
        self._diagnostics.heard()
        self._pipeline.explain = self._outputs.wants_rejections
        self._process(partial(self._pipeline.push, message))

    def _on_transforms(self, static: bool, message: Any) -> None:
        self._pipeline.add_transforms(message, static)
        self._poll()

    def _on_tick(self) -> None:
        self._take_transforms()
        self._poll()
        # Under use_sim_time rclpy subscribes to /clock, which only the report's stamp needs.
        for subscription in self.subscriptions:
            if subscription.topic == "/clock":
                drain(subscription)
        self._diagnostics.report()

    def _take_transforms(self) -> None:
        for subscription in self._transforms:
            drain(subscription)

    def _poll(self) -> None:
        if self._pipeline.waiting:
            self._process(self._pipeline.poll)

    def _process(self, step: Callable[[float], list[Result | Skip]]) -> None:
        """Run a step of the pipeline, giving it the time, and publish what it finishes."""
        start = time.monotonic()
        try:
            for outcome in step(start):
                if isinstance(outcome, Skip):
                    self._diagnostics.skipped(outcome)
                else:
                    self._outputs.publish(outcome)
        except Exception:  # a fault of ours on one scan must not stop the robot's perception
            self._pipeline.statistics.skipped["internal error"] += 1
            self._diagnostics.skipped(Skip(0, "internal error", traceback.format_exc()))
        self._diagnostics.worked(time.monotonic() - start)


def main() -> None:
    run(CircleFitNode, CircleFitNode.awaited)
