"""Turns judged segments into Detections, one for each object."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import atan2, fmod, sqrt
    from math import inf as INFINITY

    from circle_fit_ros.detection.priors import Priors
    from circle_fit_ros.detection.results import Detection
    from circle_fit_ros.detection.segments.samples import TURN
    from circle_fit_ros.detection.segments.segment import Segment
    from circle_fit_ros.geometry.gaussian import Gaussian
    from circle_fit_ros.geometry.hyper import HyperFit
else:
    from cython.cimports.circle_fit_ros.detection.segments.samples import TURN
    from cython.cimports.libc.math import INFINITY, atan2, fmod, sqrt

# Centres nearer than this share of the two radii cannot be two solid things.
OVERLAP = 0.7
# How many circles back, and from the start of the turn, to look for the rest of a circle.
NEIGHBOURS = 4


class Report:
    def __init__(self) -> None:
        self.ruler, self.first, self.second = HyperFit(), Gaussian(), Gaussian()

    def describe(
        self, segment: "Segment", belief: "Gaussian", probability: float, refined: bool
    ) -> "Detection":
        samples, ruler, first, last = segment.samples, self.ruler, segment.start, segment.stop - 1
        circle: Detection = Detection.__new__(Detection)
        belief.write(circle)
        circle.probability, circle.refined = probability, refined
        ruler.x, ruler.y, ruler.radius = belief.x, belief.y, belief.radius
        ruler.measure(samples.points, segment.start, segment.stop)
        circle.rmse = ruler.rmse
        circle.beam = samples.beam[(segment.start + segment.stop) // 2]
        for i in range(segment.start, segment.stop):
            circle.beam_count += samples.copies[i]
        # Beams that turn counter-clockwise run clockwise around the near side.
        x0, y0 = samples.points[last, 0] - belief.x, samples.points[last, 1] - belief.y
        x1, y1 = samples.points[first, 0] - belief.x, samples.points[first, 1] - belief.y
        circle.arc_start = atan2(y0, x0)
        span = atan2(x0 * y1 - y0 * x1, x0 * x1 + y0 * y1)
        circle.arc_span = span if span >= 0 else TURN / 2

        circle.half_width, circle.var_half_width = belief.radius, INFINITY
        if segment.lower.shows_edge(belief.radius) and segment.upper.shows_edge(belief.radius):
            segment.outline(self.first, 0, 0)
            edges = segment.lower.edge_variance() + segment.upper.edge_variance()
            circle.half_width = self.first.radius
            circle.var_half_width = edges * (self.first.x**2 + self.first.y**2) / 4
        return circle

    def add(self, circles: list["Detection"], circle: "Detection", priors: "Priors") -> None:
        """Add a circle to a scan's list, as a new one or as more of an earlier one."""
        count = len(circles)
        for back in range(min(count, 2 * NEIGHBOURS)):
            other = circles[count - 1 - back if back < NEIGHBOURS else back - NEIGHBOURS]
            if overlap(other, circle):
                self.merge(other, circle, priors)
                return
        circles.append(circle)

    def merge(self, kept: "Detection", part: "Detection", priors: "Priors") -> None:
        """Join two views of one circle, as on either side of a thin pole in front of it."""
        first, second = self.first, self.second
        first.read(kept)
        second.read(part)
        apart = (kept.x - part.x) ** 2 + (kept.y - part.y) ** 2
        agree = apart < 9 * (kept.var_x + kept.var_y + part.var_x + part.var_y)
        if agree and kept.refined:
            # The two share some errors, so neither counts in full.
            first.fuse(second, 0.5, 0.5)
        if agree and kept.refined and first.is_sound() and priors.admits(first.radius):
            first.write(kept)
        elif part.var_r * kept.probability < kept.var_r * part.probability:
            second.write(kept)

        turn = fmod(part.arc_start - kept.arc_start + 1.5 * TURN, TURN) - TURN / 2
        kept.arc_span = max(kept.arc_span, turn + part.arc_span) - min(turn, 0.0)
        kept.arc_start = kept.arc_start if turn > 0 else part.arc_start
        beams = kept.beam_count + part.beam_count
        kept.rmse = sqrt((kept.rmse**2 * kept.beam_count + part.rmse**2 * part.beam_count) / beams)
        kept.beam_count, kept.probability = beams, max(kept.probability, part.probability)
        kept.var_half_width = INFINITY


def overlap(one: "Detection", other: "Detection") -> bool:
    reach = OVERLAP * (one.radius + other.radius)
    return (one.x - other.x) ** 2 + (one.y - other.y) ** 2 < reach * reach
