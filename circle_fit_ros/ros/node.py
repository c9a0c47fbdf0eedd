"""The circle_fit node: scans and clouds in; circles, tracks, poses, markers and diagnostics out."""

import math
import time
import traceback
from collections.abc import Callable
from functools import partial
from typing import Any

from geometry_msgs.msg import PoseWithCovarianceStamped
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.qos import QoSProfile
from rclpy.subscription import Subscription

from circle_fit_ros.config import Config
from circle_fit_ros.frames.buffer import frame_name
from circle_fit_ros.messages.poses import PLANAR_ENTRIES
from circle_fit_ros.pipeline import Pipeline, Result, Skip
from circle_fit_ros.ros import parameters
from circle_fit_ros.ros.diagnostics import Diagnostics
from circle_fit_ros.ros.inputs import Inputs, subscribe
from circle_fit_ros.ros.outputs import Outputs
from circle_fit_ros.ros.process import run
from circle_fit_ros.ros.spinner import Spinner, drain
from circle_fit_ros.ros.transforms import subscribe_to_transforms

TICK = 1.0  # s
LONGEST_UNDRAWN = 0.1  # s that the pictures may wait for a burst of scans to end


class CircleFitNode(Node):  # type: ignore[misc]
    """Feeds a Pipeline and publishes what it returns."""

    def __init__(self) -> None:
        super().__init__("circle_fit")
        config = parameters.declare(self, self._reconfigure)
        self._pipeline = Pipeline(config, keeps_inventory=False)
        self._inputs, self._outputs = Inputs(self), Outputs(self)
        self._diagnostics = Diagnostics(self, self._pipeline, self._inputs)
        self._transforms: list[Subscription] = []
        self._initial_pose: list[Subscription] = []
        self._shown_map: object = (None, config.map_frame)
        self._drawn = 0.0
        # Steady time that reads as the date, so that the pipeline can tell whose clock is wrong.
        self._epoch = time.time() - time.monotonic()
        self._connect(config)
        # Steady, since under use_sim_time the node's own clock may never move.
        self.create_timer(TICK, self._on_tick, clock=Clock(clock_type=ClockType.STEADY_TIME))
        self._read_clock()
        topics = ", ".join(feed.topic for feed in self._inputs.feeds) or "nothing"
        self.get_logger().info(f"listening on {topics}, with {parameters.summary(config)}")

    def step(self, spinner: Spinner) -> None:
        """Take in all that has come, waiting for it if need be, and process one scan."""
        awaited = [feed.subscription for feed in self._inputs.feeds] + self._initial_pose
        # /tf can come a thousand times a second, so it wakes the node only for a waiting scan.
        if self._pipeline.waiting:
            awaited += self._transforms
        spinner.spin_once(awaited, wait=not self._inputs.pending)
        if feed := self._inputs.next_feed():
            self._diagnostics.began()
            self._take_transforms()
            self._pipeline.explain = self._outputs.is_watched("circles/rejected")
            self._process(partial(self._pipeline.push, feed.take(), topic=feed.topic))
        elif self._pipeline.waiting:
            self._process(self._pipeline.poll)

    def _reconfigure(self, config: Config) -> None:
        """Apply new parameters, or raise ValueError and keep the old."""
        before = self._pipeline.config
        self._pipeline.configure(config)
        try:
            self._connect(config)
        except (ValueError, RuntimeError) as error:  # a topic's name, or its qos_overrides
            self._pipeline.configure(before)
            self._connect(before)
            raise ValueError(str(error)) from None
        if any(getattr(config, n) != getattr(before, n) for n in ("enabled", "track")):
            self._outputs.erase()

    def _connect(self, config: Config) -> None:
        """Have no more topics than the parameters call for."""
        self._outputs.advertise(config)
        self._inputs.configure(config)

        if not config.enabled or not (
            config.target_frame or config.landmark_map or config.dock_posts
        ):
            self._unsubscribe(self._transforms)
        elif not self._transforms:
            self._transforms = subscribe_to_transforms(self, self._on_transforms)

        if not (config.enabled and config.landmark_map):
            self._unsubscribe(self._initial_pose)
        elif not self._initial_pose:
            kind, qos = PoseWithCovarianceStamped, QoSProfile(depth=1)
            self._initial_pose = [subscribe(self, kind, "initialpose", self._on_initial_pose, qos)]

        shown = self._pipeline.landmarks, config.map_frame
        if shown != self._shown_map and self._outputs.has("circles/map"):
            self._shown_map = shown
            self._outputs.show_map(*shown)

    def _unsubscribe(self, subscriptions: list[Subscription]) -> None:
        while subscriptions:
            self.destroy_subscription(subscriptions.pop())

    def _on_transforms(self, static: bool, message: Any) -> None:
        self._pipeline.add_transforms(message, static)

    def _on_initial_pose(self, message: PoseWithCovarianceStamped) -> None:
        try:
            x, y, yaw, covariance = read_pose(message, self._pipeline.config.map_frame)
            self._pipeline.set_pose(x, y, yaw, covariance)
        except ValueError as error:
            self.get_logger().warning(f"ignoring an initial pose: {error}")
        else:
            self.get_logger().info(f"initial pose: x={x:.2f}, y={y:.2f}, yaw={yaw:.2f}")

    def _on_tick(self) -> None:
        self._take_transforms()
        self._read_clock()
        for feed in self._inputs.feeds:
            feed.adapt()
        self._diagnostics.report()

    def _read_clock(self) -> None:
        """Under use_sim_time rclpy subscribes to /clock, which only the diagnostics need."""
        self._outputs.lasting = self.get_parameter("use_sim_time").value
        for subscription in self.subscriptions:
            if subscription.topic == "/clock":
                drain(subscription)

    def _take_transforms(self) -> None:
        for subscription in self._transforms:
            drain(subscription)

    def _process(self, step: Callable[[float], list[Result | Skip]]) -> None:
        """Run a step of the pipeline, giving it the time, and publish what it finishes."""
        start = time.monotonic()
        try:
            for outcome in step(start + self._epoch):
                if isinstance(outcome, Skip):
                    self._diagnostics.skipped(outcome)
                else:
                    self._outputs.add(outcome, self._pipeline.config)
                    self._diagnostics.finished(outcome)
            if not self._inputs.pending or start - self._drawn > LONGEST_UNDRAWN:
                self._drawn = start
                self._outputs.draw()
        except Exception:  # a fault of ours on one scan must not stop the robot's perception
            self._pipeline.statistics.skipped["internal error"] += 1
            self._diagnostics.skipped(Skip(0, "internal error", traceback.format_exc()))
        self._diagnostics.worked(time.monotonic() - start)


def read_pose(message: Any, map_frame: str) -> tuple[float, float, float, list[float] | None]:
    """x, y, yaw and their covariance, which is None if it was left empty."""
    frame, pose = frame_name(message.header.frame_id), message.pose.pose
    if frame not in ("", frame_name(map_frame)):
        raise ValueError(f"it is in {frame!r}. Set RViz's fixed frame to {map_frame!r}")
    q = pose.orientation
    yaw = math.atan2(2 * (q.w * q.z + q.x * q.y), q.w**2 + q.x**2 - q.y**2 - q.z**2)
    covariance = message.pose.covariance[PLANAR_ENTRIES].tolist()
    if not math.isfinite(pose.position.x + pose.position.y + yaw + sum(covariance)):
        raise ValueError("it holds NaN or infinity")
    return pose.position.x, pose.position.y, yaw, covariance if any(covariance) else None


def main() -> None:
    run(CircleFitNode, CircleFitNode.step)
