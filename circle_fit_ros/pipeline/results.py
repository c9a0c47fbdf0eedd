"""What becomes of the scans that go into a pipeline. Stamps are in nanoseconds."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from circle_fit_ros.detection.detector import Detector
from circle_fit_ros.detection.results import Rejection
from circle_fit_ros.detection.scan import Scan
from circle_fit_ros.geometry.pose import Pose
from circle_fit_ros.tracking.circle import Circle


@dataclass(slots=True)
class Result:
    """The circles of one scan, in `frame`. The rejections stay in `scan_frame`."""

    stamp: int
    frame: str
    scan_frame: str
    scan: Scan
    message: Any
    pose: Pose | None
    """The scan's frame in `frame` at the stamp; None without a target frame."""
    circles: list[Circle]
    tracks: list[Circle] | None
    rejections: list[Rejection]
    restarted: bool
    """Whether this is the first result after a jump back in time."""


@dataclass(frozen=True, slots=True)
class Skip:
    """A scan that gave no result: a short, stable name for the cause, and a line for the log."""

    stamp: int
    cause: str
    detail: str


@dataclass
class Statistics:
    """Running totals. `scans` counts those with a result, and `skipped` the rest by cause."""

    scans: int = 0
    circles: int = 0
    restarts: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    _detectors: list[Detector] = field(default_factory=list)
    _retired: Counter[str] = field(default_factory=Counter)

    @property
    def rejections(self) -> Counter[str]:
        """Rejected segments, by reason."""
        return sum((Counter(each.rejection_counts()) for each in self._detectors), self._retired)

    def noise_at(self, distance: float) -> float:
        """The range noise of the noisiest sensor, in metres; 0 before the first scan."""
        return max((each.noise_at(distance) for each in self._detectors), default=0.0)

    def watch(self, detector: Detector) -> None:
        self._detectors.append(detector)

    def retire(self, detector: Detector) -> None:
        self._detectors.remove(detector)
        self._retired = self._retired + Counter(detector.rejection_counts())
