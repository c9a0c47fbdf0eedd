"""How the sensor sees an edge, learnt from the circles that it finds.

A circle's inner ranges say where its edge is without the silhouette's help. Over many circles,
what the silhouette adds to that is the beam's doing.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import sqrt

    from circle_fit_ros.detection.average import Average
else:
    from cython.cimports.libc.math import sqrt

# What is assumed of a beam until edges say otherwise, and within what (rad).
USUAL_HALO, HALO_DOUBT, HALO_LIMIT = 0.0002, 0.0008, 0.005
USUAL_WIDTH, WIDTH_DOUBT = 0.002, 0.003
LEAST_SOFTNESS = 0.0003
# Likewise for how far an edge strays from where it is expected, in beam spacings.
OPEN_SOFTNESS, MIXED_SOFTNESS, SOFTNESS_DOUBT = 0.1, 0.4, 0.3
# An edge that strays by more sigmas than this counts as no more.
WILD_SIGMAS = 3.0
# How many edges a sensor that stands still may have in view.
DIFFERENT_EDGES = 50.0
# A beam is this many times as wide as its halo, and blurs an edge by this share of its width.
HALO_WIDTHS, WIDTH_SOFTNESS = 2.5, 0.15


def blurred(squared: float, smear: float) -> float:
    """A squared half-chord, averaged over the part of a beam that hits, to within 6%.

    `smear` is the circle's radius times the beam's width.
    """
    return max(squared, (squared + smear) * 4 / 9.0)


class EdgeLaw:
    """An edge lies `offset + stretch * filled` from where it seems, give or take `softness`.

    `filled` is the share of a beam that the object fills, less a half.
    """

    offset: float
    stretch: float
    softness: float

    def __init__(self) -> None:
        self.offsets, self.stretches, self.scatters = Average(), Average(), Average()

    def observe(self, surprise: float, variance: float, filled: float) -> None:
        """Note an edge that was `surprise` farther out than expected."""
        total = variance + self.softness**2
        surprise = min(max(surprise, -WILD_SIGMAS * sqrt(total)), WILD_SIGMAS * sqrt(total))
        self.offsets.add(self.offset + surprise, 1 / total)
        self.scatters.add(surprise * surprise - variance, 0.5 / (total * total))
        if filled != 0:
            self.stretches.add(self.stretch + surprise / filled, filled * filled / total)

    def update(self, softness: float, increment: float, width: float) -> None:
        # Where an edge falls between beams averages out only over different edges.
        trust = HALO_DOUBT**2 / (HALO_DOUBT**2 + increment**2 / (12 * DIFFERENT_EDGES))
        offset = trust * (self.offsets.given(-USUAL_HALO, HALO_DOUBT) + USUAL_HALO) - USUAL_HALO
        self.offset = min(max(offset, -HALO_LIMIT), HALO_LIMIT)
        self.stretch = max(self.stretches.given(USUAL_WIDTH, WIDTH_DOUBT), 0.0)
        usual = (softness * increment) ** 2 + HALO_DOUBT**2
        scatter = self.scatters.given(usual, (SOFTNESS_DOUBT * increment) ** 2 + HALO_DOUBT**2)
        least = LEAST_SOFTNESS**2 + (WIDTH_SOFTNESS * width) ** 2
        self.softness = sqrt(min(max(scatter, least), increment**2 + HALO_LIMIT**2))


class Footprint:
    """The laws of `open` edges and of those with a `mixed` return, and the beam's `width`."""

    def __init__(self) -> None:
        self.open, self.mixed, self.width = EdgeLaw(), EdgeLaw(), USUAL_WIDTH

    def update(self, increment: float) -> None:
        """Take in the edges noted so far. Doing so between scans treats all of a scan alike."""
        self.open.update(OPEN_SOFTNESS, increment, self.width)
        self.mixed.update(MIXED_SOFTNESS, increment, self.width)
        self.width = max(self.mixed.stretch, -HALO_WIDTHS * self.open.offset)
