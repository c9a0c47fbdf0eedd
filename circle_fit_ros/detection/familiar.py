"""The radii of recent clear circles, since a site's poles or legs tend to share a size."""

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from math import sqrt

    from circle_fit_ros.geometry.gaussian import Gaussian
else:
    from cython.cimports.libc.math import sqrt

REMEMBERED = 64
# This share of round things are of a size already seen, to within this share of the radius.
FAMILIAR_SHARE, LIKENESS = 0.6, 0.06


class FamiliarSizes:
    """Informs the verdict only: no estimate is drawn toward another circle's."""

    seen: int

    def __init__(self) -> None:
        self.radii = np.zeros(REMEMBERED)

    def remember(self, radius: float) -> None:
        self.radii[self.seen % REMEMBERED] = radius
        self.seen += 1

    def favour(self, circle: "Gaussian", radius_range: float) -> float:
        """How much likelier this size is than if all in the range were alike."""
        # Epanechnikov's kernel, with the variance of the radius.
        known, radius = min(self.seen, REMEMBERED), circle.radius
        scale = 1 / (5 * (circle.rr + (LIKENESS * radius) ** 2))
        alike = 0.0
        for slot in range(known):
            alike += max(1 - scale * (self.radii[slot] - radius) ** 2, 0.0)
        density = 0.75 * sqrt(scale) * alike
        return 1 + FAMILIAR_SHARE * (density * radius_range - known) / REMEMBERED
