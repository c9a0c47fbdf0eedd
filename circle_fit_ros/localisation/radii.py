"""The radius of each post: as the map gives it, or else as the drive shows it."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

NOMINAL = 0.03  # the standard deviation of a typed radius, as a share of it
LEAST_SPREAD = 0.002  # m between posts that seem alike


class Radii:
    """`mean` and `variance` are each post's own, and 0 until it is given or seen.

    A site's posts are often of one size, and then the near ones tell the radius of the far.
    """

    def __init__(self, radii: NDArray[np.float64], sigmas: NDArray[np.float64]) -> None:
        self.stated, self.mean = radii, radii.copy()
        self.variance = np.where(sigmas > 0, sigmas, NOMINAL * radii) ** 2 * (radii > 0)
        self.weight = np.zeros(len(radii))
        self.count = self.weights = self.squared_weights = self.total = self.squares = 0.0

    def learn(self, post: int, radius: float, variance: float) -> None:
        if self.stated[post] > 0:
            return
        if self.weight[post] > 0:
            self.tally(post, -1)
        self.weight[post] += 1 / variance
        self.mean[post] += (radius - self.mean[post]) / (variance * self.weight[post])
        # Views share much of their error, so many are no better than the best.
        self.variance[post] = min(self.variance[post] or variance, variance)
        self.tally(post, 1)

    def tally(self, post: int, sign: float) -> None:
        weight = 1 / (self.variance[post] + LEAST_SPREAD**2)
        self.count += sign
        self.weights += sign * weight
        self.squared_weights += sign * weight * weight
        self.total += sign * weight * self.mean[post]
        self.squares += sign * weight * self.mean[post] ** 2

    def best(self, post: int) -> tuple[float, float]:
        """A post's radius and its variance, drawn to the others' as far as they are alike."""
        if self.stated[post] > 0 or self.count < 3:
            return self.mean[post], self.variance[post]
        # The variance between posts, by DerSimonian and Laird's estimator.
        usual = self.total / self.weights
        excess = self.squares - usual * self.total - (self.count - 1)
        spread = max(excess, 0.0) / (self.weights - self.squared_weights / self.weights)
        spread += LEAST_SPREAD**2
        own = spread / (spread + self.variance[post])
        return usual + own * (self.mean[post] - usual), own * self.variance[post]
