"""Scans and transforms in, circles and tracks out: what the node and the bag command both run."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import count
from typing import Any

from circle_fit_ros.config import Config
from circle_fit_ros.detection.detector import Detector
from circle_fit_ros.detection.results import Detection, Rejection
from circle_fit_ros.detection.scan import Scan, ScanError
from circle_fit_ros.tracking.circle import Circle
from circle_fit_ros.tracking.clock import RESTART_JUMP, SECOND, ScanClock
from circle_fit_ros.tracking.frames import TransformBuffer, frame_name
from circle_fit_ros.tracking.free_space import FreeSpace
from circle_fit_ros.tracking.pose import Pose
from circle_fit_ros.tracking.results import Result, Skip, Statistics
from circle_fit_ros.tracking.sweep import Sweep, published
from circle_fit_ros.tracking.tracker import Tracker

__all__ = ["Circle", "Pipeline", "Pose", "Result", "Skip", "Statistics"]

MAX_SENSORS = 32  # frame ids on one topic
MAX_WAITING = 200  # scans: a second's worth of the fastest sector scanners


@dataclass(slots=True)
class _Sensor:
    """What is remembered about one frame id."""

    detector: Detector
    clock: ScanClock
    space: FreeSpace


@dataclass(slots=True)
class _Detected:
    """A scan whose circles have been found, and not yet placed."""

    message: Any
    frame: str
    sensor: _Sensor
    arrival: float
    time: int
    sweep: Sweep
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
        self._transforms = TransformBuffer()
        self._sensors: dict[str, _Sensor] = {}  # the least recently heard first
        self._waiting: list[_Detected] = []
        self._trackers: dict[str, Tracker] = {}  # by the frame of their tracks
        self._ids = count(1)
        self._restarted = False

    @property
    def waiting(self) -> int:
        """How many scans wait for a transform."""
        return len(self._waiting)

    def configure(self, config: Config) -> None:
        """Changes the parameters, keeping the learnt noise, the transforms and the tracks."""
        if not config.track or config.target_frame != self.config.target_frame:
            self._trackers.clear()
        self.config = config
        for tracker in self._trackers.values():
            tracker.configure(config)
        for sensor in self._sensors.values():
            sensor.detector.configure(config)
        if not config.enabled:
            self._waiting.clear()

    def add_transforms(self, message: Any, static: bool = False) -> None:
        """Takes in a message from /tf or /tf_static. Call `poll` for the scans that it frees."""
        for stamped in message.transforms:
            header, transform = stamped.header, stamped.transform
            shift, turn = transform.translation, transform.rotation
            try:
                pose = Pose(shift.x, shift.y, shift.z, turn.x, turn.y, turn.z, turn.w)
            except ValueError:
                continue  # as in tf2; a scan that needs this link is reported
            self._transforms.add(
                header.frame_id, stamped.child_frame_id, _stamp(header), pose, static
            )

    def push(self, message: Any, now: float) -> list[Result | Skip]:
        """Takes in a scan. Returns what is finished, which may be earlier scans and not this."""
        if not self.config.enabled:
            return []
        header = message.header
        stamp, frame = _stamp(header), header.frame_id
        finished: list[Result | Skip] = []
        try:
            scan = Scan(
                message.ranges,
                message.angle_min,
                message.angle_increment,
                message.range_min,
                message.range_max,
                message.intensities,
            )
            if self._is_restart(frame, stamp, scan):
                finished = self._restart(stamp)
            sensor = self._sensor(frame)
            sensor.clock.advance(stamp, scan.ranges, now)
            detections = sensor.detector.detect(scan)
        except ScanError as error:
            return [*finished, *self.poll(now), self._skip(stamp, error.cause, str(error))]

        rejections = sensor.detector.rejections() if self.explain else []
        sweep, time = Sweep(scan, stamp), sensor.clock.time
        self._waiting.append(
            _Detected(message, frame, sensor, now, time, sweep, detections, rejections)
        )
        return finished + self.poll(now)

    def poll(self, now: float) -> list[Result | Skip]:
        """The waiting scans whose transform has come, or whose time is up."""
        finished: list[Result | Skip] = []
        queue, self._waiting = self._waiting, []
        for detected in queue:
            if not self.config.target_frame or self._locate(detected):
                finished.append(self._finish(detected))
            elif now - detected.arrival >= self.config.transform_timeout:
                finished.append(self._drop(detected))
            else:
                self._waiting.append(detected)
        if len(self._waiting) > MAX_WAITING:
            finished.append(self._drop(self._waiting.pop(0)))
        return finished

    def flush(self) -> list[Result | Skip]:
        """Finishes or drops every waiting scan, at the end of a recording."""
        return self.poll(float("inf"))

    def _is_restart(self, frame: str, stamp: int, scan: Scan) -> bool:
        if not self._sensors:
            return False
        # Each sensor is judged by its own clock, since two on one topic may disagree.
        sensor = self._sensors.get(frame) or next(reversed(self._sensors.values()))
        return sensor.clock.is_restart(stamp, scan.ranges)

    def _restart(self, stamp: int) -> list[Result | Skip]:
        """Forgets the last lap of a replay, so that the next gives the same results."""
        finished = self.flush()
        # Links that are already nearer to the new time than to the old belong to the new lap.
        ended = max(sensor.clock.newest for sensor in self._sensors.values())
        self._transforms.forget_beyond(max((stamp + ended) // 2, stamp + RESTART_JUMP))
        for frame in list(self._sensors):
            self._forget(frame)
        self._trackers.clear()
        self._ids, self._restarted = count(1), True
        self.statistics.restarts += 1
        return finished

    def _sensor(self, frame: str) -> _Sensor:
        sensor = self._sensors.pop(frame, None)
        if sensor is None:
            if len(self._sensors) == MAX_SENSORS:
                self._forget(next(iter(self._sensors)))
            sensor = _Sensor(Detector(self.config), ScanClock(), FreeSpace())
            self.statistics.watch(sensor.detector)
        self._sensors[frame] = sensor
        return sensor

    def _forget(self, frame: str) -> None:
        self.statistics.retire(self._sensors.pop(frame).detector)
        if not self.config.target_frame:
            self._trackers.pop(frame, None)

    def _tracker(self, frame: str) -> Tracker:
        if frame not in self._trackers:
            self._trackers[frame] = Tracker(self.config, self._ids)
        return self._trackers[frame]

    def _locate(self, detected: _Detected) -> bool:
        """Gives the sweep its pose in the target frame, if the transforms are there."""
        message, sweep = detected.message, detected.sweep
        sweep.set_timing(message.time_increment, message.scan_time, self.config)
        chain = self._transforms.chain(self.config.target_frame, detected.frame)
        if chain is None:
            return False
        lacking = chain.lacking(sweep.first, sweep.last)
        # As in tf2, a zero stamp means "the latest", unless a simulation has only just begun.
        if sweep.stamp == 0 and (lacking or detected.time):
            sweep.locate(chain, chain.latest())
        elif not lacking:
            sweep.locate(chain, sweep.stamp)
        return sweep.located

    def _finish(self, detected: _Detected) -> Result:
        sweep = detected.sweep
        frame = frame_name(self.config.target_frame) or detected.frame
        sightings = sweep.sightings(detected.detections)
        tracks = None
        if self.config.track:
            tracker = self._tracker(frame)
            tracks = tracker.update(sightings, sweep, detected.sensor.space, detected.time)
        self.statistics.scans += 1
        self.statistics.circles += len(sightings)
        restarted, self._restarted = self._restarted, False
        return Result(
            sweep.stamp,
            frame,
            detected.frame,
            sweep.scan,
            detected.message,
            sweep.pose if sweep.located else None,
            published(sightings),
            tracks,
            detected.rejections,
            restarted,
        )

    def _drop(self, detected: _Detected) -> Skip:
        sweep, target = detected.sweep, self.config.target_frame
        why = self._transforms.explain(target, detected.frame, sweep.first, sweep.last)
        detail = f"no transform from {detected.frame!r} to {target!r}: {why}"
        return self._skip(sweep.stamp, "no transform", detail)

    def _skip(self, stamp: int, cause: str, detail: str) -> Skip:
        self.statistics.skipped[cause] += 1
        return Skip(stamp, cause, detail)


def _stamp(header: Any) -> int:
    stamp = header.stamp
    return int(stamp.sec * SECOND + stamp.nanosec)
