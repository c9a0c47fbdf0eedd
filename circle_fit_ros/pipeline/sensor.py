"""What is remembered about one frame id of one topic, and what it finds in a scan."""

from __future__ import annotations

from dataclasses import dataclass
from math import inf

from circle_fit_ros.clouds.cloud import Cloud
from circle_fit_ros.clouds.finder import find_cylinders, level
from circle_fit_ros.config import Config
from circle_fit_ros.detection.detector import Detector
from circle_fit_ros.detection.results import Detection, Rejection
from circle_fit_ros.detection.scan import Scan
from circle_fit_ros.frames.clock import SECOND, ScanClock
from circle_fit_ros.frames.lateness import Lateness
from circle_fit_ros.frames.offsets import ClockOffset
from circle_fit_ros.frames.sweep import Sweep
from circle_fit_ros.frames.timer import SweepTimer
from circle_fit_ros.geometry.pose import Pose
from circle_fit_ros.pipeline.inputs import StampedScan
from circle_fit_ros.pipeline.results import SensorHealth
from circle_fit_ros.tracking.viewer import Viewer


@dataclass(slots=True)
class Findings:
    """The circles of one scan, in `frame`."""

    frame: str
    stamped: StampedScan
    free_space: Scan
    """The scan, as far as it shows that nothing stands nearer than its returns."""
    detections: list[Detection]
    doubtful: list[Detection]
    rejections: list[Rejection]
    levelling: Pose | None = None
    """For a cloud that had to be turned upright, the pose of `frame` in the sensor's."""


class Sensor:
    """Each has its own noise model, clock, sweep timing and free space."""

    def __init__(self, topic: str, frame: str, config: Config) -> None:
        self.topic, self.frame = topic, frame
        self.detector = Detector(config)
        self.clock = ScanClock()
        self.clock_set_at = -inf
        self.offset = ClockOffset(self.clock)
        self.lateness = Lateness()
        self.timer = SweepTimer()
        self.viewer = Viewer()

    def __str__(self) -> str:
        return f"{self.frame!r} on {self.topic}" if self.topic else repr(self.frame)

    def find(self, stamped: StampedScan, with_doubtful: bool, explain: bool) -> Findings:
        detector = self.detector
        detections = detector.detect(stamped.scan)
        rejections = detector.rejections() if explain else []
        doubtful = detector.doubtful() if with_doubtful else []
        return Findings(self.frame, stamped, stamped.scan, detections, doubtful, rejections)

    def find_in_cloud(
        self,
        stamp: int,
        cloud: Cloud,
        mount: Pose | None,
        config: Config,
        with_doubtful: bool,
        explain: bool,
    ) -> Findings:
        """`mount` is the sensor's pose in a frame whose z is up, and in which heights count."""
        tilt = level(mount) if mount else None
        height = mount.z if mount and config.target_frame else 0.0
        found = find_cylinders(cloud, tilt, height, self.detector, config, with_doubtful, explain)
        return Findings(
            f"{self.frame} (levelled)" if tilt else self.frame,
            StampedScan(stamp, self.frame, found.scan),
            found.free_space,
            found.detections,
            found.doubtful,
            found.rejections,
            tilt.inverse() if tilt else None,
        )

    def sweep(self, findings: Findings, moment: int, config: Config) -> Sweep:
        """When the beams were measured, if the stamp stands for `moment`."""
        stamped, sweep = findings.stamped, Sweep(findings.free_space, moment)
        sweep.set_timing(stamped.time_increment, stamped.scan_time, config, self.timer.timing)
        return sweep

    def health(self, config: Config) -> SensorHealth:
        return SensorHealth(
            self.topic,
            self.frame,
            self.clock.scans,
            self.clock.arrival,
            self.clock.period / SECOND,
            self.offset.ahead / SECOND,
            self.timer.describe(config),
            self.detector.noise_at,
        )
