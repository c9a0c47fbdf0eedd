"""Where a still object stands: its fused sightings, and the allowances that they need."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import hypot

    from circle_fit_ros.geometry.pose import Pose
    from circle_fit_ros.tracking.estimate import POSE_JITTER, Estimate, mahalanobis
    from circle_fit_ros.tracking.fusion import Fusion
    from circle_fit_ros.tracking.outline import Outline
    from circle_fit_ros.tracking.reckoning import DRIFT, turn_about
    from circle_fit_ros.tracking.swelling import Swelling
else:
    from cython.cimports.circle_fit_ros.tracking.estimate import POSE_JITTER, mahalanobis
    from cython.cimports.circle_fit_ros.tracking.reckoning import DRIFT, turn_about
    from cython.cimports.libc.math import hypot

UNEVENNESS = 0.06  # of the radius, by which the fit of a trunk or leg varies with the view
CURVATURE_ERROR = 0.3  # of the amount by which an oval's half axes differ from their mean
USUAL_SURPRISE = 4.0  # chi-square of a radius: two standard deviations
STRAY = 14.0  # chi-square of two degrees, exceeded by chance once in a thousand
LOOSEST = 0.3  # m, the most drift that is allowed for, as a standard deviation
LAG_GAIN, REAL_LAG = 0.2, 9.0  # the share of an offset that the lag takes in, and a chi-square
FASTEST_CREEP = 0.02  # m/s; a faster one is left to show as motion


class Footing:
    """`removed` is the angle of `swelling` that has been taken out of the sightings so far.

    `travel` is the way that the robot had gone at the last of them, and `loose` the variance of
    drift that they have not pinned down. The lag is how far recent ones keep to one side.
    """

    def __init__(self, fusion: Fusion, swelling: Swelling, travel: float) -> None:
        self.fusion, self.swelling, self.travel = fusion, swelling, travel
        self.removed = self.swelling.angle
        self.lag_x = self.lag_y = self.loose = 0.0

    def jitter(self) -> float:
        """The variance by which it seems to move while it stands still."""
        return POSE_JITTER**2 + (UNEVENNESS * self.fusion.estimate.radius) ** 2

    def looseness(self, travel: float) -> float:
        """The variance by which odometry may have drifted from it, on either axis."""
        return min(self.loose + (DRIFT * max(travel - self.travel, 0.0)) ** 2, LOOSEST**2)

    def tempered(self, seen: Estimate) -> Estimate:
        """A fit whose radius is far off, as of a fragment, is less sure than it claims."""
        own = self.fusion.estimate
        variance = own.rr + seen.rr + (UNEVENNESS * own.radius) ** 2
        surprise = (seen.radius - own.radius) ** 2 / variance / USUAL_SURPRISE
        if surprise < 1:
            return seen
        seen = seen.copy()
        seen.scale(surprise * surprise)
        return seen

    def deflate(self, swelling: Swelling) -> None:
        """Takes out of the sightings what has been learnt since. The next has that `swelling`."""
        if self.swelling.angle != self.removed:
            self.fusion.deflate(self.swelling.angle - self.removed)
        self.swelling, self.removed = swelling, swelling.angle

    def drift_to(
        self, seen: Estimate, trust: float, travel: float, jitter: float
    ) -> tuple[float, float]:
        """The part of a sighting's offset that is drift, if only drift explains that offset.

        A doubtful sighting, with little `trust`, leaves most of the drift to later ones.
        """
        own, loose = self.fusion.estimate, self.looseness(travel)
        gain = trust * trust * loose / (loose + (seen.xx + seen.yy) / 2)
        self.loose = (1 - gain) * loose
        if straying(own, seen, jitter) > STRAY / 2 and straying(own, seen, jitter + loose) < STRAY:
            return gain * (seen.x - own.x), gain * (seen.y - own.y)
        return 0.0, 0.0

    def follow_creep(self, seen: Estimate, seconds: float) -> None:
        fused = self.fusion.estimate
        gain = LAG_GAIN * min(4 * (fused.trace() + self.jitter()) / seen.trace(), 1.0)
        self.lag_x += gain * (seen.x - fused.x - self.lag_x)
        self.lag_y += gain * (seen.y - fused.y - self.lag_y)
        # A lag that the errors cannot explain is real, and is made up for.
        lag = mahalanobis(self.lag_x, self.lag_y, fused.xx, fused.xy, fused.yy)
        if lag > REAL_LAG and seconds > 0:
            share = min(1 - REAL_LAG / lag, FASTEST_CREEP * seconds / hypot(self.lag_x, self.lag_y))
            self.fusion.carry(turn_about(0, 0, 0, share * self.lag_x, share * self.lag_y))
            self.lag_x, self.lag_y = (1 - share) * self.lag_x, (1 - share) * self.lag_y

    def place(self, outline: Outline | None) -> Estimate:
        """The circle, by all that is known now."""
        place = self.fusion.estimate.deflated(self.swelling.angle - self.removed)
        if outline is not None and outline.radius > 0:
            # The sharper of the two has more say. An oval's curvature is not quite its size.
            error = CURVATURE_ERROR * outline.ovality + UNEVENNESS / 2 * place.radius
            fitted = place.rr + (max(outline.oval, outline.spoilt) * error) ** 2
            share = fitted**2 / (fitted**2 + outline.variance**2)
            growth = outline.radius - place.radius
            variance = fitted + share * (outline.variance - fitted + (1 - share) * growth**2)
            place.assume_radius(place.radius + share * growth, variance)
        place.widen(self.lag_x, self.lag_y, 1)
        return place

    def carry(self, shift: Pose) -> None:
        self.fusion.carry(shift)
        self.lag_x = self.lag_y = 0.0


def straying(rest: Estimate, seen: Estimate, variance: float) -> float:
    """The chi-square of a sighting's offset from a place of rest, with that variance added."""
    xx, xy, yy = rest.xx + seen.xx + variance, rest.xy + seen.xy, rest.yy + seen.yy + variance
    return mahalanobis(seen.x - rest.x, seen.y - rest.y, xx, xy, yy)
