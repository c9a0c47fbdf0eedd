"""What the node says about itself, on /diagnostics and in the log."""

import time
from collections import Counter
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.node import Node

from circle_fit_ros.config import Config
from circle_fit_ros.frames.buffer import frame_name
from circle_fit_ros.pipeline import Pipeline, Result, SensorHealth, Skip
from circle_fit_ros.ros.inputs import LOST_IN_TRANSIT, QUEUE_FULL, SCANS, Feed, Inputs
from circle_fit_ros.ros.log import FIRST_RESULT, PAUSED, Log
from circle_fit_ros.ros.watchdog import Watchdog

if TYPE_CHECKING:
    from circle_fit_ros.localisation.results import Fix

OK, WARN, ERROR = DiagnosticStatus.OK, DiagnosticStatus.WARN, DiagnosticStatus.ERROR
OVERLOAD = 0.7  # share of the time spent on scans; rclpy's own work takes the rest
MOST_NAMED = 3  # faults in one message, or sensors' timings in one status
LEVELS = {"tracking": OK, "searching": WARN, "coasting": WARN, "lost": ERROR}
REMEDIES = {
    QUEUE_FULL: "the node cannot keep up, so the oldest give way",
    LOST_IN_TRANSIT: "they never arrived. If this goes on, set the driver's QoS to reliable",
}


@dataclass
class Status:
    """One entry of the report. Without a message, all is well."""

    name: str
    level: bytes = OK
    messages: list[str] = field(default_factory=list)
    values: dict[str, object] = field(default_factory=dict)

    def flag(self, level: bytes, message: str) -> None:
        self.level = max(self.level, level)
        self.messages.append(message)


@dataclass
class Period:
    """What has happened since the last report. Times are seconds on the steady clock."""

    start: float
    results: int = 0
    circles: int = 0
    docks: int = 0
    busy: float = 0.0
    slowest: float = 0.0
    skips: dict[str, Skip] = field(default_factory=dict)  # the last of each topic


class Diagnostics:
    """Reports on all scans, on each topic if there are several, and on the pose and the dock."""

    def __init__(self, node: Node, pipeline: Pipeline, inputs: Inputs) -> None:
        self._node, self._pipeline, self._inputs = node, pipeline, inputs
        self._publisher = node.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self._log, self._watchdog = Log(node), Watchdog(node)
        self._period = Period(time.monotonic())
        self._heard: dict[Feed, int] = {}  # these three as of the last report
        self._feeds_dropped: dict[Feed, Counter[str]] = {}
        self._pipeline_dropped: Counter[str] = Counter()
        self._skips: dict[str, Skip] = {}
        self._answering = False
        self._busy_since_scan = 0.0
        self._announced = False
        self._state = ""

    def began(self) -> None:
        """Record that work on another scan begins."""
        self._busy_since_scan = 0.0

    def worked(self, seconds: float) -> None:
        """Record work on a scan: on its arrival, or later, when its transform comes."""
        self._period.busy += seconds
        self._busy_since_scan += seconds
        self._period.slowest = max(self._period.slowest, self._busy_since_scan)
        for notice in self._pipeline.take_notices():
            if notice.kind == "new lap":
                self._log.info(notice.detail)
            else:
                self._log.warn(notice.kind, notice.detail)
        if (fix := self._pipeline.fix) and fix.state != self._state:
            # Posts go in and out of view all the time, so coasting is not worth a line.
            if {fix.state, self._state} != {"tracking", "coasting"}:
                self._log.info(f"localisation: {describe(fix)}")
            self._state = fix.state

    def skipped(self, skip: Skip) -> None:
        self._period.skips[skip.topic] = skip
        count = self._pipeline.statistics.skipped[skip.cause]
        source = f" on {skip.topic}" * (len(self._inputs.feeds) > 1 and bool(skip.topic))
        text = f"skipped a scan{source} ({count} so far): {skip.detail}"
        self._log.warn(skip.cause + source, text)
        if skip.cause == "not localised" and (fix := self._pipeline.fix):
            self._announce(fix.child_frame, fix.frame)  # RViz is needed, to give the pose

    def finished(self, result: Result) -> None:
        period = self._period
        period.results += 1
        period.circles += len(result.circles)
        period.docks += result.dock is not None
        fix = result.fix if self._pipeline.config.publish_tf else None
        self._announce(result.scan_frame, fix.frame if fix else result.frame)

    def _announce(self, sensor: str, fixed: str) -> None:
        """Name, once, the fixed frame in which RViz can show the most."""
        if not self._announced:
            self._announced = True
            self._log.info(FIRST_RESULT.format(sensor=sensor, fixed=frame_name(fixed)))

    def report(self) -> None:
        """Publish the period that ends now."""
        period, self._period = self._period, Period(time.monotonic())
        seconds, config = self._period.start - period.start, self._pipeline.config
        if period.results or period.skips:  # a short gap between scans leaves these as they were
            self._skips, self._answering = period.skips, bool(period.results)
        sensors, feeds = self._pipeline.sensors(), self._expected_feeds()
        self._watchdog.advance(feeds, sensors)
        heard = {feed: feed.heard - self._heard.get(feed, 0) for feed in feeds}
        topics = [
            self._judge_topic(feed, [s for s in sensors if s.topic == feed.topic], count / seconds)
            for feed, count in heard.items()
        ]
        self._heard = {feed: feed.heard for feed in feeds}
        self._feeds_dropped = {feed: feed.dropped.copy() for feed in feeds}

        overall = self._judge_all(topics, period.busy / seconds)
        overall.values |= self._figures(period, sum(heard.values()), seconds)
        statuses = [overall, *topics] if len(topics) > 1 else [overall]
        if config.enabled and config.landmark_map:
            statuses.append(self._judge_localisation())
        if config.enabled and config.dock_posts:
            values: dict[str, object] = {"scans with the dock": period.docks}
            statuses.append(Status("dock", OK, ["seen" if period.docks else "not seen"], values))
        self._publish(statuses, ", ".join(feed.topic for feed in feeds))

    def _expected_feeds(self) -> list[Feed]:
        """Someone who names only a cloud has not asked for `scan`, unless it speaks."""
        config = self._pipeline.config
        optional = bool(config.cloud_topics) and config.scan_topics == Config.scan_topics
        return [f for f in self._inputs.feeds if f.heard or not (optional and f.kind is SCANS)]

    def _judge_topic(self, feed: Feed, sensors: list[SensorHealth], rate: float) -> Status:
        status = Status(feed.topic)
        if silence := self._watchdog.silence(feed, sensors):
            status.flag(ERROR, silence)
            self._log.warn(f"silence {feed.topic}", silence)
        else:
            self._log.recover(f"silence {feed.topic}", f"scans are arriving on {feed.topic}")
            if skip := self._skips.get(feed.topic):
                status.flag(WARN if self._answering else ERROR, f"skipping scans: {skip.detail}")
            for limit, count in (feed.dropped - self._feeds_dropped.get(feed, Counter())).items():
                text = f"dropped {count} scans on {feed.topic} ({limit}): {REMEDIES[limit]}"
                status.flag(WARN, text)
                self._log.warn(f"{limit} {feed.topic}", text)
            for kind, text in self._watchdog.faults(sensors):
                status.flag(WARN, text)
                if kind != "clock":  # the pipeline has given notice of that
                    self._log.warn(f"{kind} {feed.topic}", text)
        status.values = {
            "scan rate (Hz)": f"{rate:.1f}",
            "frame ids": len(sensors),
            "clock offset (s)": f"{max((s.clock_offset for s in sensors), key=abs, default=0):.2f}",
            "sweep timing": "; ".join(
                f"{sensor.frame}: " * (len(sensors) > 1) + sensor.timing
                for sensor in sensors[:MOST_NAMED]
            ),
            **{f"dropped: {limit}": count for limit, count in feed.dropped.items()},
        }
        return status

    def _judge_all(self, topics: list[Status], load: float) -> Status:
        status = Status("scans", values=dict(topics[0].values) if len(topics) == 1 else {})
        if not self._pipeline.config.enabled:
            status.flag(OK, "disabled")
            return status
        if load > OVERLOAD:
            status.flag(WARN, f"overloaded: scans take {load:.0%} of the time")
        # One topic's failure leaves the others at work.
        failed = all(topic.level == ERROR for topic in topics)
        for topic in topics:
            for message in topic.messages:
                status.flag(ERROR if failed else WARN, message)
        if skip := self._skips.get(""):
            status.flag(WARN if self._answering else ERROR, f"skipping scans: {skip.detail}")
        dropped = self._pipeline.statistics.dropped
        for limit, count in (dropped - self._pipeline_dropped).items():
            status.flag(WARN, f"the limit on {limit} dropped {count}")
        self._pipeline_dropped = dropped.copy()
        if self._watchdog.paused:
            status.flag(OK, PAUSED)
        elif not (status.messages or self._answering):
            status.flag(OK, "waiting for the first scan")
        return status

    def _figures(self, period: Period, scans: int, seconds: float) -> dict[str, object]:
        statistics, feeds = self._pipeline.statistics, self._inputs.feeds
        dropped = sum((feed.dropped for feed in feeds), statistics.dropped)
        return {
            "topic": ", ".join(feed.topic for feed in feeds),
            "scan rate (Hz)": f"{scans / seconds:.1f}",
            "mean processing time (ms)": f"{1e3 * period.busy / max(scans, 1):.3f}",
            "longest processing time (ms)": f"{1e3 * period.slowest:.3f}",
            "range noise at 1 m (mm)": f"{1e3 * statistics.noise_at(1.0):.1f}",
            "range noise at 5 m (mm)": f"{1e3 * statistics.noise_at(5.0):.1f}",
            "circles a scan": f"{period.circles / max(period.results, 1):.1f}",
            "lap": statistics.restarts + 1,
            "scans processed": statistics.scans,
            "scans skipped": statistics.skipped.total(),
            **{f"skipped: {cause}": count for cause, count in statistics.skipped.items()},
            **{f"dropped: {limit}": count for limit, count in dropped.items()},
            **{f"rejected: {reason}": count for reason, count in statistics.rejections.items()},
        }

    def _judge_localisation(self) -> Status:
        if (fix := self._pipeline.fix) is None:
            return Status("localisation", WARN, ["searching: no scan yet"], {"state": "searching"})
        if fix.pose is None and not self._watchdog.paused:
            self._log.warn("localisation", f"no pose: {describe(fix)}")
        values: dict[str, object] = {
            "state": fix.state,
            "pose of": fix.child_frame,
            "matches": len(fix.matched),
            "residual (mm)": f"{1e3 * fix.residual:.1f}",
        }
        return Status("localisation", LEVELS[fix.state], [describe(fix)], values)

    def _publish(self, statuses: list[Status], hardware: str) -> None:
        array, node_name = DiagnosticArray(), self._node.get_fully_qualified_name().lstrip("/")
        array.header.stamp = self._node.get_clock().now().to_msg()
        for status in statuses:
            more = len(status.messages) - MOST_NAMED
            messages = status.messages[:MOST_NAMED] + [f"and {more} more"] * (more > 0)
            entry = DiagnosticStatus(
                level=status.level,
                name=f"{node_name}: {status.name}",
                message="; ".join(messages) or "OK",
                hardware_id=status.name if status.name.startswith("/") else hardware,
                values=[KeyValue(key=key, value=str(each)) for key, each in status.values.items()],
            )
            array.status.append(entry)
        self._publisher.publish(array)


def describe(fix: "Fix") -> str:
    return f"{fix.state}: {fix.reason}" if fix.reason else fix.state
