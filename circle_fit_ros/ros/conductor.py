"""Starts a paused `ros2 bag play` once the node and RViz are there to hear it."""

import math
import signal
import sys
import time
from collections.abc import Callable
from typing import Any

import rclpy
from circle_fit_msgs.msg import CircleArray
from diagnostic_msgs.msg import DiagnosticArray
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from rclpy.signals import SignalHandlerOptions
from rosbag2_interfaces.srv import Pause, Resume
from sensor_msgs.msg import LaserScan

from circle_fit_ros.ros.log import FIRST_RESULT, PAUSED
from circle_fit_ros.ros.process import STOP_SIGNALS

SETTLE = 0.5  # s for the rest of two nodes' topics to connect, once the first have
RESULT_PATIENCE = 10.0  # s of playing with no result, after which RViz is not waited for
NODE_PATIENCE = RVIZ_PATIENCE = 30.0  # s to start, on a slow machine


class Conductor(Node):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("replay_conductor")
        self._results: list[Any] = []
        self.create_subscription(CircleArray, "circles", self._results.append, 1)
        self._scans: list[Any] = []
        self.create_subscription(LaserScan, "scan", self._scans.append, qos_profile_sensor_data)
        self._node_is_ready = False
        self.create_subscription(DiagnosticArray, "/diagnostics", self._on_diagnostics, 10)

    def conduct(self) -> None:
        with_node = self.declare_parameter("with_node", True).value
        resume = self._connect(Resume, "/rosbag2_player/resume")
        pause = self._connect(Pause, "/rosbag2_player/pause")
        if with_node:
            self._wait(NODE_PATIENCE, lambda: self._node_is_ready)
        self._wait(SETTLE)
        resume()
        # RViz needs its frame to start, and the first result names that.
        with_rviz = self.declare_parameter("with_rviz", False).value
        if with_rviz and self._wait(RESULT_PATIENCE, lambda: self._results):
            pause()
            if not with_node:
                self._wait(SETTLE, lambda: self._scans)
                sensor, fixed = (
                    each[0].header.frame_id
                    for each in (self._scans or self._results, self._results)
                )
                self.get_logger().info(FIRST_RESULT.format(sensor=sensor, fixed=fixed))
            markers = self.resolve_topic_name("circles/markers")
            self._wait(RVIZ_PATIENCE, lambda: self.count_subscribers(markers))
            self._wait(SETTLE)
            resume()

    def _on_diagnostics(self, array: DiagnosticArray) -> None:
        ours = self.resolve_topic_name("circle_fit").lstrip("/") + ":"
        for status in array.status:
            if status.name.startswith(ours) and status.message in (PAUSED, "disabled"):
                self._node_is_ready = True

    def _connect(self, kind: Any, service: str) -> Callable[[], None]:
        """Wait for a service. Returns a function that calls it and waits for the answer."""
        client = self.create_client(kind, service)
        self._wait(math.inf, client.service_is_ready)

        def call() -> None:
            # An answer is lost if discovery is still under way, and the bag may have ended.
            while not self._wait(2 * SETTLE, client.call_async(kind.Request()).done):
                if not client.service_is_ready():
                    return

        return call

    def _wait(self, seconds: float, condition: Callable[[], object] = bool) -> bool:
        deadline = time.monotonic() + seconds
        while not condition() and time.monotonic() < deadline:
            rclpy.spin_once(self, timeout_sec=0.05)
        return bool(condition())


def main() -> None:
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    conductor = Conductor()

    def stop(*_: object) -> None:
        signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)  # Ctrl-C under launch sends two
        sys.exit()

    for each in STOP_SIGNALS:
        signal.signal(each, stop)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
    try:
        conductor.conduct()
    finally:
        conductor.destroy_node()
        rclpy.try_shutdown()
