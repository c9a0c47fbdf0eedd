"""Finds the sensors that are silent, slow or off in their clocks."""

import time
from collections.abc import Hashable, Iterator

from rclpy.node import Node

from circle_fit_ros.pipeline import SensorHealth
from circle_fit_ros.ros.inputs import CLOUDS, SCANS, Feed

SILENCE = 3.0  # s without a scan until the node says so
MISSED_SCANS = 2.5  # likewise, for a sensor so slow that this takes longer
SLOWDOWN = 2.5  # times its own best period, or another sensor's, at which a sensor is slow
SLOWEST_LIDAR = 0.3  # s a sweep; a quicker sensor is not slow just because another is faster
SETTLED = 10  # scans until a sensor's period can be trusted as its best
TYPE_NAMES = {SCANS: "LaserScan", CLOUDS: "PointCloud2"}


class Watchdog:
    """Keeps a time that stands still while a replay or a simulation is paused."""

    def __init__(self, node: Node) -> None:
        self.paused = False
        self._node = node
        self._time, self._steady = 0.0, time.monotonic()
        self._simulated: float | None = None
        self._counts: dict[Hashable, tuple[int, float]] = {}  # and when each last changed
        self._best_periods: dict[Hashable, float] = {}

    def advance(self, feeds: list[Feed], sensors: list[SensorHealth]) -> None:
        """Call once for each report."""
        now, clock = time.monotonic(), self._node.get_clock()
        passed, simulated = now - self._steady, 1e-9 * clock.now().nanoseconds
        # Without a source for it, simulated time stands still too, and that is no pause.
        if not (clock.ros_time_is_active and (simulated or self._node.count_publishers("/clock"))):
            self._simulated = None
        elif self._simulated is None:  # the replay has begun, and silence counts from here
            passed, self._simulated, self._counts = 0.0, simulated, {}
        else:
            passed, self._simulated = min(passed, abs(simulated - self._simulated)), simulated
        self.paused = passed == 0
        self._time, self._steady = self._time + passed, now

        counts: dict[Hashable, int] = {feed.topic: feed.heard for feed in feeds}
        counts |= {(sensor.topic, sensor.frame): sensor.scans for sensor in sensors}
        before, self._counts = self._counts, {}
        for key, count in counts.items():
            last = before.get(key, (0, self._time - passed))
            self._counts[key] = last if last[0] == count else (count, self._time)
        best, self._best_periods = self._best_periods, {}
        for sensor in sensors:
            if sensor.scans >= SETTLED and sensor.period:
                key = sensor.topic, sensor.frame
                self._best_periods[key] = min(sensor.period, best.get(key, sensor.period))

    def silence(self, feed: Feed, sensors: list[SensorHealth]) -> str:
        """What is wrong and what to try, if a topic is silent. `sensors` are those on it."""
        period = min((sensor.period for sensor in sensors), default=0.0)
        if not (seconds := self._silent_for(feed.topic, period)):
            return ""
        published = {kind: self._published(name) for kind, name in TYPE_NAMES.items()}
        others = [topic for topic in published[feed.kind] if topic not in self._counts]
        if feed.topic in published[feed.kind]:
            advice = "It has a publisher: is the lidar stopped, or the bag paused?"
        elif others:
            advice = f"To use another, remap it: --ros-args -r {feed.name}:={others[0]}"
            advice += f" (with ros2 launch, scan_topic:={others[0]})" * (feed.name == "scan")
        elif clouds := [topic for topic in published[CLOUDS] if topic not in self._counts]:
            advice = f"To use a point cloud: --ros-args -p cloud_topics:=[{clouds[0]}]"
        else:
            advice = "Is the driver running, with the same ROS_DOMAIN_ID?"
        return (
            f"no scan on {feed.topic} for {seconds:.0f} s. "
            f"{TYPE_NAMES[feed.kind]} topics: {', '.join(published[feed.kind]) or 'none'}. {advice}"
        )

    def faults(self, sensors: list[SensorHealth]) -> Iterator[tuple[str, str]]:
        """The kind of each fault among the sensors of one topic, and a line that names it."""
        fastest = min(self._best_periods.values(), default=SLOWEST_LIDAR)
        for sensor in sensors:
            key, name = (sensor.topic, sensor.frame), f"{sensor.frame!r} on {sensor.topic}"
            allowed = max(SLOWDOWN * fastest, SLOWEST_LIDAR)
            allowed = min(allowed, SLOWDOWN * self._best_periods.get(key, allowed))
            if seconds := self._silent_for(key, sensor.period):
                yield "silent", f"no scan from {name} for {seconds:.0f} s"
            elif self._best_periods and sensor.period > allowed:
                yield "slow", f"{name} is slow: {1 / sensor.period:.2g} Hz"
            if offset := sensor.clock_offset:
                way = "ahead of" if offset > 0 else "behind"
                yield "clock", f"the clock of {name} is {abs(offset):.2f} s {way} the others"

    def _silent_for(self, key: Hashable, period: float) -> float:
        """Seconds; 0 unless that is too long."""
        seconds = self._time - self._counts[key][1]
        return seconds if round(seconds, 1) >= max(SILENCE, MISSED_SCANS * period) else 0.0

    def _published(self, type_name: str) -> list[str]:
        node, wanted = self._node, f"sensor_msgs/msg/{type_name}"
        return [
            topic
            for topic, types in node.get_topic_names_and_types()
            if wanted in types
            and any(each.topic_type == wanted for each in node.get_publishers_info_by_topic(topic))
        ]
