"""Puts a scan's circles in the target frame, allowing for motion during the sweep."""

from __future__ import annotations

from typing import TYPE_CHECKING

from circle_fit_ros.config import Config
from circle_fit_ros.frames.timing import STATED

if TYPE_CHECKING:
    from math import atan2, cos, fabs, floor, hypot, pi, sin

    from circle_fit_ros.detection.results import Detection
    from circle_fit_ros.detection.scan import Scan
    from circle_fit_ros.frames.buffer import Chain
    from circle_fit_ros.frames.timing import Timing
    from circle_fit_ros.geometry.gaussian import Gaussian
    from circle_fit_ros.geometry.pose import Pose
else:
    from cython.cimports.circle_fit_ros.detection.results import Detection
    from cython.cimports.circle_fit_ros.detection.scan import Scan
    from cython.cimports.circle_fit_ros.frames.buffer import Chain
    from cython.cimports.circle_fit_ros.frames.timing import Timing
    from cython.cimports.circle_fit_ros.geometry.gaussian import Gaussian
    from cython.cimports.circle_fit_ros.geometry.pose import Pose
    from cython.cimports.libc.math import atan2, cos, fabs, floor, hypot, pi, sin

IDENTITY = Pose()
LONGEST_SWEEP = 2.0  # seconds; a driver that claims more has its units wrong
WHOLE_TURN = 1.95 * pi  # a field this wide has its two ends side by side
BRIEF = 0.003  # seconds; a sweep that ends this soon after its stamp is not worth a wait
# With no timing, a beam may have come a sweep before or after the stamp or, from a driver that
# stamps late, two sweeps before. These are the shares of each such shift's square to allow for.
UNKNOWN_SHARE, UNKNOWN_LATE_SHARE = 0.17, 0.1
UNSTEADINESS = 0.1  # the share by which the motion may differ from that of the sweep before
SPREAD = 3**0.5  # standard deviations from the middle of a uniform error to its ends


class Sweep:
    """When a scan's beams were taken and, once located, from where.

    Transforms are needed from `first` to `last`, in nanoseconds. `pose` is the one at the stamp.
    `timed` says whether each beam's time is known, and `lag_sigma` is the standard deviation, in
    seconds, of the error in time that all beams share.
    """

    def __init__(self, scan: Scan, stamp: int) -> None:
        self.scan = scan
        self.stamp = self.first = self.last = self.moment = stamp
        self.field = len(self.scan.values) * fabs(self.scan.angle_increment)
        self.located = self.timed = False
        self.pose = self.inverse = self.earlier = self.earliest = self.later = IDENTITY

    def set_timing(
        self, time_increment: float, scan_time: float, config: Config, learnt: Timing | None = None
    ) -> None:
        """Takes the duration from the message, and the timing as stated, or else as learnt."""
        beams = len(self.scan.values)
        seconds = (beams - 1) * fabs(time_increment)
        if not 0 < seconds < LONGEST_SWEEP:
            seconds = min(self.field / (2 * pi), 1.0) * fabs(scan_time)
        self.duration = int(seconds * 1e9) if seconds < LONGEST_SWEEP and beams > 1 else 0
        timing: Timing | None = STATED.get((config.sweep_direction, config.stamp_marks), learnt)
        if timing is None or self.stamp == 0:
            self.leave_untimed()
            return
        self.timing, self.timed = timing, True
        self.unit = self.duration * 1e-9 if self.timing.in_sweeps else 1.0
        self.lag_sigma = self.timing.shared_doubt * self.unit
        latest = self.timing.latest * self.unit
        self.first = self.stamp + int(min(self.timing.earliest * self.unit, 0.0) * 1e9)
        self.last = self.stamp + int(latest * 1e9 if latest > BRIEF else 0.0)

    def leave_untimed(self) -> None:
        self.timed, self.first, self.last = False, self.stamp, self.stamp
        self.lag_sigma = self.duration * 1e-9 / SPREAD

    def locate(self, chain: Chain, moment: int) -> None:
        """Finds the sensor at `moment`, which is the stamp on the clock of the transforms.

        Nothing after `last` is looked up, so the result does not depend on what else has arrived.
        """
        self.chain, self.moment, self.located = chain, moment, True
        ahead = moment - self.stamp
        if self.timed and chain.lacking(self.first + ahead, self.last + ahead) is not None:
            self.leave_untimed()
        self.pose = chain.at(moment)
        self.inverse = self.pose.inverse()
        self.earlier = self.inverse.compose(chain.at(moment - self.duration))
        if not self.timed:
            self.earliest = self.inverse.compose(chain.at(moment - 2 * self.duration))
            self.later = self.earlier.inverse()  # the motion is taken to go on as it was

    def lag(self, beam: int) -> float:
        """The seconds from the stamp until that beam was measured; 0 unless `timed`."""
        return self.timing.lag_at(self.place_of(beam)) * self.unit if self.timed else 0.0

    def place_of(self, beam: float) -> float:
        """A beam's place along the array, from 0 to 1. Beyond the ends, a whole turn goes round."""
        beams = len(self.scan.values)
        if self.field > WHOLE_TURN:
            beam -= beams * floor(beam / beams)
        return max(min(beam / max(beams - 1.0, 1.0), 1.0), 0.0)

    def lag_between(self, low: float, high: float) -> tuple[float, float]:
        """The lag of the beams from `low` to `high`, and its standard deviation.

        Where the sweep begins among them, the two sides are a whole sweep apart.
        """
        start, end = self.place_of(low), self.place_of(high)
        one, other = self.timing.lag_at(start), self.timing.lag_at(end)
        doubt = max(self.timing.doubt_at(start), self.timing.doubt_at(end))
        return (one + other) / 2 * self.unit, hypot(doubt, (one - other) / 2) * self.unit

    def pose_at(self, lag: float) -> Pose:
        return self.chain.at(self.moment + int(min(lag * 1e9, float(self.last - self.stamp))))

    def place(self, circle: Gaussian, detection: Detection) -> Pose:
        """Moves a detection's Gaussian to the target frame, and widens it for the motion.

        Returns the pose from which it was seen. Unless `located`, nothing changes.
        """
        pose = self.pose
        if not self.located:
            return pose
        back_x, back_y = self.shift(self.earlier, circle.x, circle.y)
        if self.timed:
            half = (detection.beam_count + 1) / 2.0
            lag, doubt = self.lag_between(detection.beam - half, detection.beam + half)
            pose = self.pose_at(lag)
            self.widen_about(circle, pose, lag, doubt)
        else:
            self.widen(circle, self.earliest, UNKNOWN_LATE_SHARE)
            self.widen(circle, self.earlier, UNKNOWN_SHARE)
            self.widen(circle, self.later, UNKNOWN_SHARE)
            circle.accumulate(-back_y, back_x, 0, UNSTEADINESS**2)
        # Motion while the beams cross the object also stretches and shears its outline.
        crossing = circle.radius / max(hypot(circle.x, circle.y), circle.radius) / self.field
        stretch = (crossing * hypot(back_x, back_y)) ** 2
        circle.xx += stretch
        circle.yy += stretch
        circle.rr += stretch
        move(circle, pose)
        return pose

    def widen(self, circle: Gaussian, other: Pose, share: float) -> None:
        """Allows for the circle having been seen from the `other` pose, with that weight."""
        dx, dy = self.shift(other, circle.x, circle.y)
        circle.accumulate(dx, dy, 0, share)

    def widen_about(self, circle: Gaussian, pose: Pose, lag: float, doubt: float) -> None:
        """Allows for an error in `lag` with the standard deviation `doubt`."""
        back = pose.inverse()
        before = back.compose(self.pose_at(lag - SPREAD * doubt))
        after = before.inverse()
        if (lag + SPREAD * doubt) * 1e9 <= self.last - self.stamp:
            after = back.compose(self.pose_at(lag + SPREAD * doubt))
        self.widen(circle, before, 0.5 / SPREAD**2)
        self.widen(circle, after, 0.5 / SPREAD**2)

    def to_scan(self, x: float, y: float, z: float) -> tuple[float, float, float]:
        """Where a point of the target frame shows in the scan, and how far off that may be."""
        seen_x, seen_y, _ = self.inverse.apply(x, y, z)
        if not (self.located and self.timed):
            dx, dy = self.shift(self.earliest, seen_x, seen_y)
            return seen_x, seen_y, hypot(dx, dy)
        # The point's beam is found at the stamp, so it may be off by the turn during its lag.
        step = self.scan.angle_increment
        middle = self.scan.angle_min + step * (len(self.scan.values) - 1) / 2.0
        aside = atan2(seen_y, seen_x) - middle
        aside -= 2 * pi * floor(aside / (2 * pi) + 0.5)
        beam = (len(self.scan.values) - 1) / 2.0 + aside / step
        dx, dy = self.shift(self.earlier, seen_x, seen_y)
        margin = min(2 * hypot(dx, dy) / max(hypot(seen_x, seen_y), 1e-3), 1.0) / fabs(step)
        lag, doubt = self.lag_between(beam - margin, beam + margin)
        seen_x, seen_y, _ = self.pose_at(lag).inverse().apply(x, y, z)
        early_x, early_y, _ = self.pose_at(lag - 2 * doubt).inverse().apply(x, y, z)
        return seen_x, seen_y, hypot(early_x - seen_x, early_y - seen_y)

    def shift(self, other: Pose, x: float, y: float) -> tuple[float, float]:
        """How far a point of the scan moves if it was really seen from the `other` pose."""
        moved_x, moved_y, _ = other.apply(x, y, 0)
        return moved_x - x, moved_y - y


def move(circle: Gaussian, pose: Pose) -> None:
    """Carries a circle through a pose, and projects it onto the x-y plane."""
    a, c, _ = pose.rotate(1, 0, 0)
    b, d, _ = pose.rotate(0, 1, 0)
    circle.x, circle.y, _ = pose.apply(circle.x, circle.y, 0)
    circle.xx, circle.xy, circle.yy = (
        circle.variance_along(a, b, 0),
        a * c * circle.xx + (a * d + b * c) * circle.xy + b * d * circle.yy,
        circle.variance_along(c, d, 0),
    )
    circle.xr, circle.yr = a * circle.xr + b * circle.yr, c * circle.xr + d * circle.yr


def arc_start_in(pose: Pose, detection: Detection) -> float:
    """Where the visible arc begins in the target frame. Upside down, its ends change places."""
    a, c, _ = pose.rotate(1, 0, 0)
    b, d, _ = pose.rotate(0, 1, 0)
    start = detection.arc_start + (detection.arc_span if a * d < b * c else 0.0)
    return atan2(c * cos(start) + d * sin(start), a * cos(start) + b * sin(start))
