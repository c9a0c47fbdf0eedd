"""A small post as real lidars often show it: the right width, but a flat or jagged face."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import exp, fabs, sqrt

    from circle_fit_ros.detection.arc import Arc
    from circle_fit_ros.detection.faces import Face
    from circle_fit_ros.detection.prior import RadiusPrior
    from circle_fit_ros.detection.silhouette import BLOCKED, End
    from circle_fit_ros.geometry.gaussian import Gaussian, roughness
else:
    from cython.cimports.circle_fit_ros.detection.silhouette import BLOCKED
    from cython.cimports.circle_fit_ros.geometry.gaussian import roughness
    from cython.cimports.libc.math import exp, fabs, sqrt

# Glare and the beam's footprint hide the shape of posts up to this radius (m).
LARGEST_POST = 0.1
# Width alone makes a post as likely as not when the radii wanted span this much (m).
TELLING_RANGE = 0.075
# A post faces the sensor within this slope, and its width gives its radius within this share.
TILT_DOUBT, RADIUS_DOUBT = 0.35, 0.16
# Beside a post, the ranges fall back at least this many sigmas behind its face.
SETBACK_SIGMAS = 3.0
# A flattened face is no deeper than this share of its radius.
FACE_DEPTH = 0.4


class Post:
    """The silhouette gives bearing and radius, and the ranges only the distance."""

    rough: float

    def __init__(self, arc: "Arc") -> None:
        self.arc, self.posterior = arc, Gaussian()

    def outline(self) -> bool:
        """Set the posterior's mean from the silhouette, if the arc is small and stands clear."""
        arc, posterior = self.arc, self.posterior
        if not (self.stands_clear(arc.lower) and self.stands_clear(arc.upper)):
            return False
        if not arc.outline(posterior, 0, 0) or posterior.radius > 2 * LARGEST_POST:
            return False
        deepest = arc.distance + max(FACE_DEPTH * posterior.radius, SETBACK_SIGMAS * arc.noise)
        lower, upper = self.trail(arc.lower, deepest), self.trail(arc.upper, deepest)
        return arc.outline(posterior, lower, upper) and posterior.radius <= LARGEST_POST

    def odds(self, prior: "RadiusPrior", face: "Face") -> float:
        """The odds that the outline is a post's although it looks like `face`."""
        arc, posterior = self.arc, self.posterior
        radius, distance = posterior.radius, sqrt(posterior.x**2 + posterior.y**2)
        axis_x, axis_y = posterior.x / distance, posterior.y / distance
        width = (arc.lower.gap**2 + arc.upper.gap**2) * distance**2 / 48
        width += (RADIUS_DOUBT * radius) ** 2
        posterior.clear()
        posterior.accumulate(-axis_y, axis_x, 0, width)
        posterior.accumulate(axis_x, axis_y, 0, arc.noise**2 + (radius / 4) ** 2)
        # A wider post has its centre farther behind the same face.
        posterior.accumulate(axis_x, axis_y, 1, width)
        # Once since a narrow range fits this width well, and once since the user expects posts.
        wanted = (TELLING_RANGE * prior.apply(posterior)) ** 2
        self.rough = roughness(face.misfit, face.count - 2)
        tilt = face.slope**2 / (TILT_DOUBT**2 + face.rise_variance)
        return wanted * arc.lower.openness * arc.upper.openness * exp(-tilt / 2)

    def trail(self, end: "End", deepest: float) -> float:
        """The angle that mixed returns, too deep to be the face, add to one end."""
        samples, index = self.arc.samples, end.index
        for _ in range((self.arc.stop - self.arc.start) // 4):
            if samples.ranges[index] < deepest:
                break
            index -= end.side
        return fabs(samples.bearings[index] - samples.bearings[end.index])

    def stands_clear(self, end: "End") -> bool:
        """Whether an end is open, or at least falls back before something else begins."""
        arc = self.arc
        if end.kind != BLOCKED:
            return True
        last = arc.samples.ranges[end.index]
        if end.neighbour < 0 or arc.samples.ranges[end.neighbour] < arc.distance - LARGEST_POST:
            return False
        deepest: float = max(last, arc.samples.ranges[end.neighbour])
        return deepest > arc.distance + SETBACK_SIGMAS * arc.noise
