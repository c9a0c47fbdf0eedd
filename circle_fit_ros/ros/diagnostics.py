"""What the node says about itself, on /diagnostics and in the log."""

import time
from dataclasses import dataclass

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.node import Node

from circle_fit_ros.pipeline import Pipeline, Skip

SILENCE = 3.0  # s without a scan until the node says so
REPEAT = 10.0  # s between warnings of one kind
OVERLOAD = 0.7  # share of the time spent on scans; rclpy's own work takes the rest
SCAN_TYPE = "sensor_msgs/msg/LaserScan"


@dataclass
class Period:
    """What has happened since the last report. Times are seconds on the steady clock."""

    start: float
    results_before: int = 0
    circles_before: int = 0
    scans: int = 0
    busy: float = 0.0
    slowest: float = 0.0
    skip: Skip | None = None


class Diagnostics:
    """Watches the scans of one topic."""

    def __init__(self, node: Node, pipeline: Pipeline, topic: str) -> None:
        self._node, self._pipeline, self._topic = node, pipeline, topic
        self._publisher = node.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self._last_heard = time.monotonic()
        self._busy_since_scan = 0.0
        self._period = Period(self._last_heard)
        self._warned: dict[str, float] = {}
        self._status = DiagnosticStatus.OK, "waiting for the first scan"

    def heard(self) -> None:
        """Record that a scan has arrived."""
        self._period.scans += 1
        self._last_heard, self._busy_since_scan = time.monotonic(), 0.0
        if self._warned.pop("silence", None):
            self._node.get_logger().info(f"scans are arriving on {self._topic}")

    def worked(self, seconds: float) -> None:
        """Record work on a scan: on its arrival, or later, when its transform comes."""
        self._busy_since_scan += seconds
        self._period.busy += seconds
        self._period.slowest = max(self._period.slowest, self._busy_since_scan)

    def skipped(self, skip: Skip) -> None:
        self._period.skip = skip
        if self._is_due(skip.cause):
            count = self._pipeline.statistics.skipped[skip.cause]
            self._node.get_logger().warning(f"skipped a scan ({count} so far): {skip.detail}")

    def report(self) -> None:
        """Publish the period that ends now."""
        now, statistics = time.monotonic(), self._pipeline.statistics
        period = self._period
        self._period = Period(now, statistics.scans, statistics.circles)
        results = statistics.scans - period.results_before
        circles = statistics.circles - period.circles_before
        load = period.busy / (now - period.start)
        self._judge(period, now, results, load)
        values = {
            "topic": self._topic,
            "scan rate (Hz)": f"{period.scans / (now - period.start):.1f}",
            "mean processing time (ms)": f"{1e3 * period.busy / max(period.scans, 1):.3f}",
            "longest processing time (ms)": f"{1e3 * period.slowest:.3f}",
            "range noise at 1 m (mm)": f"{1e3 * statistics.noise_at(1.0):.1f}",
            "range noise at 5 m (mm)": f"{1e3 * statistics.noise_at(5.0):.1f}",
            "circles a scan": f"{circles / max(results, 1):.1f}",
            "scans processed": statistics.scans,
            "scans skipped": statistics.skipped.total(),
            **{f"skipped: {cause}": count for cause, count in statistics.skipped.items()},
            **{f"rejected: {reason}": count for reason, count in statistics.rejections.items()},
        }
        level, message = self._status
        array = DiagnosticArray()
        array.header.stamp = self._node.get_clock().now().to_msg()
        array.status = [
            DiagnosticStatus(
                level=level,
                name=f"{self._node.get_fully_qualified_name().lstrip('/')}: scans",
                message=message,
                hardware_id=self._topic,
                values=[KeyValue(key=key, value=str(value)) for key, value in values.items()],
            )
        ]
        self._publisher.publish(array)

    def _judge(self, period: Period, now: float, results: int, load: float) -> None:
        """Update the status. A short gap between scans leaves it as it was."""
        if not self._pipeline.config.enabled:
            self._last_heard = now
            self._status = DiagnosticStatus.OK, "disabled"
        elif now - self._last_heard >= SILENCE:
            self._status = DiagnosticStatus.ERROR, self._explain_silence(now)
            if self._is_due("silence"):
                self._node.get_logger().warning(self._status[1])
        elif period.skip:
            level = DiagnosticStatus.WARN if results else DiagnosticStatus.ERROR
            self._status = level, f"skipping scans: {period.skip.detail}"
        elif load > OVERLOAD:
            self._status = DiagnosticStatus.WARN, "overloaded: old scans are being dropped"
        elif results:
            self._status = DiagnosticStatus.OK, "OK"

    def _explain_silence(self, now: float) -> str:
        node = self._node
        published = [
            topic
            for topic, types in node.get_topic_names_and_types()
            if SCAN_TYPE in types
            and any(
                publisher.topic_type == SCAN_TYPE
                for publisher in node.get_publishers_info_by_topic(topic)
            )
        ]
        if self._topic in published:
            advice = "It has a publisher: is the lidar stopped, or the bag paused?"
        elif published:
            advice = f"To use another, remap it: --ros-args -r scan:={published[0]}"
        else:
            advice = "Is the driver running, with the same ROS_DOMAIN_ID?"
        return (
            f"no scan on {self._topic} for {now - self._last_heard:.0f} s. "
            f"LaserScan topics: {', '.join(published) or 'none'}. {advice}"
        )

    def _is_due(self, kind: str) -> bool:
        """Throttle by kind. rclpy's throttle is by line, so one cause would hide another."""
        now = time.monotonic()
        if due := now - self._warned.get(kind, -REPEAT) >= REPEAT:
            self._warned[kind] = now
        return due
