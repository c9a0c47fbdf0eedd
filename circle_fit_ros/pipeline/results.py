"""What becomes of the scans that go into a pipeline. Stamps are in nanoseconds."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from circle_fit_ros.detection.detector import Detector
from circle_fit_ros.detection.results import Rejection
from circle_fit_ros.detection.scan import Scan
from circle_fit_ros.geometry.pose import Pose
from circle_fit_ros.tracking.circle import Circle
from circle_fit_ros.tracking.results import Tracks

if TYPE_CHECKING:
    from circle_fit_ros.localisation.results import DockPose, Fix

MAX_NOTICES = 1000  # that nobody has taken


@dataclass(slots=True)
class Result:
    """The circles of one scan, in `frame`. `pose` places `scan` and the rejections there."""

    stamp: int
    frame: str
    scan_frame: str
    scan: Scan
    message: Any
    pose: Pose | None
    """The scan's frame in `frame` at the stamp; None without a target frame."""
    circles: list[Circle]
    tracked: Tracks | None
    rejections: list[Rejection]
    restarted: bool
    """Whether this is the first result of a new lap."""
    topic: str = ""
    lap: int = 1
    """Rises by one whenever the stamps have jumped back, as in a looping replay."""
    doubtful: list[Circle] = field(default_factory=list)
    """The circles under `min_probability`, which feed the tracks; empty without `track`."""
    fix: Fix | None = None
    dock: DockPose | None = None

    @property
    def tracks(self) -> list[Circle] | None:
        """Every published track. It takes time for those out of view, unlike `changed`."""
        return self.tracked.all() if self.tracked else None

    @property
    def changed(self) -> list[Circle]:
        """The tracks that this scan changed."""
        return self.tracked.changed if self.tracked else []


@dataclass(frozen=True, slots=True)
class Skip:
    """A scan that gave no result: a short, stable name for the cause, and a line for the log."""

    stamp: int
    cause: str
    detail: str
    topic: str = ""


@dataclass(frozen=True, slots=True)
class Notice:
    """An event for the log: a short, stable name for its kind, and a line that explains it."""

    stamp: int
    kind: str
    detail: str


@dataclass(frozen=True, slots=True)
class SensorHealth:
    """How one frame id of one topic is doing."""

    topic: str
    frame: str
    scans: int
    last_heard: float
    """The `now` of its last scan."""
    period: float
    """Seconds between its scans; 0 until known."""
    clock_offset: float
    """Seconds by which its stamps run ahead of the other sensors'; 0 unless that is plain."""
    timing: str
    """What is known of when its beams are measured, in words."""
    noise_at: Callable[[float], float]


@dataclass
class Statistics:
    """Running totals. `scans` counts those with a result, and `skipped` the rest by cause.

    `dropped` counts all else that was lost to a limit, by the limit's name.
    """

    scans: int = 0
    circles: int = 0
    restarts: int = 0
    frame_shifts: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    dropped: Counter[str] = field(default_factory=Counter)
    notices: deque[Notice] = field(default_factory=lambda: deque(maxlen=MAX_NOTICES))
    _detectors: list[Detector] = field(default_factory=list)
    _retired: Counter[str] = field(default_factory=Counter)

    @property
    def rejections(self) -> Counter[str]:
        """Rejected segments, by reason."""
        return sum((Counter(each.rejection_counts()) for each in self._detectors), self._retired)

    def noise_at(self, distance: float) -> float:
        """The range noise of the noisiest sensor, in metres; 0 before the first scan."""
        return max((each.noise_at(distance) for each in self._detectors), default=0.0)

    def drop(self, limit: str, count: int, stamp: int, detail: str) -> None:
        """Counts what a limit has cost, with a notice at first and whenever the count doubles."""
        before = self.dropped[limit]
        self.dropped[limit] += count
        if self.dropped[limit].bit_length() > before.bit_length():
            self.notices.append(Notice(stamp, limit, detail))

    def watch(self, detector: Detector) -> None:
        self._detectors.append(detector)

    def retire(self, detector: Detector) -> None:
        self._detectors.remove(detector)
        self._retired = self._retired + Counter(detector.rejection_counts())
