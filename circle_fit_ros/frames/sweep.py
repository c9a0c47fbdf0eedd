"""Puts a scan's detections in the target frame, allowing for motion during the sweep."""

from __future__ import annotations

from typing import TYPE_CHECKING

from circle_fit_ros.config import Config
from circle_fit_ros.tracking.circle import Circle

if TYPE_CHECKING:
    from math import atan2, cos, fabs, hypot, pi, sin

    from circle_fit_ros.detection.results import Detection
    from circle_fit_ros.detection.scan import Scan
    from circle_fit_ros.frames.buffer import Chain
    from circle_fit_ros.geometry.pose import Pose
    from circle_fit_ros.tracking.estimate import Estimate, Sighting
else:
    from cython.cimports.circle_fit_ros.detection.results import Detection
    from cython.cimports.circle_fit_ros.detection.scan import Scan
    from cython.cimports.circle_fit_ros.frames.buffer import Chain
    from cython.cimports.circle_fit_ros.geometry.pose import Pose
    from cython.cimports.circle_fit_ros.tracking.estimate import Estimate, Sighting
    from cython.cimports.libc.math import atan2, cos, fabs, hypot, pi, sin

IDENTITY = Pose()
LONGEST_SWEEP = 2.0  # seconds; a driver that claims more has its units wrong
UNSTEADINESS = 0.1  # the share by which the motion may differ from that of the sweep before
ELAPSED_AT_STAMP = {"start": 0.0, "middle": 0.5, "end": 1.0}


class Sweep:
    """When a scan's beams were taken and, once located, from where.

    Transforms are needed from `first` to `last`, in nanoseconds. `pose` is the one at the stamp.
    """

    def __init__(self, scan: Scan, stamp: int) -> None:
        self.scan = scan
        self.stamp = self.first = self.last = stamp
        self.located = False
        self.pose = self.earlier = self.later = IDENTITY

    def set_timing(self, time_increment: float, scan_time: float, config: Config) -> None:
        """Takes the sweep's duration from the message, and its order from the parameters."""
        beams = len(self.scan.values)
        self.field = beams * fabs(self.scan.angle_increment)
        seconds = (beams - 1) * fabs(time_increment)
        if not 0 < seconds < LONGEST_SWEEP:
            seconds = min(self.field / (2 * pi), 1.0) * fabs(scan_time)
        self.duration = int(seconds * 1e9) if seconds < LONGEST_SWEEP and beams > 1 else 0
        self.timed = config.sweep_direction != "unknown" and self.stamp != 0
        self.reverse = config.sweep_direction == "reverse"
        self.first = self.last = self.stamp
        if self.timed:
            self.first -= int(ELAPSED_AT_STAMP[config.stamp_marks] * self.duration)
            self.last = self.first + self.duration

    def locate(self, chain: Chain, moment: int) -> None:
        """Finds the sensor at the stamp, and one sweep before and after it."""
        self.chain, self.located = chain, True
        self.pose = pose = chain.at(moment)
        # The motion is taken to go on as it was: what TF says later may not have arrived yet.
        self.earlier = pose.inverse().compose(chain.at(moment - self.duration))
        self.later = self.earlier.inverse()

    def sightings(self, detections: list[Detection]) -> list[Sighting]:
        """The detections in the target frame if located, or else in the scan's."""
        return [self.sight(detection) for detection in detections]

    def sight(self, detection: Detection) -> Sighting:
        estimate = Estimate.__new__(Estimate)
        estimate.read(detection)
        sighting = Sighting.__new__(Sighting)
        sighting.estimate, sighting.stamp = estimate, self.stamp
        sighting.probability, sighting.rmse = detection.probability, detection.rmse
        sighting.arc_start, sighting.arc_span = detection.arc_start, detection.arc_span
        sighting.beam_count, sighting.refined = detection.beam_count, detection.refined
        if self.located:
            self.place(sighting, detection)
        return sighting

    def place(self, sighting: Sighting, detection: Detection) -> None:
        """Moves a sighting from the scan's frame to the target frame."""
        pose, estimate = self.pose, sighting.estimate
        sharp = estimate.trace()
        back_x, back_y = self.shift(self.earlier, detection.x, detection.y)
        if self.has_time(detection):
            order = detection.beam / max(len(self.scan.values) - 1.0, 1.0)
            elapsed = (1 - order if self.reverse else order) * self.duration
            pose = self.chain.at(self.first + int(elapsed))
        else:
            # The beam came up to a sweep before or after the stamp: a mean square of one third.
            on_x, on_y = self.shift(self.later, detection.x, detection.y)
            estimate.widen(back_x, back_y, 0.5 / 3)
            estimate.widen(on_x, on_y, 0.5 / 3)
            estimate.widen(-back_y, back_x, UNSTEADINESS**2)
        # Motion while the beams cross the object also stretches and shears its outline.
        crossing = detection.radius / hypot(detection.x, detection.y) / self.field
        estimate.pad((crossing * hypot(back_x, back_y)) ** 2)
        estimate.blur = 1 - sharp / estimate.trace() if estimate.trace() > 0 else 0.0

        estimate.x, estimate.y, sighting.z = pose.apply(detection.x, detection.y, 0)
        a, c, _ = pose.rotate(1, 0, 0)
        b, d, _ = pose.rotate(0, 1, 0)
        estimate.map(a, b, c, d)
        upside_down = a * d < b * c
        start = detection.arc_start + (detection.arc_span if upside_down else 0.0)
        sighting.arc_start = atan2(c * cos(start) + d * sin(start), a * cos(start) + b * sin(start))

    def has_time(self, detection: Detection) -> bool:
        """Whether its beams share a known time. Those across the seam are a sweep apart."""
        margin = min(detection.beam, len(self.scan.values) - 1 - detection.beam)
        return self.timed and (self.field < 1.95 * pi or 2 * margin > detection.beam_count)

    def shift(self, other: Pose, x: float, y: float) -> tuple[float, float]:
        """How far a point of the scan moves if it was really seen from the `other` pose."""
        moved_x, moved_y, _ = other.apply(x, y, 0)
        return moved_x - x, moved_y - y


def published(sightings: list[Sighting]) -> list[Circle]:
    return [sighting.publish(sighting.estimate, 0, 0, 0) for sighting in sightings]
