"""A Gaussian over the body's pose, and how well a circle and a post agree under it."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import atan2, cos, log, pi, sin, sqrt

    from circle_fit_ros.geometry.gaussian import Gaussian
    from circle_fit_ros.localisation.view import Spot
else:
    from cython.cimports.circle_fit_ros.geometry.gaussian import Gaussian
    from cython.cimports.circle_fit_ros.localisation.view import Spot
    from cython.cimports.libc.math import atan2, cos, log, pi, sin, sqrt

GATE = 4.5  # standard deviations


class Belief(Gaussian):
    """A Gaussian whose third coordinate, the base class's `radius`, is the yaw."""

    cos: float
    sin: float

    def __init__(self, x: float, y: float, yaw: float, covariance: tuple[float, ...]) -> None:
        self.x, self.y = x, y
        self.set_yaw(yaw)
        self.xx, self.xy, self.xr, _, self.yy, self.yr, _, _, self.rr = covariance

    def mean(self) -> tuple[float, float, float]:
        return self.x, self.y, atan2(self.sin, self.cos)

    def covariance(self) -> tuple[float, ...]:
        return self.xx, self.xy, self.xr, self.xy, self.yy, self.yr, self.xr, self.yr, self.rr

    def set_yaw(self, yaw: float) -> None:
        self.radius, self.cos, self.sin = yaw, cos(yaw), sin(yaw)

    def become(self, other: Belief) -> None:
        self.assign(other)
        self.cos, self.sin = other.cos, other.sin

    def copy(self) -> Belief:
        twin = Belief.__new__(Belief)
        twin.become(self)
        return twin

    def loosen(self, shift: float, turn: float) -> None:
        """Allows for further errors with these standard deviations."""
        self.xx += shift * shift
        self.yy += shift * shift
        self.rr += turn * turn

    def log_volume(self) -> float:
        """The log of the volume of poses that it leaves open: one over its peak density."""
        minor = self.xx * self.yy - self.xy * self.xy
        tied = self.yy * self.xr**2 - 2 * self.xy * self.xr * self.yr + self.xx * self.yr**2
        return log((2 * pi) ** 3 * (self.rr * minor - tied)) / 2

    def distance_to(self, other: Belief) -> float:
        """The squared distance between the means, in standard deviations of their difference."""
        both = self.copy()
        both.add(other)
        both.invert()
        turn = other.radius - self.radius
        return both.variance_along(other.x - self.x, other.y - self.y, atan2(sin(turn), cos(turn)))

    def rotate(self, x: float, y: float) -> tuple[float, float]:
        """A direction of the body, in the map."""
        return self.cos * x - self.sin * y, self.sin * x + self.cos * y

    def to_body(self, x: float, y: float) -> tuple[float, float]:
        x, y = x - self.x, y - self.y
        return self.cos * x + self.sin * y, self.cos * y - self.sin * x

    def spread_at(self, x: float, y: float) -> float:
        """The summed variance in the map of a point of the body."""
        x, y = self.rotate(x, y)
        return self.variance_along(1, 0, -y) + self.variance_along(0, 1, x)


class Gate:
    """Where in the map a belief expects the post of a spot: (x, y), and within `reach` of it."""

    x: float
    y: float
    reach: float
    ux: float
    uy: float
    lever_along: float
    lever_across: float
    noise_along: float
    noise_across: float
    along: float
    across: float
    shared: float

    def open(self, belief: Belief, spot: Spot, is_centred: bool) -> None:
        """`is_centred` says that the belief's mean already fits the spot."""
        x, y = belief.rotate(spot.x, spot.y)
        ux, uy = belief.rotate(spot.ux, spot.uy)
        self.x, self.y, self.ux, self.uy = belief.x + x, belief.y + y, ux, uy
        # How far a change of yaw moves the spot along its beam, and across it.
        along, across = x * uy - y * ux, x * ux + y * uy
        self.lever_along, self.lever_across = along, across
        # It moves on an arc, which a linear filter takes for a line.
        arc = 0.0 if is_centred else (x * x + y * y) * belief.rr**2 / 2
        self.noise_along, self.noise_across = spot.gate_along + arc, spot.gate_across + arc
        var_along = belief.variance_along(ux, uy, along)
        var_across = belief.variance_along(-uy, ux, across)
        summed = belief.variance_along(ux - uy, uy + ux, along + across)
        self.shared = (summed - var_along - var_across) / 2
        self.along, self.across = var_along + self.noise_along, var_across + self.noise_across
        self.reach = GATE * sqrt(self.along + self.across)

    def misfit(self, x: float, y: float, variance: float) -> float:
        """The chi-square of a post at (x, y), itself known to that variance."""
        x, y = x - self.x, y - self.y
        along, across = x * self.ux + y * self.uy, y * self.ux - x * self.uy
        var_along, var_across = self.along + variance, self.across + variance
        crossed = var_across * along**2 - 2 * self.shared * along * across + var_along * across**2
        return crossed / (var_along * var_across - self.shared**2)

    def log_area(self, variance: float) -> float:
        area = (self.along + variance) * (self.across + variance) - self.shared**2
        return log(4 * pi * pi * area) / 2

    def close(self, belief: Belief, x: float, y: float, variance: float) -> None:
        """Updates the belief with the spot being the post at (x, y)."""
        ux, uy, lever = self.ux, self.uy, self.lever_across
        x, y = x - self.x, y - self.y
        old_x, old_y, old_yaw = belief.x, belief.y, belief.radius
        belief.observe(ux, uy, self.lever_along, x * ux + y * uy, self.along + variance)
        moved = (
            (belief.y - old_y) * ux - (belief.x - old_x) * uy + (belief.radius - old_yaw) * lever
        )
        total = belief.variance_along(-uy, ux, lever) + self.noise_across + variance
        belief.observe(-uy, ux, lever, y * ux - x * uy - moved, total)
        belief.set_yaw(belief.radius)
