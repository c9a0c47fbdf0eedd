"""From the mode that refinement finds to the mean and covariance that are reported."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import sqrt

    from circle_fit_ros.detection.arc import Arc
    from circle_fit_ros.detection.edge import Edge
    from circle_fit_ros.detection.refinement import SMOOTH, Refinement
    from circle_fit_ros.detection.silhouette import MIXED, End
else:
    from cython.cimports.circle_fit_ros.detection.refinement import SMOOTH
    from cython.cimports.circle_fit_ros.detection.silhouette import MIXED
    from cython.cimports.libc.math import sqrt

# Only a smooth arc this long, and this probable a circle, teaches the footprint.
FEWEST_TEACHING, TEACHING_PROBABILITY = 8, 0.8
# Dropouts and mixed returns that pass for edges add this much to the posterior's variance.
HEAVY_TAILS = 1.15
# Overlapping beams share an error at an edge, of this share of the overlap. Real ones overlap
# once they are closer than this (rad), though their width is then hard to learn.
OVERLAP_SHARE, NARROWEST_BEAM = 0.3, 0.004


class Posterior:
    """Finishes the refinement's posterior, for the arcs that are accepted."""

    def __init__(self, arc: "Arc", refinement: "Refinement") -> None:
        self.arc, self.refinement = arc, refinement
        self.belief = self.refinement.posterior
        self.lower, self.upper = Edge(), Edge()

    def finish(self, probability: float) -> None:
        """Replace the linearised open ends with their integrals."""
        arc, refinement, belief = self.arc, self.refinement, self.belief
        if not (arc.lower.seen or arc.upper.seen):
            return
        lower, upper = self.lower.locate(arc.lower, belief), self.upper.locate(arc.upper, belief)
        teaches = probability > TEACHING_PROBABILITY and refinement.rough < SMOOTH
        refinement.fit_ranges(arc.start + lower, arc.stop - upper)
        if teaches and arc.stop - arc.start >= FEWEST_TEACHING:
            self.teach(arc.lower)
            self.teach(arc.upper)
        self.add_end(arc.lower, self.lower, lower)
        self.add_end(arc.upper, self.upper, upper)
        refinement.prior.apply(belief)

        belief.scale(HEAVY_TAILS)
        overlap = max(max(arc.footprint.width, NARROWEST_BEAM) - arc.samples.increment, 0.0)
        shared = min(OVERLAP_SHARE * overlap, arc.noise / arc.distance)
        belief.accumulate(belief.x, belief.y, arc.distance, shared * shared)

    def teach(self, end: "End") -> None:
        """Tell the footprint where the inner ranges put this edge."""
        if not end.seen:
            return
        circle, footprint = self.refinement.circle, self.arc.footprint
        distance = end.tangent_range(circle)
        variance = self.belief.variance_along(end.outward_x, end.outward_y, 1) / distance**2
        surprise = end.overhang(self.belief) / distance - end.reach
        # The ranges alone put an edge too far in, by about its variance over the radius.
        surprise += variance * distance / circle.radius
        law = footprint.mixed if end.kind == MIXED else footprint.open
        law.observe(surprise, variance + end.gap**2 / 12, end.filled)

    def add_end(self, end: "End", edge: "Edge", located: bool) -> None:
        arc, refinement = self.arc, self.refinement
        if not located:
            end.apply(self.belief, refinement.circle, arc.noise)
            return
        distance, noise = arc.samples.ranges[end.index], arc.noise * sqrt(refinement.rough)
        smear = refinement.smear()
        edge.integrate(end, self.belief, refinement.circle, distance, noise, arc.sway, smear)
