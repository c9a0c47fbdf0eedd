"""Runs each scan through the stages in order."""

from __future__ import annotations

from dataclasses import dataclass
from math import inf
from typing import Any

from circle_fit_ros.config import Config
from circle_fit_ros.detection.results import Detection, Rejection
from circle_fit_ros.detection.scan import ScanError
from circle_fit_ros.frames.buffer import frame_name
from circle_fit_ros.frames.clock import stamp_of
from circle_fit_ros.frames.locator import Locator, Waiting
from circle_fit_ros.frames.sweep import Sweep, published
from circle_fit_ros.pipeline.inputs import read_message
from circle_fit_ros.pipeline.lap import Lap, Sensor
from circle_fit_ros.pipeline.results import Notice, Result, SensorHealth, Skip, Statistics


@dataclass(slots=True)
class Detected:
    """A scan whose circles have been found, and not yet placed."""

    message: Any
    sensor: Sensor
    detections: list[Detection]
    rejections: list[Rejection]


class Pipeline:
    """Turns LaserScan and TFMessage objects, from rclpy or rosbags, into results.

    `now` is in seconds on any steady clock, such as a bag's record time. Each scan comes back
    once, as a Result or a Skip. Set `explain` to get the rejected segments too.
    """

    def __init__(self, config: Config | None = None) -> None:
        self.config = config or Config()
        self.explain = False
        self.statistics = Statistics()
        self._lap = Lap(self.config, self.statistics)
        self._locator: Locator[Detected] = Locator()
        self._restarted = False
        self._notices: list[Notice] = []

    @property
    def waiting(self) -> int:
        """How many scans wait for a transform."""
        return len(self._locator.waiting)

    def sensors(self) -> list[SensorHealth]:
        """Every sensor heard in this lap, for diagnostics."""
        return [
            SensorHealth(s.topic, s.frame, s.scans, s.last_heard, 0.0, 0.0, "", s.detector.noise_at)
            for s in self._lap.sensors.values()
        ]

    def take_notices(self) -> list[Notice]:
        """What has happened since the last call that a log should tell."""
        notices, self._notices = self._notices, []
        return notices

    def configure(self, config: Config) -> None:
        """Changes the parameters, keeping the learnt noise, the transforms and the tracks."""
        self.config = config
        self._lap.configure(config)
        if not config.enabled:
            self._locator.waiting.clear()

    def add_transforms(self, message: Any, static: bool = False) -> None:
        """Takes in a message from /tf or /tf_static. Call `poll` for the scans that it frees."""
        self._locator.add_transforms(message, static)

    def push(self, message: Any, now: float, topic: str = "") -> list[Result | Skip]:
        """Takes in a scan. Returns what is finished, which may be earlier scans and not this."""
        if not self.config.enabled:
            return []
        finished: list[Result | Skip] = []
        try:
            stamped = read_message(message)
            stamp, frame, scan = stamped.stamp, stamped.frame, stamped.scan
            if self._lap.is_ended_by(topic, frame, stamp, scan):
                finished = self._restart(stamp)
            sensor = self._lap.sensor(topic, frame)
            sensor.scans, sensor.last_heard = sensor.scans + 1, now
            time = sensor.clock.advance(stamp, scan.ranges, now)
            detections = sensor.detector.detect(scan)
        except ScanError as error:
            skip = Skip(stamp_of(message.header), error.cause, str(error), topic)
            return [*finished, *self.poll(now), self._skip(skip)]
        rejections = sensor.detector.rejections() if self.explain else []
        detected = Detected(message, sensor, detections, rejections)
        timing = stamped.time_increment, stamped.scan_time
        waiting = Waiting(detected, frame, now, time, Sweep(scan, stamp), *timing)
        self._locator.waiting.append(waiting)
        return finished + self.poll(now)

    def poll(self, now: float) -> list[Result | Skip]:
        """The waiting scans whose transform has come, or whose time is up."""
        return [self._finish(each) for each in self._locator.release(self.config, now)]

    def flush(self) -> list[Result | Skip]:
        """Finishes or drops every waiting scan, at the end of a recording."""
        return self.poll(inf)

    def _finish(self, waiting: Waiting[Detected]) -> Result | Skip:
        detected, sweep, sensor = waiting.load, waiting.sweep, waiting.load.sensor
        if waiting.failure:
            return self._skip(Skip(sweep.stamp, "no transform", waiting.failure, sensor.topic))
        frame = frame_name(self.config.target_frame) or sensor.frame
        sightings = sweep.sightings(detected.detections)
        tracks = None
        if self.config.track:
            tracks = self._lap.tracker(frame).update(sightings, sweep, sensor.space, waiting.time)
        self.statistics.scans += 1
        self.statistics.circles += len(sightings)
        restarted, self._restarted = self._restarted, False
        return Result(
            sweep.stamp,
            frame,
            sensor.frame,
            sweep.scan,
            detected.message,
            sweep.pose if sweep.located else None,
            published(sightings),
            tracks,
            detected.rejections,
            restarted,
            sensor.topic,
            self.statistics.restarts + 1,
            changed=tracks or [],
        )

    def _skip(self, skip: Skip) -> Skip:
        self.statistics.skipped[skip.cause] += 1
        return skip

    def _restart(self, stamp: int) -> list[Result | Skip]:
        """Finishes the last lap of a replay, and begins the next at `stamp`."""
        finished = self.flush()
        self._locator.rewind(self._lap.end(), stamp)
        self._lap, self._restarted = Lap(self.config, self.statistics), True
        self.statistics.restarts += 1
        return finished
