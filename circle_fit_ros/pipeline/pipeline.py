"""Runs each scan through the stages in order."""

from __future__ import annotations

from math import inf
from typing import Any

from circle_fit_ros.config import Config
from circle_fit_ros.detection.scan import Scan, ScanError
from circle_fit_ros.frames.buffer import frame_name
from circle_fit_ros.frames.clock import stamp_of
from circle_fit_ros.frames.locator import Detected, Locator
from circle_fit_ros.frames.sweep import Sweep, published
from circle_fit_ros.pipeline.lap import Lap
from circle_fit_ros.pipeline.results import Result, Skip, Statistics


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
        self._locator = Locator()
        self._restarted = False

    @property
    def waiting(self) -> int:
        """How many scans wait for a transform."""
        return len(self._locator.waiting)

    def configure(self, config: Config) -> None:
        """Changes the parameters, keeping the learnt noise, the transforms and the tracks."""
        self.config = config
        self._lap.configure(config)
        if not config.enabled:
            self._locator.waiting.clear()

    def add_transforms(self, message: Any, static: bool = False) -> None:
        """Takes in a message from /tf or /tf_static. Call `poll` for the scans that it frees."""
        self._locator.add_transforms(message, static)

    def push(self, message: Any, now: float) -> list[Result | Skip]:
        """Takes in a scan. Returns what is finished, which may be earlier scans and not this."""
        if not self.config.enabled:
            return []
        stamp, frame = stamp_of(message.header), message.header.frame_id
        finished: list[Result | Skip] = []
        try:
            scan = read_scan(message)
            if self._lap.is_ended_by(frame, stamp, scan):
                finished = self._restart(stamp)
            sensor = self._lap.sensor(frame)
            time = sensor.clock.advance(stamp, scan.ranges, now)
            detections = sensor.detector.detect(scan)
        except ScanError as error:
            return [*finished, *self.poll(now), self._skip(Skip(stamp, error.cause, str(error)))]
        rejections = sensor.detector.rejections() if self.explain else []
        detected = Detected(message, sensor, now, time, Sweep(scan, stamp), detections, rejections)
        self._locator.waiting.append(detected)
        return finished + self.poll(now)

    def poll(self, now: float) -> list[Result | Skip]:
        """The waiting scans whose transform has come, or whose time is up."""
        return [
            self._skip(each) if isinstance(each, Skip) else self._finish(each)
            for each in self._locator.release(self.config, now)
        ]

    def flush(self) -> list[Result | Skip]:
        """Finishes or drops every waiting scan, at the end of a recording."""
        return self.poll(inf)

    def _finish(self, detected: Detected) -> Result:
        sweep, sensor = detected.sweep, detected.sensor
        frame = frame_name(self.config.target_frame) or sensor.frame
        sightings = sweep.sightings(detected.detections)
        tracks = None
        if self.config.track:
            tracks = self._lap.tracker(frame).update(sightings, sweep, sensor.space, detected.time)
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


def read_scan(message: Any) -> Scan:
    """The Scan of a LaserScan, from rclpy or rosbags."""
    return Scan(
        message.ranges,
        message.angle_min,
        message.angle_increment,
        message.range_min,
        message.range_max,
        message.intensities,
    )
