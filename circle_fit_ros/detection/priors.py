"""How common a round thing of some size and brightness is, given what the user has said."""

from typing import TYPE_CHECKING

from circle_fit_ros.config import Config

if TYPE_CHECKING:
    from math import erfc, log, sqrt

    from circle_fit_ros.detection.segments.segment import Segment
    from circle_fit_ros.detection.sensor.model import SensorModel
    from circle_fit_ros.geometry.gaussian import ROOT_TAU, Gaussian, normal_density
else:
    from cython.cimports.circle_fit_ros.geometry.gaussian import ROOT_TAU, normal_density
    from cython.cimports.libc.math import erfc, log, sqrt

# Round things grow rarer as one over their radius plus this (m).
COMMON_RADIUS = 0.043
# A user who narrows the radii says that such things are here. They become commoner by the square
# of the narrowing, up to this many times.
MOST_PLENTY = 500.0
# A reflector is this many times likelier to be round, and again so if the user asks for one.
BRIGHT_ODDS = 6.1
# The faint rim of the widest beams answers from a reflector, and swells it by this much (rad).
WIDEST_SWELLING = 0.006


def span(smallest: float, largest: float) -> float:
    """How many round things lie between two radii, on the scale of their density."""
    return log((largest + COMMON_RADIUS) / (smallest + COMMON_RADIUS))


class Priors:
    """`stated` says that the user has named a size, about `sought`.

    `apply` sets the densities of `wanted` and `unwanted` round things, for each metre of radius.
    """

    wanted: float
    unwanted: float

    def __init__(self, config: Config) -> None:
        self.smallest, self.largest = config.min_radius, config.max_radius
        self.expected, self.selects_bright = config.expected_radius, config.min_intensity > 0
        self.variance = (config.radius_tolerance * config.expected_radius) ** 2
        own = span(self.smallest, self.largest)
        if self.expected:
            own = min(own, ROOT_TAU * sqrt(self.variance) / (self.expected + COMMON_RADIUS))
        narrowing = max(span(Config.min_radius, Config.max_radius) / own, 1.0)
        self.plenty = min(narrowing**2, MOST_PLENTY)
        self.stated = narrowing > 2
        self.sought = (self.expected or (self.smallest + self.largest) / 2) if self.stated else 0.0

    def admits(self, radius: float) -> bool:
        return self.smallest <= radius <= self.largest

    def bright_odds(self, segment: "Segment") -> float:
        if self.selects_bright:
            return BRIGHT_ODDS * BRIGHT_ODDS
        return BRIGHT_ODDS if segment.bright else 1.0

    def most(self, segment: "Segment") -> float:
        """The most that `wanted` can be, at a site of which nothing is known."""
        return self.bright_odds(segment) * self.plenty / (segment.half_width + COMMON_RADIUS)

    def apply(self, belief: "Gaussian", segment: "Segment", sensor: "SensorModel") -> None:
        """Update a belief with the sizes wanted, and find the density of those and of others."""
        favour = self.bright_odds(segment)
        density, share = favour / (max(belief.radius, 0.0) + COMMON_RADIUS), 1.0
        if self.expected:
            if belief.radius > self.expected and (segment.bright or self.selects_bright):
                belief.accumulate(belief.x, belief.y, segment.distance, WIDEST_SWELLING**2)
            surprise, variance = self.expected - belief.radius, self.variance + belief.rr
            belief.observe(0, 0, 1, surprise, variance)
            share = ROOT_TAU * sqrt(self.variance) * normal_density(surprise, variance)
        share *= self.truncate(belief)
        self.unwanted = density * (1 - share)
        self.wanted = share * favour * self.plenty / (max(belief.radius, 0.0) + COMMON_RADIUS)
        if not self.expected:
            self.wanted *= sensor.sizes.favour(belief.radius)

    def truncate(self, belief: "Gaussian") -> float:
        """Keep the part of the belief that is in range, and return its share."""
        sigma = sqrt(belief.rr)
        low, high = (self.smallest - belief.radius) / sigma, (self.largest - belief.radius) / sigma
        if low < -4 and high > 4:
            return 1.0
        if not (low < 5 and high > -5):
            return 0.0
        inside = (erfc(low / sqrt(2.0)) - erfc(high / sqrt(2.0))) / 2
        at_low, at_high = normal_density(low, 1) / inside, normal_density(high, 1) / inside
        shift = at_low - at_high
        shrink = min(shift * shift + high * at_high - low * at_low, 1 - 1e-6)
        belief.revise(0, 0, 1, shift / sigma, shrink / belief.rr)
        return inside
