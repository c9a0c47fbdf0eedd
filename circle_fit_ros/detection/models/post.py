"""A small round thing as real lidars show it: the right width, but not a true face.

Glare and wide beams flatten a post or notch it, and cloth hangs as it likes. What is left is an
outline that stands clear, and a face that is turned toward the sensor and bulges a little.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import fabs, sqrt

    from circle_fit_ros.detection.models.fit import ROUND, Fit, Model
    from circle_fit_ros.detection.models.silhouette import FADED_SHARE, cover
    from circle_fit_ros.detection.models.spoilt import LARGEST_POST, TILT, cloth, glare
    from circle_fit_ros.detection.models.surface import OUT_OF_ROUND
    from circle_fit_ros.detection.segments.ends import BLOCKED, SILENT, End
    from circle_fit_ros.detection.segments.samples import Samples
    from circle_fit_ros.detection.segments.segment import FACE_DEPTH, Segment
    from circle_fit_ros.detection.sensor.model import SensorModel
    from circle_fit_ros.geometry.gaussian import ROOT_TAU
else:
    from cython.cimports.circle_fit_ros.detection.models.fit import ROUND, Model
    from cython.cimports.circle_fit_ros.detection.models.silhouette import FADED_SHARE, cover
    from cython.cimports.circle_fit_ros.detection.models.spoilt import (
        LARGEST_POST,
        TILT,
        cloth,
        glare,
    )
    from cython.cimports.circle_fit_ros.detection.models.surface import OUT_OF_ROUND
    from cython.cimports.circle_fit_ros.detection.segments.ends import BLOCKED, SILENT
    from cython.cimports.circle_fit_ros.detection.segments.segment import FACE_DEPTH
    from cython.cimports.circle_fit_ros.geometry.gaussian import ROOT_TAU
    from cython.cimports.libc.math import fabs, sqrt

# Where part of a post is unseen, that part is about this share of the visible half-width.
UNSEEN = 0.15
# Legs come in pairs. What hides one is another, within a stride (m), this many times as often as
# by chance.
STRIDE, PAIR_ODDS = 0.6, 64.0


class Post(Model):
    """The whole outline is in view or, if `partly_hidden`, it is covered or fades at an end."""

    def __init__(self, partly_hidden: bool) -> None:
        self.fit, self.partly_hidden = Fit(ROUND), partly_hidden

    def explain(self, segment: "Segment", sensor: "SensorModel", largest: float) -> None:
        lower, upper, fit = segment.lower, segment.upper, self.fit
        fit.evidence = 0
        if not could_be_post(segment):
            return
        tangent = segment.distance + FACE_DEPTH * segment.half_width
        low, high = cover(segment, lower, tangent), cover(segment, upper, tangent)
        if low == 0 and high == 0:
            ends = stops(segment, lower) * stops(segment, upper)
            if not self.partly_hidden:
                fit.evidence = ends * self.face(segment, sensor, False, False)
            elif lower.kind == SILENT or upper.kind == SILENT:
                shape = self.face(segment, sensor, lower.kind == SILENT, upper.kind == SILENT)
                fit.evidence = FADED_SHARE * ends * shape
        elif self.partly_hidden and (low == 0 or high == 0):
            covered, seen = (lower, upper) if low > 0 else (upper, lower)
            ends = (low + high) * goes_on(segment, covered) * stops(segment, seen)
            fit.evidence = ends * self.face(segment, sensor, low > 0, high > 0)

    def face(
        self, segment: "Segment", sensor: "SensorModel", more_lower: bool, more_upper: bool
    ) -> float:
        """Set the circle from the outline, with more at some ends. Return the face's evidence."""
        profile, distance = segment.profile, segment.distance
        more = UNSEEN * segment.half_width / distance + segment.samples.spacing / 4
        low, high = more if more_lower else 0.0, more if more_upper else 0.0
        # Before no return, a real post loses as much of its dim rim as the beam adds.
        low += sensor.footprint.swelling if segment.lower.kind == SILENT else 0.0
        high += sensor.footprint.swelling if segment.upper.kind == SILENT else 0.0
        self.outline(segment, low, high)

        radius = self.fit.circle.radius
        if segment.count < 3:  # then the outline says little of the size
            radius = min(radius, LARGEST_POST)
        shape = cloth(profile, radius, profile.middle - (high - low) * distance / 2)
        if not (more_lower or more_upper):
            shape += glare(profile, radius)
        return ROOT_TAU * sqrt(profile.unit) * shape / 2

    def outline(self, segment: "Segment", low: float, high: float) -> None:
        """Set the circle and its covariance, for edges that lie these angles farther out."""
        circle = self.fit.circle
        segment.outline(circle, low, high)
        centre, oval = sqrt(circle.x**2 + circle.y**2), (OUT_OF_ROUND * circle.radius) ** 2
        x, y = circle.x / centre, circle.y / centre
        # Moving one edge out moves the centre half as far, sideways and back.
        lower = (segment.lower.edge_variance() + low * low / 2) * centre * centre / 4
        upper = (segment.upper.edge_variance() + high * high / 2) * centre * centre / 4
        circle.clear()
        circle.accumulate(FACE_DEPTH * x + y, FACE_DEPTH * y - x, 1, lower + 0.6 * oval)
        circle.accumulate(FACE_DEPTH * x - y, FACE_DEPTH * y + x, 1, upper + 0.6 * oval)
        circle.accumulate(x, y, 0, segment.profile.unit + 4 * oval)


def could_be_post(segment: "Segment") -> bool:
    """Whether a segment is narrow enough, and is not plainly turned away."""
    profile, spacing = segment.profile, segment.distance * segment.samples.spacing
    if fabs(profile.slope) > 4 * TILT + sqrt(profile.slope_variance):
        return False
    return segment.half_width - spacing < 1.35 * LARGEST_POST


def stops(segment: "Segment", end: "End") -> float:
    """The span of edges that would give an end that is in view (m)."""
    return end.openness * end.gap * segment.distance


def goes_on(segment: "Segment", end: "End") -> float:
    """The span of edges that would give a covered end (m), times the odds of its cover."""
    span = 2 * UNSEEN * segment.half_width
    if not is_other_leg(segment.samples, end):
        return span
    # Legs hide each other more often than they touch.
    return span * (PAIR_ODDS if end.kind == BLOCKED else sqrt(PAIR_ODDS))


def is_other_leg(samples: "Samples", end: "End") -> bool:
    """Whether the thing beside an end is near, and soon ends."""
    if end.neighbour < 0:
        return False
    # The first sample may be a mixed return, which belongs to neither.
    first = index = samples.beside(end.neighbour, end.side)
    if first < 0 or fabs(samples.ranges[first] - samples.ranges[end.index]) > STRIDE:
        return False
    for _ in range(min(samples.count, 100)):
        after = samples.beside(index, end.side)
        if samples.apart(first, index) > 3 * LARGEST_POST:
            return False
        if samples.gap(index, after, end.side) > samples.bridged:
            return True
        if after < 0 or fabs(samples.ranges[after] - samples.ranges[index]) > LARGEST_POST:
            return after >= 0
        index = after
    return False
