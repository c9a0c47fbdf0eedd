"""The radii of recent clear circles, since a site's poles or legs tend to share a size."""

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from circle_fit_ros.detection.belief import Belief, normal_density
else:
    from cython.cimports.circle_fit_ros.detection.belief import normal_density

REMEMBERED = 64
# This share of round things are of a size already seen, to within this share of the radius.
FAMILIAR_SHARE, LIKENESS = 0.6, 0.05


class FamiliarSizes:
    """Informs the verdict only: no estimate is drawn toward another circle's."""

    seen: int

    def __init__(self) -> None:
        self.radii, self.variances = np.zeros(REMEMBERED), np.zeros(REMEMBERED)

    def remember(self, circle: "Belief") -> None:
        slot = self.seen % REMEMBERED
        self.radii[slot] = circle.radius
        self.variances[slot] = circle.rr + (LIKENESS * circle.radius) ** 2
        self.seen += 1

    def favour(self, circle: "Belief", radius_range: float) -> float:
        """How much likelier this size is than if all in the range were alike."""
        density = 0.0
        for slot in range(min(self.seen, REMEMBERED)):
            surprise = circle.radius - self.radii[slot]
            density += normal_density(surprise, circle.rr + self.variances[slot])
        known = min(self.seen, REMEMBERED) * 1.0 / REMEMBERED
        return 1 + FAMILIAR_SHARE * (density * radius_range / REMEMBERED - known)
