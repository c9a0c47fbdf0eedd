"""The posterior at an open end, by quadrature, since there it is far from Gaussian.

The last beam's range is a square root of how far the circle reaches past it, and that
overhang is boxed in by the next beam, which missed.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import exp, sqrt

    from circle_fit_ros.detection.models.arc import blurred
    from circle_fit_ros.detection.models.silhouette import overhang, tangent_range
    from circle_fit_ros.detection.segments.ends import End
    from circle_fit_ros.detection.segments.segment import Segment
    from circle_fit_ros.geometry.gaussian import Gaussian
else:
    from cython.cimports.circle_fit_ros.detection.models.arc import blurred
    from cython.cimports.circle_fit_ros.detection.models.silhouette import overhang, tangent_range
    from cython.cimports.libc.math import exp, sqrt

NODES = 7


class Edge:
    """The overhang lies from `low` to `high`, each blurred over `ramp` (m)."""

    def locate(self, end: "End", estimate: "Gaussian") -> bool:
        """Spread the nodes where both the silhouette and a first estimate allow, if anywhere."""
        distance = tangent_range(end, estimate)
        self.low = (end.reach - end.gap / 2) * distance
        self.high = (end.reach + end.gap / 2) * distance
        self.ramp = sqrt(12.0) * end.softness * distance
        past = min(max(overhang(end, estimate), self.low), self.high)
        sigma = sqrt(estimate.variance_along(end.outward_x, end.outward_y, 1))
        self.start = max(self.low - self.ramp / 2, past - 3.2 * sigma)
        self.stop = min(self.high + self.ramp / 2, past + 3.8 * sigma)
        return self.stop - self.start > 2 * sigma

    def integrate(
        self, segment: "Segment", end: "End", belief: "Gaussian", circle: "Gaussian", smear: float
    ) -> None:
        """Update a belief near `circle` with the end's silhouette and its last range."""
        distance, noise, sway = segment.samples.ranges[end.index], segment.noise, segment.sway
        radius, out_x, out_y = circle.radius, end.outward_x, end.outward_y
        past = min(max(overhang(end, circle), 0.0), radius)
        squared = max(blurred(past * (2 * radius - past), smear), noise * noise)
        # For a given overhang, the range is linear in the direction (cos, sin, -swell).
        swell = past / sqrt(squared)
        mean, variance = overhang(end, belief), belief.variance_along(out_x, out_y, 1)
        linear = belief.variance_along(end.cos, end.sin, -swell)
        both = belief.variance_along(end.cos + out_x, end.sin + out_y, 1 - swell)
        lean = (both - linear - variance) / (2 * variance)
        spread = linear - lean * lean * variance + noise**2 + (sway * radius) ** 2 / squared
        offset = distance - tangent_range(end, belief) + swell * (belief.radius - radius)

        step = (self.stop - self.start) / NODES
        per_ramp, per_variance, per_spread = 1 / self.ramp, 0.5 / variance, 0.5 / spread
        total = sum_g = sum_gg = sum_r = sum_gr = 0.0
        for node in range(NODES):
            g = (node + 0.5) * step
            past = self.start + g
            half_chord = sqrt(max(blurred(past * (2 * radius - past), smear), 0.0))
            residual = offset - lean * (past - mean) + half_chord
            weight = exp(-((past - mean) ** 2) * per_variance - residual**2 * per_spread)
            weight *= min(1.0, 0.5 + (past - self.low) * per_ramp)
            weight *= min(1.0, 0.5 + (self.high - past) * per_ramp)
            total, sum_g, sum_gg = total + weight, sum_g + weight * g, sum_gg + weight * g * g
            sum_r, sum_gr = sum_r + weight * residual, sum_gr + weight * g * residual
        if not total > 0:
            return
        g, residual = sum_g / total, sum_r / total
        new_mean, new_variance = self.start + g, max(sum_gg / total - g * g, step * step / 12)

        # Take the range as linear in the overhang, then give the overhang its true moments.
        slope = (sum_gr / total - g * residual) / new_variance
        tilt = lean + slope
        belief.observe(
            end.cos - tilt * out_x,
            end.sin - tilt * out_y,
            -swell - tilt,
            residual + slope * (mean - new_mean),
            spread + slope * slope * variance,
        )
        variance = belief.variance_along(out_x, out_y, 1)
        shift = (new_mean - overhang(end, belief)) / variance
        belief.revise(out_x, out_y, 1, shift, (variance - new_variance) / (variance * variance))
