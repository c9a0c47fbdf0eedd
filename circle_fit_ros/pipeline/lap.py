"""All that is learnt from the scans of one lap of a replay, or of a live run.

A new lap begins with none of it, and so gives the same results as the last.
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import count

from circle_fit_ros.config import Config
from circle_fit_ros.detection.detector import Detector
from circle_fit_ros.detection.scan import Scan
from circle_fit_ros.frames.buffer import frame_name
from circle_fit_ros.frames.clock import ScanClock
from circle_fit_ros.pipeline.results import Statistics
from circle_fit_ros.tracking.assignment import load_solver
from circle_fit_ros.tracking.free_space import FreeSpace
from circle_fit_ros.tracking.tracker import Tracker

MAX_SENSORS = 256  # frame ids, over all topics


@dataclass(slots=True)
class Sensor:
    """What is remembered about one frame id of one topic."""

    topic: str
    frame: str
    detector: Detector
    clock: ScanClock
    space: FreeSpace
    scans: int = 0
    last_heard: float = 0.0


class Lap:
    """A sensor for each frame id on the topic, and a tracker for each frame of the output."""

    def __init__(self, config: Config, statistics: Statistics) -> None:
        self._config, self._statistics = config, statistics
        self.sensors: dict[tuple[str, str], Sensor] = {}  # the least recently heard first
        self._trackers: dict[str, Tracker] = {}
        self._ids = count(1)
        self.configure(config)

    def configure(self, config: Config) -> None:
        if config.track:
            load_solver()
        same_frame = frame_name(config.target_frame) == frame_name(self._config.target_frame)
        if not (config.track and same_frame):
            self._trackers.clear()
        self._config = config
        for tracker in self._trackers.values():
            tracker.configure(config)
        for sensor in self.sensors.values():
            sensor.detector.configure(config)

    def sensor(self, topic: str, frame: str) -> Sensor:
        sensor = self.sensors.pop((topic, frame), None)
        if sensor is None:
            if len(self.sensors) == MAX_SENSORS:
                self._forget(next(iter(self.sensors)))
            sensor = Sensor(topic, frame, Detector(self._config), ScanClock(), FreeSpace())
            self._statistics.watch(sensor.detector)
        self.sensors[topic, frame] = sensor
        return sensor

    def tracker(self, frame: str) -> Tracker:
        if frame not in self._trackers:
            self._trackers[frame] = Tracker(self._config, self._ids)
        return self._trackers[frame]

    def is_ended_by(self, topic: str, frame: str, stamp: int, scan: Scan) -> bool:
        """Whether this scan belongs to the next lap."""
        if not self.sensors:
            return False
        # Each sensor is judged by its own clock, since two on one topic may disagree.
        sensor = self.sensors.get((topic, frame)) or next(reversed(self.sensors.values()))
        return sensor.clock.is_restart(stamp, scan.ranges)

    def end(self) -> int:
        """Hands its counts to the statistics, and returns its newest stamp."""
        for sensor in self.sensors.values():
            self._statistics.retire(sensor.detector)
        return max(sensor.clock.newest for sensor in self.sensors.values())

    def _forget(self, key: tuple[str, str]) -> None:
        self._statistics.retire(self.sensors.pop(key).detector)
        if not self._config.target_frame:
            self._trackers.pop(key[1], None)
