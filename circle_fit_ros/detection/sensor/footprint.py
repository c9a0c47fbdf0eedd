"""How the sensor sees an edge, learnt from the circles that it finds.

Mixed returns show the beam's width, and so about how far it swells an outline. Circles refine
that: their inner ranges say where the edge is, and what the silhouette adds is the beam's doing,
or else the object's, if it is oval. So all circles of one size count as a single object, however
long they are in view, and it takes many sizes to teach.
"""

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from math import log2, sqrt

    from circle_fit_ros.detection.sensor.noise import clamped
else:
    from cython.cimports.circle_fit_ros.detection.sensor.noise import clamped
    from cython.cimports.libc.math import log2, sqrt

# A beam's usual and greatest width (rad). It swells an outline by this share of that on each
# side, until edges say otherwise, and within what (rad).
USUAL_BEAM, WIDEST_BEAM, SWELLING_SHARE, SWELLING_DOUBT = 0.003, 0.008, 0.2, 0.0012
# Where a beam is as wide as its spacing, this share of edges before a background are mixed.
MIXING = 0.35
# The width of a trunk or a leg differs from what its curvature says by this share of it.
OVALNESS = 0.025
# Table size: classes of radius, eight an octave from 1 cm.
SIZES = 56


def size_class(radius: float) -> int:
    return clamped(8 * log2(100 * radius), SIZES)


class Footprint:
    """An outline seems `swelling` too wide on each side, within `doubt`; a beam has `width`.

    An edge strays by `softness`. All are in radians.
    """

    swelling: float
    doubt: float
    width: float

    def __init__(self) -> None:
        self.means, self.weights, self.ovalness, self.counts = np.zeros((4, SIZES))
        self.edges, self.mixed = np.zeros((2, SIZES))
        self.forget()

    def forget(self) -> None:
        for size in range(SIZES):
            self.weights[size] = self.counts[size] = self.edges[size] = 0
        self.noted = True
        self.update(0)

    def note(self, radius: float, distance: float, swelling: float, variance: float) -> None:
        """Record how much wider than its ranges say a circle looked, for the next `update`."""
        size, weight = size_class(radius), 1 / variance
        total = min(self.weights[size], 200 * weight) + weight
        self.means[size] += (swelling - self.means[size]) * weight / total
        self.ovalness[size] += (OVALNESS * radius / distance - self.ovalness[size]) * weight / total
        self.weights[size], self.noted = total, True
        self.counts[size] = min(self.counts[size] + 1, 200.0)

    def note_edge(self, radius: float, mixed: bool) -> None:
        """Record whether a circle's edge before a near background gave a mixed return."""
        size = size_class(radius)
        self.edges[size] = min(self.edges[size] + 1, 200.0)
        self.mixed[size] += (mixed - self.mixed[size]) / self.edges[size]
        self.noted = True

    def update(self, increment: float) -> None:
        if self.noted:
            self.update_width(increment)
            self.update_swelling(increment)
            self.noted = False

    def update_width(self, increment: float) -> None:
        # The usual beam counts as twenty edges, and all circles of one size as four at most.
        edges, total = 20.0, 20 * USUAL_BEAM
        for size in range(SIZES):
            count = min(self.edges[size], 4.0)
            edges, total = edges + count, total + count * self.mixed[size] * increment / MIXING
        self.width = min(total / edges, WIDEST_BEAM)
        self.softness = SWELLING_SHARE * self.width / 2

    def update_swelling(self, increment: float) -> None:
        total = moment = count = squares = 0.0
        for size in range(SIZES):
            if self.weights[size] > 0:
                # A still sensor's beams meet the same spots, so that error never averages out.
                variance = 1 / self.weights[size] + self.ovalness[size] ** 2 + increment**2 / 96
                total, moment = total + 1 / variance, moment + self.means[size] / variance
                count, squares = count + self.counts[size], squares + self.counts[size] ** 2
        # One object's radius scatters over about three classes, so that many teach nothing.
        classes = count * count / squares if count > 0 else 1.0
        share, usual = max(1 - 3 / classes, 0.0), 1 / SWELLING_DOUBT**2
        total, moment = share * total + usual, share * moment + usual * SWELLING_SHARE * self.width
        self.swelling, self.doubt = moment / total, 1 / sqrt(total)
        self.width = max(self.width, 2 * self.swelling)
