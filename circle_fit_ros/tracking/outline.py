"""What an object's width from many sides says of its shape.

Seen from the direction a, a cylinder's half width is constant, an oval's varies as cos 2a, and a
square's as cos 4a. On top of that, a wide beam adds to it in proportion to the distance.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import cos, exp, fabs, hypot, log, pi, sin, sqrt

    from circle_fit_ros.tracking import regression as terms
    from circle_fit_ros.tracking.regression import Regression
    from circle_fit_ros.tracking.view import View
else:
    from cython.cimports.circle_fit_ros.tracking import regression as terms
    from cython.cimports.libc.math import cos, exp, fabs, hypot, log, pi, sin, sqrt

# How far a view's half width strays from the shape's, by bark or dents: a share, and metres.
ROUGHNESS, LEAST_ROUGHNESS = 0.025, 0.0007
OWN_SWELLING = 0.0015  # rad by which an object's outline swells more or less than others do
UNEVEN_SWELLING = 0.2  # the share by which it varies with what lies behind the edges
# The terms' sizes, as shares of the mean half width.
OVALITY = 0.06  # axes of about 1.2 to 1
OBLONGNESS = 0.35  # a board or a beam
SQUARENESS = 2.0 / 15  # exact: the first harmonic of |cos a| + |sin a| over its mean
OVAL_SHARE = 0.3  # of round things
# Of other things. The shapeless ones are equally wide from all sides by chance.
SQUARE_SHARE, OBLONG_SHARE, SHAPELESS_SHARE = 0.7, 0.25, 0.05
# Of round things, whose widths mislead: always, and further if leaves spoil most of the outlines.
LUMPY_SHARE, SPOILT_SHARE = 0.005, 0.4
MISFIT_DOUBT = 4.0  # the stated variances count as this many views against a larger scatter
PHASES = 12  # the turns of a square that are tried

# Room to work in, since a fit is made many times a scan.
SUMS, CIRCLE, OVAL, OBLONG = Regression(), Regression(), Regression(), Regression()


class Outline:
    """`log_odds` is what the widths add to the odds of being round.

    If it is round, `oval` is the probability that it is oval, `radius` its mean half width with
    that `variance`, and `ovality` the amount by which its half axes are longer and shorter.
    `swelling` is how much faster it widens with distance than its sensors have learnt to expect.
    """

    def __init__(self) -> None:
        self.log_odds = self.oval = self.radius = self.variance = self.ovality = 0.0
        self.swelling = self.swelling_precision = self.spoilt = 0.0

    def fit(self, views: list[View], spoilt: float) -> None:
        """`spoilt` is the share of the sightings that showed no whole outline."""
        self.spoilt = spoilt
        count, size = gather(views)
        if count < 2 or not size > 0:
            return
        # Widths that no shape explains, as among leaves, are less sure than they claim.
        CIRCLE.assign(SUMS)
        CIRCLE.free(terms.MEAN, size)
        CIRCLE.free(terms.SLOPE, OWN_SWELLING)
        free_oval(OBLONG, CIRCLE, OBLONGNESS * size)
        OBLONG.free(terms.SQUARE_COS, SQUARENESS * size)
        OBLONG.free(terms.SQUARE_SIN, SQUARENESS * size)
        misfit = OBLONG.at(terms.WIDTH, terms.WIDTH)
        SUMS.scale(min((count - 1 + MISFIT_DOUBT) / (misfit + MISFIT_DOUBT), 1.0))

        CIRCLE.assign(SUMS)
        CIRCLE.free(terms.MEAN, size)
        CIRCLE.free(terms.SLOPE, OWN_SWELLING)
        free_oval(OVAL, CIRCLE, OVALITY * size)
        free_oval(OBLONG, CIRCLE, OBLONGNESS * size)
        OVAL.free(terms.SQUARE_COS, ROUGHNESS * size)  # bark has every harmonic
        OVAL.free(terms.SQUARE_SIN, ROUGHNESS * size)
        self.compare(size, LUMPY_SHARE + SPOILT_SHARE * spoilt * spoilt)
        self.measure(size)

    def compare(self, size: float, lumpy: float) -> None:
        """Weighs the round shapes against the others."""
        unit = max(CIRCLE.log_evidence(), OVAL.log_evidence(), OBLONG.log_evidence())
        oval = OVAL_SHARE * exp(OVAL.log_evidence() - unit)
        round_ = oval + (1 - OVAL_SHARE) * exp(CIRCLE.log_evidence() - unit) + 1e-100
        square = square_evidence(CIRCLE, SQUARENESS * size, unit)
        rectangle = square_evidence(OBLONG, SQUARENESS * size, unit)
        oblong = (rectangle + exp(OBLONG.log_evidence() - unit)) / 2
        other = SQUARE_SHARE * square + OBLONG_SHARE * oblong + SHAPELESS_SHARE * round_
        self.log_odds, self.oval = log(round_ / other + lumpy), oval / round_

    def measure(self, size: float) -> None:
        self.radius = size + OVAL.value(terms.MEAN)
        # An outline passes over the furrows of bark from every side, so that does not average out.
        # Nor does what leaves take off its edges.
        shared = ROUGHNESS * (1 + 2 * self.spoilt) * size
        self.variance = OVAL.variance(terms.MEAN) + shared * shared + LEAST_ROUGHNESS**2
        self.ovality = hypot(OVAL.value(terms.OVAL_COS), OVAL.value(terms.OVAL_SIN))
        # What the widths alone say of the slope: the posterior, less the prior.
        variance = OVAL.variance(terms.SLOPE)
        told = max(1 - variance / OWN_SWELLING**2, 1e-6)
        self.swelling = OVAL.value(terms.SLOPE) / told
        self.swelling_precision = told / OWN_SWELLING**2


def gather(views: list[View]) -> tuple[int, float]:
    """Sums the views' widths about the usual one. Returns how many count, and that usual one."""
    size, count = usual_width([view for view in views if view.widths]), 0
    SUMS.clear()
    for view in views:
        if not view.widths:
            continue
        swelling = view.swelling.angle * view.distance
        excess, variance = view.half_width - swelling - size, view.width_variance()
        variance += (ROUGHNESS * size) ** 2 + LEAST_ROUGHNESS**2 + (UNEVEN_SWELLING * swelling) ** 2
        # One or two looks that disagree with the rest are of a fragment.
        if view.widths > 2 or fabs(excess) < SQUARENESS * size + 2 * sqrt(variance):
            SUMS.row[terms.MEAN], SUMS.row[terms.SLOPE] = 1, view.distance
            SUMS.row[terms.OVAL_COS], SUMS.row[terms.OVAL_SIN] = view.cos2, view.sin2
            SUMS.row[terms.SQUARE_COS], SUMS.row[terms.SQUARE_SIN] = view.cos4, view.sin4
            SUMS.row[terms.WIDTH] = excess
            SUMS.add_row(1 / variance)
            count += 1
    return count, size


def usual_width(views: list[View]) -> float:
    """The median of their half widths, or 0."""
    widths = sorted([view.half_width - view.swelling.angle * view.distance for view in views])
    return widths[len(widths) // 2] if widths else 0.0


def free_oval(model: Regression, start: Regression, spread: float) -> None:
    model.assign(start)
    model.free(terms.OVAL_COS, spread)
    model.free(terms.OVAL_SIN, spread)


def square_evidence(model: Regression, amplitude: float, unit: float) -> float:
    """The model's evidence with a square's harmonic added at any turn, over exp(`unit`)."""
    first, second, total = terms.SQUARE_COS, terms.SQUARE_SIN, 0.0
    for step in range(PHASES):
        a, b = amplitude * cos(2 * pi * step / PHASES), amplitude * sin(2 * pi * step / PHASES)
        gain = a * model.at(first, terms.WIDTH) + b * model.at(second, terms.WIDTH)
        cost = a * a * model.at(first, first) + b * b * model.at(second, second)
        cost += 2 * a * b * model.at(first, second)
        total += exp(min(model.log_evidence() - unit + gain - cost / 2, 100.0))
    return total / PHASES
