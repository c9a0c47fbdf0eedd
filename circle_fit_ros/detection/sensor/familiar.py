"""The radii of recent clear circles, since a site's poles or legs tend to share a size."""

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from circle_fit_ros.detection.sensor.footprint import SIZES, size_class
else:
    from cython.cimports.circle_fit_ros.detection.sensor.footprint import SIZES, size_class

# Where every scan shows clear circles of one size, another is up to this many times likelier.
FAMILIAR_ODDS = 17.0
# A new site is given the benefit of the doubt: this many clear circles a scan, for each metre of
# radius over a size (m) that square posts seldom reach. That fades as scans come in.
NEW_SITE, NEW_SITE_RADIUS = 5.4, 0.13
# The number of scans remembered.
REMEMBERED = 16.0


class FamiliarSizes:
    """`rates` counts clear circles, and clear square things, a scan and by size.

    It informs the verdict, never an estimate.
    """

    def __init__(self) -> None:
        circles = NEW_SITE * np.diff(
            np.maximum(0.01 * 2 ** (np.arange(SIZES + 1) / 8), NEW_SITE_RADIUS)
        )
        self.rates, self.noted = np.c_[circles, np.zeros(SIZES)], np.zeros((SIZES, 2))
        self.scans = 0.0

    def note(self, radius: float, is_square: bool) -> None:
        """Record a clear circle, or a square thing of that half-width, for the next `update`."""
        self.noted[size_class(radius), 1 if is_square else 0] += 1

    def update(self) -> None:
        self.scans = min(self.scans + 1, REMEMBERED)
        share = 1 / (self.scans + 1)
        for size in range(SIZES):
            for kind in range(2):
                # The tiny term keeps the rates out of the slow subnormal numbers.
                self.rates[size, kind] += (
                    share * (self.noted[size, kind] - self.rates[size, kind]) + 1e-30
                )
                self.noted[size, kind] = 0

    def favour(self, radius: float) -> float:
        """How much likelier a circle of this size is than at a site that has shown none."""
        size, circles, squares = size_class(radius), 0.0, 0.0
        for near in range(max(size - 2, 0), min(size + 3, SIZES)):
            circles, squares = circles + self.rates[near, 0], squares + self.rates[near, 1]
        # Among square posts, the few that pass for circles must not vouch for the rest.
        return 1 + (FAMILIAR_ODDS - 1) * circles / (circles + 1 + FAMILIAR_ODDS * squares)
