"""Turns accepted arcs into Detections, one for each object."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import atan2, fmod, sqrt

    from circle_fit_ros.detection.arc import Arc
    from circle_fit_ros.detection.prior import RadiusPrior
    from circle_fit_ros.detection.results import Detection
    from circle_fit_ros.detection.samples import TURN
    from circle_fit_ros.geometry.gaussian import Gaussian
    from circle_fit_ros.geometry.hyper import HyperFit
else:
    from cython.cimports.circle_fit_ros.detection.samples import TURN
    from cython.cimports.libc.math import atan2, fmod, sqrt

# Centres nearer than this share of the two radii cannot be two solid things.
OVERLAP = 0.7
# The chi-square, on three degrees of freedom, up to which two arcs are of one circle.
AGREEMENT = 16.0
# How many circles back, and from the start of the turn, to look for the rest of a circle.
NEIGHBOURS = 4


class Report:
    """The circles of the present scan."""

    circles: list["Detection"]

    def __init__(self, arc: "Arc") -> None:
        self.arc, self.ruler = arc, HyperFit()
        self.first, self.second, self.difference = Gaussian(), Gaussian(), Gaussian()

    def from_hyper(self, hyper: "HyperFit", rough: float) -> "Gaussian":
        """The Hyper fit, with its first-order covariance for noise along the beams."""
        arc, samples, inverse, belief = self.arc, self.arc.samples, self.second, self.first
        inverse.clear()
        belief.clear()
        per_radius, noise, sway = 1 / hyper.radius, rough * arc.noise**2, arc.sway**2
        for i in range(arc.start, arc.stop):
            x = (samples.points[i, 0] - hyper.x) * per_radius
            y = (samples.points[i, 1] - hyper.y) * per_radius
            facing = (x * samples.cos[i] + y * samples.sin[i]) ** 2
            inverse.accumulate(x, y, 1, 1)
            belief.accumulate(x, y, 1, noise * (facing + noise * per_radius**2 / 2) + sway)
        inverse.invert()
        belief.sandwich(inverse)
        belief.x, belief.y, belief.radius = hyper.x, hyper.y, hyper.radius
        return belief

    def add(
        self, belief: "Gaussian", probability: float, refined: bool, prior: "RadiusPrior"
    ) -> None:
        """Report the arc, as a new circle or as more of an earlier one."""
        arc, samples, ruler = self.arc, self.arc.samples, self.ruler
        circle: Detection = Detection.__new__(Detection)
        belief.write(circle)
        circle.probability, circle.refined = probability, refined
        circle.half_width, circle.var_half_width = belief.radius, float("inf")
        if arc.open_ends() == 2 and arc.outline(self.difference, 0, 0):
            circle.half_width = self.difference.radius
            circle.var_half_width = arc.spacing**2 / 24
        ruler.x, ruler.y, ruler.radius = belief.x, belief.y, belief.radius
        ruler.measure(samples.points, arc.start, arc.stop)
        circle.rmse = ruler.rmse
        circle.beam = samples.beam[(arc.start + arc.stop) // 2]
        for i in range(arc.start, arc.stop):
            circle.beam_count += samples.copies[i]
        # Beams that turn counter-clockwise run clockwise around the near side.
        x0, y0 = (
            samples.points[arc.stop - 1, 0] - belief.x,
            samples.points[arc.stop - 1, 1] - belief.y,
        )
        x1, y1 = samples.points[arc.start, 0] - belief.x, samples.points[arc.start, 1] - belief.y
        circle.arc_start = atan2(y0, x0)
        span = atan2(x0 * y1 - y0 * x1, x0 * x1 + y0 * y1)
        circle.arc_span = span if span > 0 else TURN / 2

        count = len(self.circles)
        for back in range(min(count, 2 * NEIGHBOURS)):
            other = self.circles[count - 1 - back if back < NEIGHBOURS else back - NEIGHBOURS]
            if self.overlaps(other, circle):
                self.merge(other, circle, prior)
                return
        self.circles.append(circle)

    def overlaps(self, one: "Detection", other: "Detection") -> bool:
        reach = OVERLAP * (one.radius + other.radius)
        return (one.x - other.x) ** 2 + (one.y - other.y) ** 2 < reach * reach

    def merge(self, kept: "Detection", part: "Detection", prior: "RadiusPrior") -> None:
        """Join two views of one circle, as on either side of a thin pole in front of it."""
        first, second = self.first, self.second
        first.read(kept)
        second.read(part)
        if kept.refined and self.fuse() and first.is_sound() and prior.admits(first.radius):
            first.write(kept)
        elif part.var_r < kept.var_r:
            second.read(part)
            second.write(kept)

        turn = fmod(part.arc_start - kept.arc_start + 1.5 * TURN, TURN) - TURN / 2
        kept.arc_span = max(kept.arc_span, turn + part.arc_span) - min(turn, 0.0)
        kept.arc_start = kept.arc_start if turn > 0 else part.arc_start
        beams = kept.beam_count + part.beam_count
        kept.rmse = sqrt((kept.rmse**2 * kept.beam_count + part.rmse**2 * part.beam_count) / beams)
        kept.beam_count, kept.probability = beams, max(kept.probability, part.probability)

    def fuse(self) -> bool:
        """Multiply the `first` belief by the `second`, which is spent, if they agree."""
        first, second, difference = self.first, self.second, self.difference
        difference.assign(first)
        difference.add(second)
        difference.invert()
        dx, dy, dr = second.x - first.x, second.y - first.y, second.radius - first.radius
        if not difference.variance_along(dx, dy, dr) < AGREEMENT:
            return False
        first.invert()
        second.invert()
        second.x = second.y = second.radius = 0
        second.revise(dx, dy, dr, 1, 0)
        first.add(second)
        first.invert()
        first.revise(second.x, second.y, second.radius, 1, 0)
        return True
