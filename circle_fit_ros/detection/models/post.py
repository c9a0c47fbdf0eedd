"""A small round thing as real lidars show it: the right width, but not a true face.

Glare and wide beams flatten a post or notch it, and cloth hangs as it likes. What is left is an
outline that stands clear, and a face that is turned toward the sensor and bulges a little.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import sqrt

    from circle_fit_ros.detection.models.fit import ROUND, Fit, Model
    from circle_fit_ros.detection.models.silhouette import FADED_SHARE, cover
    from circle_fit_ros.detection.models.surface import any_surface, one_mode
    from circle_fit_ros.detection.segments.ends import SILENT, End
    from circle_fit_ros.detection.segments.profile import Profile
    from circle_fit_ros.detection.segments.segment import FACE_DEPTH, Segment
    from circle_fit_ros.detection.sensor.model import SensorModel
    from circle_fit_ros.geometry.gaussian import ROOT_TAU
else:
    from cython.cimports.circle_fit_ros.detection.models.fit import ROUND, Model
    from cython.cimports.circle_fit_ros.detection.models.silhouette import FADED_SHARE, cover
    from cython.cimports.circle_fit_ros.detection.models.surface import any_surface, one_mode
    from cython.cimports.circle_fit_ros.detection.segments.ends import SILENT
    from cython.cimports.circle_fit_ros.detection.segments.segment import FACE_DEPTH
    from cython.cimports.circle_fit_ros.geometry.gaussian import ROOT_TAU
    from cython.cimports.libc.math import sqrt

# How common such posts are beside true circles. Above about this radius (m) they are rare.
POSTS, LARGEST_POST = 9.4, 0.079
TUBES, LARGEST_TUBE = 1.1, 0.068
BULGE, BULGE_DOUBT = 0.41, 0.26
DEPTH_ERROR = 0.25
GLARE_TILT, NOTCH = 0.12, 0.13
# The slope by which it is turned from the sensor.
TILT = 0.21
# Its relief, and the error of its outline, as shares of its radius.
POST_RELIEF, OUTLINE_ERROR = 0.035, 0.12
# Where part of it is unseen, that part is about this share of the visible half-width.
HIDDEN_POSTS, STRIDE = 9.0, 0.6
UNSEEN = 0.4


class Post(Model):
    """The whole outline is in view or, if `partly_hidden`, it is covered or fades at an end."""

    def __init__(self, partly_hidden: bool) -> None:
        self.fit, self.partly_hidden = Fit(ROUND), partly_hidden

    def explain(self, segment: "Segment", sensor: "SensorModel", largest: float) -> None:
        lower, upper, fit = segment.lower, segment.upper, self.fit
        fit.evidence = 0
        if segment.half_width - segment.distance * segment.samples.spacing > 2 * LARGEST_POST:
            return
        tangent = segment.distance + FACE_DEPTH * segment.half_width
        low, high = cover(segment, lower, tangent), cover(segment, upper, tangent)
        if low > 0 and high > 0:
            return
        if low > 0 or high > 0:
            if self.partly_hidden:
                # The covered edge may be anywhere in a span twice as long as its mean.
                span = 2 * UNSEEN * segment.half_width
                covered, seen = (lower, upper) if low > 0 else (upper, lower)
                span *= HIDDEN_POSTS if covered.step > -STRIDE else 1.0
                ends = (low + high) * span * stops(segment, seen)
                fit.evidence = ends * self.face(segment, sensor, low > 0, high > 0)
            return
        ends = stops(segment, lower) * stops(segment, upper)
        if not self.partly_hidden:
            fit.evidence = ends * self.face(segment, sensor, False, False)
        elif lower.kind == SILENT or upper.kind == SILENT:
            shape = self.face(segment, sensor, lower.kind == SILENT, upper.kind == SILENT)
            fit.evidence = FADED_SHARE * ends * shape

    def face(
        self, segment: "Segment", sensor: "SensorModel", more_lower: bool, more_upper: bool
    ) -> float:
        """Set the circle from the outline, with more at some ends, and return the face's evidence."""
        circle, profile, distance = self.fit.circle, segment.profile, segment.distance
        more = (UNSEEN * segment.half_width) / distance + segment.samples.spacing / 4
        low, high = more if more_lower else 0.0, more if more_upper else 0.0
        # Before no return, a real post loses as much of its dim rim as the beam adds.
        kept = sensor.footprint.swelling
        low += kept if segment.lower.kind == SILENT else 0.0
        high += kept if segment.upper.kind == SILENT else 0.0
        segment.outline(circle, low, high)
        radius, centre = circle.radius, sqrt(circle.x**2 + circle.y**2)
        x, y = circle.x / centre, circle.y / centre
        circle.clear()
        # Moving one edge out moves the centre half as far, sideways and back.
        lower = (segment.lower.edge_variance() + low * low / 2) * centre * centre / 4
        upper = (segment.upper.edge_variance() + high * high / 2) * centre * centre / 4
        error = (OUTLINE_ERROR * radius) ** 2 / 2
        circle.accumulate(FACE_DEPTH * x + y, FACE_DEPTH * y - x, 1, lower + error)
        circle.accumulate(FACE_DEPTH * x - y, FACE_DEPTH * y + x, 1, upper + error)
        circle.accumulate(x, y, 0, profile.unit + (DEPTH_ERROR * radius) ** 2)

        # Under three beams, the outline says little of the size.
        radius = min(radius, LARGEST_POST) if segment.count < 3 else radius
        shape = cloth(profile, radius, profile.middle - (high - low) * distance / 2)
        if not (more_lower or more_upper):
            shape += glare(profile, radius)
        return ROOT_TAU * sqrt(profile.unit) * shape / 2


def cloth(profile: "Profile", radius: float, off_centre: float) -> float:
    # The parabola nearest to a circle's face has a bend of 0.7 over the radius.
    bend = 0.7 * BULGE / radius
    slope = 2 * bend * off_centre
    shape = one_mode(profile.slope - slope, profile.slope_variance, TILT + 0.3 * abs(slope))
    shape *= one_mode(profile.bend - bend, profile.bend_variance, BULGE_DOUBT / radius)
    shape *= any_surface(profile, profile.parabola_misfit, 3, POST_RELIEF * radius)
    return shape * POSTS * rarity(radius / LARGEST_POST)


def glare(profile: "Profile", radius: float) -> float:
    """Glare is strongest where the face is square to the beam, so it is symmetric."""
    shape = one_mode(profile.slope, profile.slope_variance, GLARE_TILT)
    shape *= one_mode(profile.bend - 0.2 / radius, profile.bend_variance, 0.35 / radius)
    skew = sqrt(max(profile.parabola_misfit - profile.cubic_misfit, 0.0) * profile.unit)
    shape *= one_mode(skew, profile.unit, GLARE_TILT * radius / 2) if profile.modes > 3 else 1.0
    shape *= any_surface(profile, profile.cubic_misfit, 4, NOTCH * radius)
    return shape * TUBES * rarity(radius / LARGEST_TUBE)


def rarity(oversize: float) -> float:
    square = oversize * oversize
    return 1 / (1 + square * square)


def stops(segment: "Segment", end: "End") -> float:
    """The span of edges that would give this end (m)."""
    return end.openness * end.gap * segment.distance
