"""The radii of recent clear circles, since a site's poles or legs tend to share a size."""

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from circle_fit_ros.detection.sensor.footprint import SIZES, size_class
else:
    from cython.cimports.circle_fit_ros.detection.sensor.footprint import SIZES, size_class

# Where every scan shows clear circles of one size, another is up to this many times likelier.
FAMILIAR_ODDS = 9.9
# A new site is given the benefit of the doubt: this many clear circles a scan, for each metre of
# radius. That fades as scans come in.
NEW_SITE = 6.0
# The number of scans remembered.
REMEMBERED = 16.0


class FamiliarSizes:
    """`rates` counts clear circles a scan, by size. It informs the verdict, never an estimate."""

    def __init__(self) -> None:
        self.rates = NEW_SITE * np.diff(0.01 * 2 ** (np.arange(SIZES + 1) / 8))
        self.noted = np.zeros(SIZES)
        self.scans = 0.0

    def note(self, radius: float) -> None:
        """Record a clear circle, for the next `update`."""
        self.noted[size_class(radius)] += 1

    def update(self) -> None:
        self.scans = min(self.scans + 1, REMEMBERED)
        share = 1 / (self.scans + 1)
        for size in range(SIZES):
            # The tiny term keeps the rates out of the slow subnormal numbers.
            self.rates[size] += share * (self.noted[size] - self.rates[size]) + 1e-30
            self.noted[size] = 0

    def favour(self, radius: float) -> float:
        """How much likelier this size is than at a site of which nothing is known."""
        size, rate = size_class(radius), 0.0
        for near in range(max(size - 2, 0), min(size + 3, SIZES)):
            rate += self.rates[near]
        return 1 + (FAMILIAR_ODDS - 1) * rate / (rate + 1)
