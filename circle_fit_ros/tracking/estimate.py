"""A circle's centre and radius with their covariance, and the algebra on them."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from circle_fit_ros.geometry.gaussian import Gaussian
    from circle_fit_ros.geometry.pose import Pose
else:
    from cython.cimports.circle_fit_ros.geometry.gaussian import Gaussian

POSE_JITTER = 0.01  # m that a still object may seem to move, since TF has no covariance


class Estimate(Gaussian):
    """A Gaussian whose `blur` is the share of its covariance due to motion during a sweep.

    `lever` is how much the radius grows for each radian by which the beam swells an outline.
    """

    blur: float
    lever: float

    def copy(self) -> Estimate:
        twin = Estimate.__new__(Estimate)
        twin.assign(self)
        twin.blur, twin.lever = self.blur, self.lever
        return twin

    def trace(self) -> float:
        return self.xx + self.yy + self.rr

    def widen(self, dx: float, dy: float, share: float) -> None:
        """Allows for an error of the centre along (dx, dy), with that share of its square."""
        self.accumulate(dx, dy, 0, share)

    def pad(self, variance: float) -> None:
        """Allows for an independent error in each of the three."""
        self.xx += variance
        self.yy += variance
        self.rr += variance

    def map(self, a: float, b: float, c: float, d: float) -> None:
        """Carries the covariance through the map [[a, b], [c, d]] of the centre."""
        self.xx, self.xy, self.yy = (
            a * a * self.xx + 2 * a * b * self.xy + b * b * self.yy,
            a * c * self.xx + (a * d + b * c) * self.xy + b * d * self.yy,
            c * c * self.xx + 2 * c * d * self.xy + d * d * self.yy,
        )
        self.xr, self.yr = a * self.xr + b * self.yr, c * self.xr + d * self.yr

    def carried(self, shift: Pose) -> Estimate:
        """The same after a level motion."""
        moved = self.copy()
        moved.x, moved.y, _ = shift.apply(self.x, self.y, 0)
        cosine, sine, _ = shift.rotate(1, 0, 0)
        moved.map(cosine, -sine, sine, cosine)
        return moved

    def deflated(self, swelling: float) -> Estimate:
        """The same without what a swelling of that many radians adds."""
        slimmer = self.copy()
        slimmer.assume_radius(max(self.radius - swelling * self.lever, self.radius / 3), self.rr)
        return slimmer

    def radius_misfit(self, other: Estimate) -> float:
        """The chi-square of their radii. Legs and trunks are not quite round, so theirs vary."""
        variance = self.rr + other.rr + (0.01 + 0.1 * self.radius) ** 2
        return (other.radius - self.radius) ** 2 / variance

    def assume_radius(self, radius: float, variance: float) -> None:
        """Replaces what is known of the radius, and moves the centre as their correlation says."""
        slope_x, slope_y = self.xr / self.rr, self.yr / self.rr
        self.x += slope_x * (radius - self.radius)
        self.y += slope_y * (radius - self.radius)
        self.widen(slope_x, slope_y, variance - self.rr)
        self.radius, self.rr = radius, variance
        self.xr, self.yr = slope_x * variance, slope_y * variance

    def blend(self, other: Estimate, share: float) -> None:
        """Covariance intersection, which holds however the two errors are correlated."""
        mine, theirs = (1 - share) * other.trace(), share * self.trace()
        self.blur += theirs / (mine + theirs) * (other.blur - self.blur)
        mine, theirs = (1 - share) * other.rr, share * self.rr
        self.lever += theirs / (mine + theirs) * (other.lever - self.lever)
        self.fuse(other, 1 - share, share)


def mahalanobis(dx: float, dy: float, xx: float, xy: float, yy: float) -> float:
    """The squared length of an offset, in standard deviations of a 2x2 covariance."""
    return (yy * dx * dx - 2 * xy * dx * dy + xx * dy * dy) / (xx * yy - xy * xy)
