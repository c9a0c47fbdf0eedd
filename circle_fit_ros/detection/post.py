"""A small post as real lidars often show it: the right width, but a flattened face."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import log, sqrt

    from circle_fit_ros.detection.arc import Arc
    from circle_fit_ros.detection.belief import (
        ROOT_TAU,
        Belief,
        log_likelihood,
        roughness,
    )
    from circle_fit_ros.detection.prior import RadiusPrior
else:
    from cython.cimports.circle_fit_ros.detection.belief import (
        ROOT_TAU,
        log_likelihood,
        roughness,
    )
    from cython.cimports.libc.math import log, sqrt

# Glare and the beam's footprint flatten this share of posts up to this radius (m).
LARGEST_POST, FLATTENED_SHARE = 0.1, 0.1
# Such a face keeps this share of a circle's bulge, and faces the sensor within this slope.
BULGE, BULGE_DOUBT, TILT_DOUBT = 0.4, 0.3, 0.2
# Its silhouette gives its radius within this share.
WIDTH_DOUBT = 0.12


class Post:
    """The silhouette gives bearing and radius, and the ranges only the distance."""

    log_shape: float
    wanted: float
    unwanted: float
    rough: float

    def __init__(self, arc: "Arc") -> None:
        self.arc = arc
        self.posterior, self.face = Belief(), Belief()

    def fit(self, prior: "RadiusPrior") -> bool:
        """Set the posterior and the evidence, if the arc is small and stands free."""
        arc, posterior = self.arc, self.posterior
        if not arc.outline(posterior) or posterior.radius > LARGEST_POST:
            return False
        radius, distance = posterior.radius, sqrt(posterior.x**2 + posterior.y**2)
        axis_x, axis_y = posterior.x / distance, posterior.y / distance
        lower, upper = arc.lower.gap * distance, arc.upper.gap * distance
        prior_mass = FLATTENED_SHARE * arc.lower.openness * arc.upper.openness * lower * upper / 2
        self.log_shape = self.fit_face(axis_x, axis_y, radius / distance, radius)
        self.log_shape += log(prior_mass + 1e-300)

        width = (lower * lower + upper * upper) / 48 + (WIDTH_DOUBT * radius) ** 2
        posterior.clear()
        posterior.accumulate(-axis_y, axis_x, 0, width)
        posterior.accumulate(axis_x, axis_y, 0, arc.noise**2 + (radius / 4) ** 2)
        # A wider post has its centre farther behind the same face.
        posterior.accumulate(axis_x, axis_y, 1, width)
        self.wanted = prior.apply(posterior)
        self.unwanted = prior.unwanted
        return True

    def fit_face(self, axis_x: float, axis_y: float, sine: float, radius: float) -> float:
        """The log evidence of the ranges. In `face`, x is offset, y tilt and radius bulge."""
        arc, samples, face = self.arc, self.arc.samples, self.face
        face.clear()
        face.yy, face.rr = 1 / TILT_DOUBT**2, 1 / BULGE_DOUBT**2
        pull_x = pull_y = pull_r = misfit = 0.0
        weight = 1 / (arc.noise**2 + arc.sway**2)
        for i in range(arc.start, arc.stop):
            across = (samples.sin[i] * axis_x - samples.cos[i] * axis_y) * radius / sine
            bulge = -sqrt(max(radius * radius - across * across, 0.0))
            residual = samples.ranges[i] - arc.distance - BULGE * bulge
            face.accumulate(1, across, bulge, weight)
            pull_x, pull_y = pull_x + weight * residual, pull_y + weight * across * residual
            pull_r, misfit = pull_r + weight * bulge * residual, misfit + weight * residual**2
        determinant = face.invert()
        misfit -= face.variance_along(pull_x, pull_y, pull_r)
        count = arc.stop - arc.start
        self.rough = roughness(misfit, count - 2)
        volume = ROOT_TAU / (sqrt(determinant) * TILT_DOUBT * BULGE_DOUBT)
        return (
            log_likelihood(misfit, count - 2) + log(volume) + count * log(weight * arc.noise**2) / 2
        )
