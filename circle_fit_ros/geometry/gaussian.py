"""A Gaussian over (x, y, radius)."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import exp, isfinite, sqrt

    from circle_fit_ros.detection.results import Detection
else:
    from cython.cimports.libc.math import exp, isfinite, sqrt

ROOT_TAU = sqrt(6.283185307179586)


def normal_density(offset: float, variance: float) -> float:
    exponent = offset * offset / (2 * variance)
    return exp(-exponent) / (ROOT_TAU * sqrt(variance)) if exponent < 40 else 0.0


class Gaussian:
    """A mean and a symmetric matrix. A direction (x, y, radius) names a linear function of it."""

    x: float
    y: float
    radius: float
    xx: float
    xy: float
    xr: float
    yy: float
    yr: float
    rr: float

    def assign(self, other: "Gaussian") -> None:
        self.x, self.y, self.radius = other.x, other.y, other.radius
        self.xx, self.xy, self.xr = other.xx, other.xy, other.xr
        self.yy, self.yr, self.rr = other.yy, other.yr, other.rr

    def read(self, circle: "Detection") -> None:
        self.x, self.y, self.radius = circle.x, circle.y, circle.radius
        self.xx, self.xy, self.xr = circle.var_x, circle.cov_xy, circle.cov_xr
        self.yy, self.yr, self.rr = circle.var_y, circle.cov_yr, circle.var_r

    def write(self, circle: "Detection") -> None:
        circle.x, circle.y, circle.radius = self.x, self.y, self.radius
        circle.var_x, circle.cov_xy, circle.cov_xr = self.xx, self.xy, self.xr
        circle.var_y, circle.cov_yr, circle.var_r = self.yy, self.yr, self.rr

    def clear(self) -> None:
        self.xx = self.xy = self.xr = self.yy = self.yr = self.rr = 0

    def add(self, other: "Gaussian") -> None:
        self.xx, self.xy, self.xr = self.xx + other.xx, self.xy + other.xy, self.xr + other.xr
        self.yy, self.yr, self.rr = self.yy + other.yy, self.yr + other.yr, self.rr + other.rr

    def accumulate(self, x: float, y: float, radius: float, weight: float) -> None:
        """Add a direction's weighted outer product to the matrix."""
        self.xx += weight * x * x
        self.xy += weight * x * y
        self.xr += weight * x * radius
        self.yy += weight * y * y
        self.yr += weight * y * radius
        self.rr += weight * radius * radius

    def sandwich(self, outer: "Gaussian") -> None:
        """Multiply the matrix by another on both sides."""
        o = outer
        xx = self.variance_along(o.xx, o.xy, o.xr)
        yy = self.variance_along(o.xy, o.yy, o.yr)
        rr = self.variance_along(o.xr, o.yr, o.rr)
        xy = (self.variance_along(o.xx + o.xy, o.xy + o.yy, o.xr + o.yr) - xx - yy) / 2
        xr = (self.variance_along(o.xx + o.xr, o.xy + o.yr, o.xr + o.rr) - xx - rr) / 2
        yr = (self.variance_along(o.xy + o.xr, o.yy + o.yr, o.yr + o.rr) - yy - rr) / 2
        self.xx, self.xy, self.xr, self.yy, self.yr, self.rr = xx, xy, xr, yy, yr, rr

    def is_sound(self) -> bool:
        """Whether it is a finite circle with a positive definite covariance."""
        minor = self.xx * self.yy - self.xy * self.xy
        tied = self.yy * self.xr**2 - 2 * self.xy * self.xr * self.yr + self.xx * self.yr**2
        finite = isfinite(self.x + self.y + self.radius + self.xx + self.yy + self.rr)
        return finite and self.radius > 0 and self.xx > 0 and minor > 0 and self.rr * minor > tied

    def invert(self) -> float:
        """Invert the matrix in place, and return the determinant that it had."""
        xx, xy, xr, yy, yr, rr = self.xx, self.xy, self.xr, self.yy, self.yr, self.rr
        self.xx, self.xy, self.xr = yy * rr - yr * yr, xr * yr - xy * rr, xy * yr - xr * yy
        self.yy, self.yr, self.rr = xx * rr - xr * xr, xy * xr - xx * yr, xx * yy - xy * xy
        determinant = xx * self.xx + xy * self.xy + xr * self.xr
        self.scale(1 / determinant)
        return determinant

    def fuse(self, other: "Gaussian", own_weight: float, other_weight: float) -> None:
        """Multiply this density by another, each raised to its weight.

        Weights of 1 suit independent errors. Weights that sum to 1 give covariance intersection,
        which holds however the errors are correlated.
        """
        pull: Gaussian = Gaussian.__new__(Gaussian)
        pull.assign(other)
        pull.invert()
        pull.scale(other_weight)
        # About our own mean, which keeps the digits of map coordinates.
        dx, dy, dr = other.x - self.x, other.y - self.y, other.radius - self.radius
        pull.x = pull.y = pull.radius = 0
        pull.revise(dx, dy, dr, 1, 0)
        self.invert()
        self.scale(own_weight)
        self.add(pull)
        self.invert()
        self.revise(pull.x, pull.y, pull.radius, 1, 0)

    def allow_for(self, other: "Gaussian", chance: float) -> None:
        """Keep the mean, and widen the covariance for the chance that `other` holds instead."""
        if not chance > 0.01:
            return
        self.scale((1 - chance) / chance)
        self.add(other)
        self.accumulate(other.x - self.x, other.y - self.y, other.radius - self.radius, 1)
        self.scale(chance)

    def scale(self, factor: float) -> None:
        self.xx, self.xy, self.xr = self.xx * factor, self.xy * factor, self.xr * factor
        self.yy, self.yr, self.rr = self.yy * factor, self.yr * factor, self.rr * factor

    def variance_along(self, x: float, y: float, radius: float) -> float:
        crossed = x * y * self.xy + x * radius * self.xr + y * radius * self.yr
        return x * x * self.xx + y * y * self.yy + radius * radius * self.rr + 2 * crossed

    def observe(self, x: float, y: float, radius: float, surprise: float, variance: float) -> None:
        """Kalman's update, for a measurement whose surprise has this total variance."""
        self.revise(x, y, radius, surprise / variance, 1 / variance)

    def revise(self, x: float, y: float, radius: float, shift: float, shrink: float) -> None:
        """Where a direction has variance v, add shift * v to its mean and take shrink * v² off."""
        gain_x = self.xx * x + self.xy * y + self.xr * radius
        gain_y = self.xy * x + self.yy * y + self.yr * radius
        gain_r = self.xr * x + self.yr * y + self.rr * radius
        self.x += shift * gain_x
        self.y += shift * gain_y
        self.radius += shift * gain_r
        self.accumulate(gain_x, gain_y, gain_r, -shrink)
