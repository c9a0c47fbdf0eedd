"""What a segment's ranges alone say about a circle.

After Werman and Keren, every point of the visible arc is a possible source of each return. The
noise lies along the beam, with a little across it, so the integral over sources is a normal
density about the beam's own hit, widened by the surface's slope.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import sqrt

    from circle_fit_ros.detection.segments.segment import Segment
    from circle_fit_ros.geometry.gaussian import ROOT_TAU, Gaussian
else:
    from cython.cimports.circle_fit_ros.geometry.gaussian import ROOT_TAU
    from cython.cimports.libc.math import sqrt


def blurred(squared: float, smear: float) -> float:
    """A squared half-chord, averaged over the part of a beam that hits, to within 6%.

    `smear` is the circle's radius times the beam's width.
    """
    return max(squared, (squared + smear) * 4 / 9.0)


class Arc:
    """The posterior `circle` of some samples, its `misfit` (a chi-square) and its `volume`."""

    misfit: float
    volume: float

    def __init__(self) -> None:
        self.circle = Gaussian()

    def fit(
        self, segment: "Segment", start: int, stop: int, near: "Gaussian", smear: float
    ) -> None:
        """Take one Gauss-Newton step from the circle `near`."""
        samples, profile, circle = segment.samples, segment.profile, self.circle
        x, y, radius, noise = near.x, near.y, near.radius, segment.noise
        # Range against bearing is vertical at a circle's edge. Within the noise it is rounded off.
        grazing = noise * (noise + radius / 3) / 2
        xx = xy = xr = yy = yr = rr = pull_x = pull_y = pull_r = misfit = 0.0
        for i in range(start, stop):
            cos, sin = samples.directions[i, 0], samples.directions[i, 1]
            aside = cos * y - sin * x
            squared = radius * radius - aside * aside
            if squared < smear:
                squared = blurred(squared, smear)
            rounded = max(squared, grazing)
            half_chord = sqrt(rounded)
            # The range residual and its slopes, all times the half-chord to keep them finite.
            past_centre = samples.ranges[i] - cos * x - sin * y
            residual = past_centre * half_chord + (squared + rounded) / 2
            slope_x, slope_y = half_chord * cos - aside * sin, half_chord * sin + aside * cos
            weight = profile.weights[i - segment.start] / rounded
            weighted_x, weighted_y = weight * slope_x, weight * slope_y
            xx, xy, xr = xx + weighted_x * slope_x, xy + weighted_x * slope_y, xr + weighted_x
            yy, yr, rr = yy + weighted_y * slope_y, yr + weighted_y, rr + weight
            pull_x, pull_y = pull_x + weighted_x * residual, pull_y + weighted_y * residual
            pull_r, misfit = pull_r + weight * residual, misfit + weight * residual * residual

        # A prior ten radii wide keeps the matrix invertible on a straight run.
        vague = 0.01 / (radius * radius)
        circle.xx, circle.xy, circle.xr = xx + vague, xy, -radius * xr
        circle.yy, circle.yr, circle.rr = yy + vague, -radius * yr, radius**2 * rr + vague
        pull_r *= -radius
        self.volume = ROOT_TAU * ROOT_TAU**2 / sqrt(circle.invert())
        circle.x, circle.y, circle.radius = x, y, radius
        circle.revise(pull_x, pull_y, pull_r, 1, 0)
        self.misfit = max(misfit - circle.variance_along(pull_x, pull_y, pull_r), 0.0)
