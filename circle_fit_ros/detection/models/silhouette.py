"""What a segment's ends, and the beams beyond them, say about a circle."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import fabs, sqrt

    from circle_fit_ros.detection.models.surface import OUT_OF_ROUND
    from circle_fit_ros.detection.segments.ends import BLOCKED, DIM, SILENT, End
    from circle_fit_ros.detection.segments.segment import Segment
    from circle_fit_ros.geometry.gaussian import Gaussian, normal_density
    from circle_fit_ros.geometry.rays import passes_through
else:
    from cython.cimports.circle_fit_ros.detection.models.surface import OUT_OF_ROUND
    from cython.cimports.circle_fit_ros.detection.segments.ends import BLOCKED, DIM, SILENT
    from cython.cimports.circle_fit_ros.geometry.gaussian import normal_density
    from cython.cimports.circle_fit_ros.geometry.rays import passes_through
    from cython.cimports.libc.math import fabs, sqrt

# The share of edges before no return whose grazing beams were lost.
FADED_SHARE = 0.17
# A round thing that runs into another does so anywhere along about this length (m).
CONTACT_LENGTH = 0.23
# The odds against a solid circle from each beam that passes through it.
PIERCING_ODDS = 20.0


def cover(segment: "Segment", end: "End", tangent: float) -> float:
    """The chance of this end if something hides the edge, at the range `tangent`; else 0."""
    if end.kind == BLOCKED:
        return 1.0
    if end.beyond < tangent + segment.noise:
        return end.gap * segment.distance / CONTACT_LENGTH
    return 0.0


def overhang(end: "End", circle: "Gaussian") -> float:
    """How far the circle reaches past the last beam (m), which is linear in the circle."""
    return circle.radius + end.outward_x * circle.x + end.outward_y * circle.y


def tangent_range(end: "End", circle: "Gaussian") -> float:
    return end.cos * circle.x + end.sin * circle.y


class Silhouette:
    """After `apply`: whether the edge was `sharp` at the end, or the circle `overrun` it."""

    sharp: bool
    overrun: bool

    def apply(
        self, segment: "Segment", end: "End", belief: "Gaussian", near: "Gaussian", relief: float
    ) -> float:
        """Update a belief that is `near` a circle with one end, and return the end's evidence."""
        distance = tangent_range(end, near)
        self.sharp = self.overrun = False
        covered = cover(segment, end, distance)
        if covered > 0:
            return covered

        gap, surprise = end.gap * distance, end.reach * distance - overhang(end, belief)
        variance = belief.variance_along(end.outward_x, end.outward_y, 1)
        variance += end.edge_variance() * distance * distance + relief * relief
        sharp = end.openness * gap * normal_density(surprise, variance)
        faded, lost = 0.0, OUT_OF_ROUND * near.radius
        faded_variance = variance + (gap + lost) ** 2
        if end.kind == SILENT or end.kind == DIM:
            sharp *= 1 - FADED_SHARE
            faded = (
                end.openness * gap * FADED_SHARE * normal_density(surprise + lost, faded_variance)
            )
        hidden = end.hidden if surprise < 0 else 0.0
        if hidden <= sharp + faded:
            self.sharp, self.overrun = sharp >= faded, surprise < -3 * sqrt(variance + gap * gap)
            if self.sharp:
                belief.observe(end.outward_x, end.outward_y, 1, surprise, variance)
            else:
                belief.observe(end.outward_x, end.outward_y, 1, surprise + lost, faded_variance)
        return sharp + faded + hidden


def piercing_odds(segment: "Segment", end: "End", circle: "Gaussian") -> float:
    """The odds against a circle from the beams beside one end that reach well inside it."""
    samples, odds, index = segment.samples, 1.0, end.neighbour
    spacing = segment.distance * samples.spacing
    # Looking only a few segments' lengths aside keeps the time linear.
    for _ in range(4 * segment.count):
        if index < 0 or segment.start <= index < segment.stop or odds > 1e15:
            break
        cos, sin = samples.directions[index, 0], samples.directions[index, 1]
        along, aside = cos * circle.x + sin * circle.y, cos * circle.y - sin * circle.x
        if not fabs(aside) < circle.radius - spacing / 2:
            break
        doubt = sqrt(circle.variance_along(end.outward_x, end.outward_y, 1)) + segment.noise
        if passes_through(
            samples.ranges[index], along, aside, circle.radius, 2 * doubt + spacing / 2
        ):
            odds *= PIERCING_ODDS
        index = samples.beside(index, end.side)
    return odds
