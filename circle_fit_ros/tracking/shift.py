"""Finds the motion of the frame from still objects that seem to move together."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import sqrt

    from circle_fit_ros.geometry.gaussian import Gaussian
    from circle_fit_ros.geometry.pose import Pose
    from circle_fit_ros.tracking.estimate import POSE_JITTER, Estimate, mahalanobis
    from circle_fit_ros.tracking.neighbours import Neighbours
    from circle_fit_ros.tracking.reckoning import turn_about
else:
    from cython.cimports.circle_fit_ros.tracking.estimate import POSE_JITTER, mahalanobis
    from cython.cimports.circle_fit_ros.tracking.reckoning import turn_about
    from cython.cimports.libc.math import sqrt

SHIFT_SPREAD, TURN_SPREAD = 0.1, 0.03  # m and rad: the prior of a shift between two scans
# Chi-squares. A shift must explain this much, and that much without its best witness.
SIGNIFICANT, SECONDED = 14.0, 5.0
OUTLIER = 14.0
LEAP_ERROR, MAX_LEAP_ERROR = 0.15, 0.05  # of a leap's size, and m: the robot's own acceleration


class Offset:
    """An object at (x, y) from the sensor was seen (dx, dy) from its place, with a covariance."""

    x: float
    y: float
    dx: float
    dy: float
    xx: float
    xy: float
    yy: float

    def inform(self, shift: Gaussian) -> None:
        """Updates a shift: a Gaussian whose third coordinate is the angle about the sensor."""
        # As two independent measurements: dx, and what dx does not explain of dy.
        slope = self.xy / self.xx
        surprise = self.dx - shift.x + shift.radius * self.y
        shift.observe(1, 0, -self.y, surprise, shift.variance_along(1, 0, -self.y) + self.xx)
        lever = self.x + slope * self.y
        surprise = self.dy - slope * self.dx + slope * shift.x - shift.y - lever * shift.radius
        variance = shift.variance_along(-slope, 1, lever) + self.yy - slope * self.xy
        shift.observe(-slope, 1, lever, surprise, variance)

    def misfit(self, shift: Gaussian) -> float:
        """The chi-square that is left after the shift."""
        dx = self.dx - shift.x + shift.radius * self.y
        dy = self.dy - shift.y - shift.radius * self.x
        return mahalanobis(dx, dy, self.xx, self.xy, self.yy)

    def size(self) -> float:
        """The chi-square with no shift."""
        return mahalanobis(self.dx, self.dy, self.xx, self.xy, self.yy)


def offset_of(place: Estimate, seen: Estimate, looseness: float, x: float, y: float) -> Offset:
    """For a sensor at (x, y). `looseness` is a variance by which the place alone may be off."""
    offset = Offset.__new__(Offset)
    offset.x, offset.y = place.x - x, place.y - y
    offset.dx, offset.dy = seen.x - place.x, seen.y - place.y
    offset.xx = place.xx + seen.xx + looseness
    offset.xy = place.xy + seen.xy
    offset.yy = place.yy + seen.yy + looseness
    return offset


def common_shift(offsets: list[Offset], x: float, y: float, fewest: int) -> Pose | None:
    """The shift that most of the offsets share, and at least `fewest`, or None."""
    fewest = max(fewest, len(offsets) // 2 + 1)
    while len(offsets) >= fewest:
        shift, worst = fitted(offsets), 0.0
        for offset in offsets:
            worst = max(worst, offset.misfit(shift))
        if worst < OUTLIER:
            shared = is_shared(offsets, shift)
            return turn_about(x, y, shift.radius, shift.x, shift.y) if shared else None
        offsets = [offset for offset in offsets if offset.misfit(shift) < max(OUTLIER, 0.7 * worst)]
    return None


def fitted(offsets: list[Offset]) -> Gaussian:
    shift = Gaussian.__new__(Gaussian)
    shift.x = shift.y = shift.radius = 0
    shift.clear()
    shift.xx, shift.yy, shift.rr = SHIFT_SPREAD**2, SHIFT_SPREAD**2, TURN_SPREAD**2
    for offset in offsets:
        offset.inform(shift)
    return shift


def is_shared(offsets: list[Offset], shift: Gaussian) -> bool:
    """Whether the shift explains more than chance does, and more than one object's own move."""
    total = largest = 0.0
    for offset in offsets:
        gain = offset.size() - offset.misfit(shift)
        total, largest = total + gain, max(largest, gain)
    return total > SIGNIFICANT and total - largest > SECONDED


def extent_of(offsets: list[Offset]) -> tuple[float, float, float]:
    """The middle of the objects, from the sensor, and the distance from it to the farthest."""
    x = y = spread = 0.0
    for offset in offsets:
        x, y = x + offset.x / len(offsets), y + offset.y / len(offsets)
    for offset in offsets:
        spread = max(spread, sqrt((offset.x - x) ** 2 + (offset.y - y) ** 2))
    return x, y, spread


def agreement(
    places: list[Estimate], shift: Pose, sightings: Neighbours, leap: float
) -> tuple[float, int]:
    """How well the shifted places meet sightings, as a chi-square saved, and how many do."""
    slack = POSE_JITTER**2 + min(LEAP_ERROR * leap, MAX_LEAP_ERROR) ** 2
    total, count = 0.0, 0
    for place in places:
        x, y, _ = shift.apply(place.x, place.y, 0)
        best, own = 0.0, slack + (place.xx + place.yy) * (1 - place.blur) / 2
        for index in sightings.near(x, y, min(sqrt(OUTLIER * (own + sightings.vaguest)), 0.5)):
            seen = sightings.estimates[index]
            # Without the blur, since a leap passes for motion during the sweep.
            variance = own + (seen.xx + seen.yy) * (1 - seen.blur) / 2
            misfit = ((seen.x - x) ** 2 + (seen.y - y) ** 2) / variance
            best = max(best, OUTLIER - misfit - place.radius_misfit(seen))
        total, count = total + best, count + (best > 0)
    return total, count
