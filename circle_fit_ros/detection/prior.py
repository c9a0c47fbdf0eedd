"""What the user has said about the radius."""

from typing import TYPE_CHECKING

from circle_fit_ros.config import Config

if TYPE_CHECKING:
    from math import erfc, sqrt

    from circle_fit_ros.geometry.gaussian import Gaussian, normal_density
else:
    from cython.cimports.circle_fit_ros.geometry.gaussian import normal_density
    from cython.cimports.libc.math import erfc, sqrt

# Round things of other sizes exist too: this many for each metre of radius, to one wanted.
UNWANTED_DENSITY = 0.5


class RadiusPrior:
    """Uniform over the radius range, or normal about `expected_radius` within it."""

    unwanted: float

    def __init__(self, config: Config) -> None:
        self.smallest, self.largest = config.min_radius, config.max_radius
        self.expected = config.expected_radius
        self.variance = (config.radius_tolerance * config.expected_radius) ** 2

    def admits(self, radius: float) -> bool:
        return self.smallest <= radius <= self.largest

    def apply(self, belief: "Gaussian") -> float:
        """Update the belief, and return the evidence for a wanted radius.

        `unwanted` becomes the evidence for any other.
        """
        if self.expected == 0:
            inside = self.truncate(belief)
            self.unwanted = UNWANTED_DENSITY * (1 - inside)
            return inside / (self.largest - self.smallest)
        surprise, variance = self.expected - belief.radius, self.variance + belief.rr
        belief.observe(0, 0, 1, surprise, variance)
        # Within the tolerance there is no such thing as another size.
        self.unwanted = UNWANTED_DENSITY * min(1.0, surprise * surprise / (9 * variance))
        self.unwanted = max(self.unwanted, UNWANTED_DENSITY * belief.rr / self.variance)
        return normal_density(surprise, variance) * self.truncate(belief)

    def truncate(self, belief: "Gaussian") -> float:
        """Keep the part of the belief that is in range, and return its share."""
        sigma = sqrt(belief.rr)
        low, high = (self.smallest - belief.radius) / sigma, (self.largest - belief.radius) / sigma
        if low < -4 and high > 4:
            return 1.0
        if low > 5 or high < -5:
            return 0.0
        inside = (erfc(low / sqrt(2.0)) - erfc(high / sqrt(2.0))) / 2
        at_low, at_high = normal_density(low, 1) / inside, normal_density(high, 1) / inside
        shift = at_low - at_high
        shrink = min(shift * shift + high * at_high - low * at_low, 1 - 1e-6)
        belief.revise(0, 0, 1, shift / sigma, shrink / belief.rr)
        return inside
