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
USUAL_BEAM, WIDEST_BEAM, SWELLING_SHARE, SWELLING_DOUBT = 0.003, 0.008, 0.2, 0.001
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
        self.means, self.weights, self.ovalness = np.zeros((3, SIZES))
        self.forget()

    def forget(self) -> None:
        for size in range(SIZES):
            self.weights[size] = 0
        self.swelling, self.edges, self.mixed, self.noted = 0.0, 0.0, 0.0, True
        self.update(0)

    def note(self, radius: float, distance: float, swelling: float, variance: float) -> None:
        """Record how much wider than its ranges say a circle looked, for the next `update`."""
        size, weight = size_class(radius), 1 / variance
        total = min(self.weights[size], 200 * weight) + weight
        self.means[size] += (swelling - self.means[size]) * weight / total
        self.ovalness[size] += (OVALNESS * radius / distance - self.ovalness[size]) * weight / total
        self.weights[size], self.noted = total, True

    def note_edge(self, mixed: bool) -> None:
        """Record whether a circle's edge before a background gave a mixed return."""
        self.edges, self.mixed = 0.998 * self.edges + 1, 0.998 * self.mixed + mixed
        self.noted = True

    def update(self, increment: float) -> None:
        if not self.noted:
            return
        width = (self.mixed * increment / MIXING + 20 * USUAL_BEAM) / (self.edges + 20)
        self.width = min(width, WIDEST_BEAM)
        self.softness = SWELLING_SHARE * self.width / 2
        total = moment = classes = 0.0
        for size in range(SIZES):
            if self.weights[size] > 0:
                # A still sensor's beams meet the same spots, so that error never averages out.
                variance = 1 / self.weights[size] + self.ovalness[size] ** 2 + increment**2 / 96
                total, moment = total + 1 / variance, moment + self.means[size] / variance
                classes += 1
        # One object's radius scatters over up to three classes, so those teach nothing.
        share, usual = max(1 - 3 / max(classes, 1.0), 0.0), 1 / SWELLING_DOUBT**2
        total, moment = share * total + usual, share * moment + usual * SWELLING_SHARE * self.width
        self.swelling, self.doubt, self.noted = moment / total, 1 / sqrt(total), False
