"""The posterior of a circle, given its visible arc and its silhouette.

After Werman and Keren, every point of the visible arc is a possible source of each return. The
noise lies along the beam, with a little across it, so the integral over sources is a normal
density about the beam's own hit, widened by the surface's slope. docs/model.md has the model.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import fabs, log, sqrt

    from circle_fit_ros.detection import reasons
    from circle_fit_ros.detection.arc import Arc
    from circle_fit_ros.detection.footprint import blurred
    from circle_fit_ros.detection.objections import embedded
    from circle_fit_ros.detection.prior import RadiusPrior
    from circle_fit_ros.detection.silhouette import End
    from circle_fit_ros.geometry.gaussian import ROOT_TAU, Gaussian, log_likelihood, roughness
    from circle_fit_ros.geometry.hyper import FITTED, HyperFit
else:
    from cython.cimports.circle_fit_ros.detection import reasons
    from cython.cimports.circle_fit_ros.detection.footprint import blurred
    from cython.cimports.circle_fit_ros.detection.objections import embedded
    from cython.cimports.circle_fit_ros.geometry.gaussian import ROOT_TAU, log_likelihood, roughness
    from cython.cimports.circle_fit_ros.geometry.hyper import FITTED
    from cython.cimports.libc.math import fabs, log, sqrt

# Range against bearing is vertical at a circle's edge. Over this share of the edge's own
# uncertainty it is rounded off, as averaging over that uncertainty would do.
EDGE_ROUNDING = 0.3
# A step shorter than this many sigmas is the last.
CONVERGED = 0.5
# With noise over this share of the radius, the silhouette is a better start than Hyper.
NOISY_SHARE = 0.03
# Refinement does not bring back a Hyper fit this many times too large.
FLATTEST = 2.0
# Two centres agree within this share of the radius, or this distance (m).
AGREED_SHARE, AGREED_DISTANCE = 0.3, 0.03
# An end sample this far off the circle is dropped.
STRAY_SIGMAS = 3.5
MAX_STEPS, MAX_TRIMS = 8, 6
# A sensor whose beam is wider than this many sigmas of its noise is a simulator, with no width.
WIDEST_SMEAR = 10.0
# A surface is smooth up to this many times the sensor's variance.
SMOOTH = 1.5


class Refinement:
    """Gauss-Newton steps from `circle` to `posterior`, which also yield the circle's evidence."""

    prior: "RadiusPrior"
    rough: float
    log_shape: float
    wanted: float
    trims: int

    def __init__(self, arc: "Arc") -> None:
        self.arc, self.hyper = arc, HyperFit()
        self.circle, self.posterior = Gaussian(), Gaussian()

    def converge(self) -> int:
        """Fit the arc, or return the reason why it is nothing like a circle."""
        outcome = self.begin()
        if outcome != reasons.ACCEPTED:
            return outcome
        for done in range(MAX_STEPS):
            if self.step() or (done > 0 and self.wanted == 0):
                break
        return outcome

    def begin(self) -> int:
        """Start from the Hyper fit, or from the silhouette where noise has led Hyper astray."""
        arc, samples, hyper, circle = self.arc, self.arc.samples, self.hyper, self.circle
        self.trims = 0
        fitted = hyper.solve(samples.points, arc.start, arc.stop) == FITTED
        middle = (arc.start + arc.stop) // 2
        depth = hyper.x * samples.cos[middle] + hyper.y * samples.sin[middle]
        convex = fitted and depth > samples.ranges[middle]
        if arc.open_ends() == 2 and arc.outline(circle, 0, 0):
            noisy = arc.noise > NOISY_SHARE * (hyper.radius if convex else 2 * circle.radius)
            if noisy or (convex and hyper.radius < circle.radius / 2):
                return reasons.ACCEPTED
        if not fitted or hyper.radius > (FLATTEST if convex else 1.0) * self.prior.largest:
            return reasons.FLAT
        if not convex:
            return reasons.CONCAVE
        circle.x, circle.y, circle.radius = hyper.x, hyper.y, hyper.radius
        return reasons.BUMP if embedded(arc, circle) > 0 else reasons.ACCEPTED

    def step(self) -> bool:
        """Linearise about `circle`, set the posterior and evidence, and say if they are final."""
        arc, circle, posterior = self.arc, self.circle, self.posterior
        ranges = self.fit_ranges(arc.start, arc.stop)
        ends = arc.lower.apply(posterior, circle, arc.noise)
        ends *= arc.upper.apply(posterior, circle, arc.noise)
        self.log_shape = ranges + log(ends + 1e-300)
        self.wanted = self.prior.apply(posterior)

        dx, dy = posterior.x - circle.x, posterior.y - circle.y
        dr = posterior.radius - circle.radius
        # The linear model holds while the circle moves by a fraction of its size.
        share = min(1.0, 0.5 * circle.radius / (max(fabs(dx), fabs(dy), fabs(dr)) + 1e-300))
        circle.x, circle.y = circle.x + share * dx, circle.y + share * dy
        circle.radius += share * dr
        if self.trim_stray(arc.lower) | self.trim_stray(arc.upper):
            return False
        limit = CONVERGED * CONVERGED
        return (
            share == 1
            and dr * dr < limit * posterior.rr
            and dx * dx + dy * dy < limit * (posterior.xx + posterior.yy)
        )

    def is_clean(self) -> bool:
        """Whether the ranges and both edges all fit the circle well."""
        return self.rough < SMOOTH and self.arc.lower.sharp and self.arc.upper.sharp

    def hyper_agrees(self, circle: "Gaussian") -> bool:
        """Whether the plain Hyper fit of the samples kept is about the same as `circle`."""
        arc, hyper = self.arc, self.hyper
        if hyper.solve(arc.samples.points, arc.start, arc.stop) != FITTED:
            return False
        apart = sqrt((hyper.x - circle.x) ** 2 + (hyper.y - circle.y) ** 2)
        return apart < max(AGREED_SHARE * circle.radius, AGREED_DISTANCE)

    def smear(self) -> float:
        """The radius times the beam's width."""
        width = min(self.arc.footprint.width * self.arc.distance, WIDEST_SMEAR * self.arc.noise)
        return self.circle.radius * width

    def fit_ranges(self, start: int, stop: int) -> float:
        """Set the posterior from the ranges alone, and return the log of their evidence."""
        arc, samples, posterior = self.arc, self.arc.samples, self.posterior
        x, y, radius = self.circle.x, self.circle.y, self.circle.radius
        noise, sway = arc.noise**2, arc.sway**2
        smear = self.smear()
        grazing = EDGE_ROUNDING * radius * min(arc.spacing, arc.noise) + noise / 2
        xx = xy = xr = yy = yr = rr = pull_x = pull_y = pull_r = misfit = log_narrowness = 0.0
        narrowness = 1.0
        for i in range(start, stop):
            cos, sin = samples.cos[i], samples.sin[i]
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
            weight = 1 / (noise * rounded + sway * aside * aside)
            weighted_x, weighted_y = weight * slope_x, weight * slope_y
            xx, xy, xr = xx + weighted_x * slope_x, xy + weighted_x * slope_y, xr + weighted_x
            yy, yr, rr = yy + weighted_y * slope_y, yr + weighted_y, rr + weight
            pull_x, pull_y = pull_x + weighted_x * residual, pull_y + weighted_y * residual
            pull_r, misfit = pull_r + weight * residual, misfit + weight * residual * residual
            narrowness *= noise * rounded * weight
            if narrowness < 1e-100:
                log_narrowness, narrowness = log_narrowness + log(narrowness), 1.0

        # A prior ten radii wide keeps the matrix invertible on a straight run.
        vague = 0.01 / (radius * radius)
        posterior.xx, posterior.xy, posterior.xr = xx + vague, xy, -radius * xr
        posterior.yy, posterior.yr, posterior.rr = yy + vague, -radius * yr, radius**2 * rr + vague
        pull_r *= -radius
        determinant = posterior.invert()
        posterior.x, posterior.y, posterior.radius = x, y, radius
        posterior.revise(pull_x, pull_y, pull_r, 1, 0)
        misfit = max(misfit - posterior.variance_along(pull_x, pull_y, pull_r), 0.0)
        freedom = max(stop - start - 3, 0)
        self.rough = roughness(misfit, freedom)
        posterior.scale(self.rough)
        volume = ROOT_TAU**6 * narrowness / determinant
        return log_likelihood(misfit, freedom) + (log(volume) + log_narrowness) / 2

    def trim_stray(self, end: "End") -> bool:
        """Drop an end sample that is a mixed return, or belongs to what the object touches."""
        arc, circle = self.arc, self.circle
        behind = arc.samples.ranges[end.index] - end.tangent_range(circle)
        dx = arc.samples.points[end.index, 0] - circle.x
        dy = arc.samples.points[end.index, 1] - circle.y
        outside = sqrt(dx * dx + dy * dy) - circle.radius
        limit = STRAY_SIGMAS * sqrt(arc.noise**2 + arc.sway**2)
        if self.trims >= MAX_TRIMS or (behind < limit and (end.bounds or outside < limit)):
            return False
        self.trims += 1
        return arc.trim(end)
