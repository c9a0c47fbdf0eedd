"""A segment's face as a few smooth modes: level, slope, bend and two finer ones.

Heights are in inverse depth, where a line stays straight and the noise stays vertical. Near the
segment they are about in metres behind it.
"""

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from math import sqrt

    from circle_fit_ros.detection.segments.samples import Samples
    from circle_fit_ros.detection.segments.trails import mixing_error
else:
    from cython.cimports.circle_fit_ros.detection.segments.trails import mixing_error
    from cython.cimports.libc.math import sqrt

# A smooth departure from a shape is spread over this many modes.
MODES = 7
# Noise explains at most this many times its expected share of what the modes leave.
FINE_SLACK = 1.5


class Profile:
    """Every model weighs the samples by `weights`, the inverse variances of their ranges.

    `slope` and `bend` are the coefficients of the orthogonal polynomials of degree 1 and 2, about
    `middle`. The misfits are chi-squares: of a line, of a parabola, and the `fine` part that is
    noise whatever the shape. `unit` is the variance of a mode's RMS height, and of the `level`.
    """

    moments: list[float]
    products: list[float]
    earlier: list[float]
    earlier_products: list[float]
    level: float
    middle: float
    slope: float
    slope_variance: float
    bend: float
    bend_variance: float
    line_misfit: float
    parabola_misfit: float
    fine: float
    unit: float
    modes: int

    def __init__(self) -> None:
        self.weights, self.rows = np.zeros(0), np.zeros((0, 3))

    def reserve(self, count: int) -> None:
        if count > len(self.weights):
            self.weights, self.rows = np.zeros(2 * count), np.zeros((2 * count, 3))

    def weigh(self, samples: "Samples", start: int, stop: int, noise: float, sway: float) -> None:
        """Set the weights. On a slope, pointing off by `sway` of a spacing changes the range."""
        last = stop - 1
        for i in range(start + 1, last):
            error = sway * (samples.ranges[i + 1] - samples.ranges[i - 1]) / 2
            self.weights[i - start] = 1 / (noise * noise + error * error)
        self.weights[0] = self.weights[last - start] = 1 / (noise * noise)
        if stop - start > 2:
            self.weights[0] = self.end_weight(samples, start, -1, noise, sway)
            self.weights[last - start] = self.end_weight(samples, last, 1, noise, sway)

    def end_weight(
        self, samples: "Samples", index: int, side: int, noise: float, sway: float
    ) -> float:
        error: float = sway * (samples.ranges[index] - samples.ranges[index - side])
        return 1 / (noise * noise + error * error + mixing_error(samples, index, side, noise) ** 2)

    def measure(self, samples: "Samples", start: int, stop: int, distance: float) -> None:
        """Fill `rows` with each sample's across, height and weight, and find the modes."""
        x = samples.directions[start, 0] + samples.directions[stop - 1, 0]
        y = samples.directions[start, 1] + samples.directions[stop - 1, 1]
        scale = 1 / (sqrt(x * x + y * y) * distance)
        self.axis_x, self.axis_y, self.distance = x * scale, y * scale, distance
        per_square = 1 / (distance * distance)
        m0 = m1 = m2 = m3 = m4 = m5 = m6 = m7 = m8 = p0 = p1 = p2 = p3 = p4 = squares = 0.0
        for row in range(stop - start):
            i = start + row
            depth = self.depth(samples, i)
            nearness = distance / depth
            t, z = self.aside(samples, i) * nearness, distance - nearness
            w = self.weights[row] * per_square * (depth * samples.ranges[i]) ** 2
            self.rows[row, 0], self.rows[row, 1], self.rows[row, 2] = t, z, w
            tt = t * t
            w1, w2, w3, w4 = w * t, w * tt, w * t * tt, w * tt * tt
            m0, m1, m2, m3, m4 = m0 + w, m1 + w1, m2 + w2, m3 + w3, m4 + w4
            m5, m6, m7, m8 = m5 + w3 * tt, m6 + w4 * tt, m7 + w3 * tt * tt, m8 + w4 * tt * tt
            p0, p1, p2, p3, p4 = p0 + w * z, p1 + w1 * z, p2 + w2 * z, p3 + w3 * z, p4 + w4 * z
            squares += w * z * z
        self.moments[:] = [m0, m1, m2, m3, m4, m5, m6, m7, m8]
        self.products[:] = [p0, p1, p2, p3, p4]
        self.find_modes(stop - start, squares)

    def is_explained(self, misfit: float) -> bool:
        """Whether a shape with this misfit explains the face about as well as noise allows."""
        return misfit - self.fine < 4 * self.modes

    def depth(self, samples: "Samples", index: int) -> float:
        """How far a sample lies along the line of sight, as a share of the segment's distance."""
        return float(
            samples.points[index, 0] * self.axis_x + samples.points[index, 1] * self.axis_y
        )

    def aside(self, samples: "Samples", index: int) -> float:
        return float(
            samples.points[index, 1] * self.axis_x - samples.points[index, 0] * self.axis_y
        )

    def find_modes(self, count: int, misfit: float) -> None:
        """Chebyshev's algorithm: the orthogonal polynomials, one degree at a time, from moments."""
        self.unit, self.modes = 1 / self.moments[0], min(count, MODES)
        self.level, self.middle = self.products[0] * self.unit, self.moments[1] * self.unit
        self.slope = self.bend = 0.0
        self.line_misfit = self.parabola_misfit = self.cubic_misfit = 0.0
        self.slope_variance = self.bend_variance = 1e12
        for power in range(9):
            self.earlier[power] = 0
        for power in range(5):
            self.earlier_products[power] = 0
        shift_before = scale_before = 0.0
        for degree in range(min(count, 5)):
            # moments[k] and products[k] are now sums of this degree's polynomial times t^k.
            norm = self.moments[degree]
            if not norm > 0:
                break
            per_norm = 1 / norm
            coefficient = self.products[0] * per_norm
            misfit = max(misfit - coefficient * self.products[0], 0.0)
            if degree == 1:
                self.slope, self.slope_variance, self.line_misfit = coefficient, per_norm, misfit
            elif degree == 2:
                self.bend, self.bend_variance, self.parabola_misfit = coefficient, per_norm, misfit
            elif degree == 3:
                self.cubic_misfit = misfit
            if degree < 4:
                shift = self.moments[degree + 1] * per_norm
                self.raise_degree(degree, shift - shift_before, norm * scale_before)
                shift_before, scale_before = shift, per_norm
        self.fine = min(misfit, FINE_SLACK * (count - self.modes))

    def raise_degree(self, degree: int, alpha: float, beta: float) -> None:
        """The next polynomial is (t - alpha) times this one, less beta times the one before."""
        for k in range(degree, 8 - degree):
            raised = self.moments[k + 1] - alpha * self.moments[k] - beta * self.earlier[k]
            self.earlier[k], self.moments[k] = self.moments[k], raised
        for k in range(4 - degree):
            raised = self.products[k + 1] - alpha * self.products[k]
            raised -= beta * self.earlier_products[k]
            self.earlier_products[k], self.products[k] = self.products[k], raised
