"""Al-Sharadqah and Chernov's hyperaccurate algebraic circle fit."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from circle_fit_ros.geometry.points import as_pairs, require_finite

if TYPE_CHECKING:
    from math import fabs, isfinite, sqrt
else:
    from cython.cimports.libc.math import fabs, isfinite, sqrt

FITTED, IDENTICAL, COLLINEAR = 0, 1, 2
SMALLEST_SCALE = 1e-290  # dividing by less overflows


class HyperFit:
    """A fitted circle.

    `rmse` is the RMS distance from the points to it, in m, and `algebraic_rmse` the RMS of
    squared distance to the centre minus squared radius, in m².
    """

    x: float
    y: float
    radius: float
    rmse: float
    algebraic_rmse: float

    def __repr__(self) -> str:
        return f"HyperFit(x={self.x}, y={self.y}, radius={self.radius}, rmse={self.rmse})"

    def solve(self, points: NDArray[np.float64], start: int, stop: int) -> int:
        """Fit points[start:stop], and say whether they define a circle."""
        self.normalise(points, start, stop)
        if self.scale < SMALLEST_SCALE:
            return IDENTICAL

        xx = yy = xy = xz = yz = zz = 0.0
        cos, sin = self.axis_x / self.scale, self.axis_y / self.scale
        for i in range(start, stop):
            dx, dy = points[i, 0] - self.x, points[i, 1] - self.y
            x, y = dx * cos + dy * sin, dy * cos - dx * sin
            z = x * x + y * y
            xx, yy, xy = xx + x * x, yy + y * y, xy + x * y
            xz, yz, zz = xz + x * z, yz + y * z, zz + z * z
        share = 1.0 / (stop - start)
        xx, yy, xy = xx * share, yy * share, xy * share
        xz, yz, mean_z = xz * share, yz * share, xx + yy
        variance_z = zz * share - mean_z * mean_z

        # Points on a line still stray from it by the rounding of their coordinates.
        rounding = 1e-15 * (1 + (fabs(self.x) + fabs(self.y)) / self.scale)
        spread = xx * yy - xy * xy
        if spread <= rounding * rounding * xx + 1e-14 * xx * yy:
            return COLLINEAR

        # det(M - root H) is a quartic that is convex up to its first positive root, the
        # eigenvalue wanted, so Newton's method climbs to it from 0 without overshoot.
        constant = variance_z * spread - xz * xz * yy + 2 * xz * yz * xy - yz * yz * xx
        linear = xz * xz + yz * yz - mean_z * (variance_z + 4 * spread)
        quadratic = variance_z + 4 * (mean_z * mean_z - spread)
        root = 0.0
        for _ in range(100):
            value = constant + root * (linear + root * (quadratic - 4 * root * root))
            step = -value / (linear + root * (2 * quadratic - 16 * root * root))
            if not step > 1e-15 * root:
                break
            root += step

        determinant = (xx - root) * (yy - root) - xy * xy
        if not determinant > 1e-14 * spread:
            return COLLINEAR
        x = (xz * (yy - root) - yz * xy) / (2 * determinant)
        y = (yz * (xx - root) - xz * xy) / (2 * determinant)
        self.radius = self.scale * sqrt(x * x + y * y + mean_z - 2 * root)
        self.x += self.scale * (x * self.axis_x - y * self.axis_y)
        self.y += self.scale * (x * self.axis_y + y * self.axis_x)
        return FITTED if isfinite(self.x + self.y + self.radius) else COLLINEAR

    def normalise(self, points: NDArray[np.float64], start: int, stop: int) -> None:
        """Find the centroid, the size and the long axis, along which moments keep their digits."""
        first_x, first_y = points[start, 0], points[start, 1]
        sum_x = sum_y = far_x = far_y = scale = 0.0
        for i in range(start, stop):
            dx, dy = points[i, 0] - first_x, points[i, 1] - first_y
            sum_x, sum_y = sum_x + dx, sum_y + dy
            if fabs(dx) + fabs(dy) > scale:
                far_x, far_y, scale = dx, dy, fabs(dx) + fabs(dy)
        self.x = first_x + sum_x / (stop - start)
        self.y = first_y + sum_y / (stop - start)
        self.scale = scale
        if scale > 0:
            far_x, far_y = far_x / scale, far_y / scale
            length = sqrt(far_x * far_x + far_y * far_y)
            self.axis_x, self.axis_y = far_x / length, far_y / length

    def measure(self, points: NDArray[np.float64], start: int, stop: int) -> None:
        """Set both residuals for the present centre and radius."""
        geometric = algebraic = 0.0
        per_radius = 1 / self.radius
        for i in range(start, stop):
            dx, dy = (points[i, 0] - self.x) * per_radius, (points[i, 1] - self.y) * per_radius
            squared = dx * dx + dy * dy
            miss = sqrt(squared) - 1
            geometric += miss * miss
            algebraic += (squared - 1) * (squared - 1)
        self.rmse = self.radius * sqrt(geometric / (stop - start))
        self.algebraic_rmse = self.radius * self.radius * sqrt(algebraic / (stop - start))


def fit_hyper(points: ArrayLike) -> HyperFit:
    """Fit a circle to (n, 2) points, with no bias to second order in the noise.

    Raises ValueError for fewer than three points, or collinear, identical or non-finite ones.
    The method is from A. Al-Sharadqah and N. Chernov, "Error analysis for circle fitting
    algorithms", Electronic Journal of Statistics 3 (2009), 886-911.

    >>> round(fit_hyper([(1, 7), (2, 6), (5, 8), (7, 7), (9, 5), (3, 7)]).radius, 6)
    4.827575
    """
    array = as_pairs(points, 3)
    fit = HyperFit()
    outcome = fit.solve(array, 0, len(array))
    # A non-finite point spoils the result, so a good fit needs no pass to look for one.
    if outcome != FITTED:
        require_finite(array)
    if outcome == IDENTICAL:
        raise ValueError("the points are identical, so they define no circle")
    if outcome == COLLINEAR:
        raise ValueError("the points are collinear: a straight line fits better than any circle")
    fit.measure(array, 0, len(array))
    return fit
