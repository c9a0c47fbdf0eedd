"""A map's posts, sorted so that those near a place are found without trying them all."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from circle_fit_ros.localisation.landmarks import LandmarkMap

if TYPE_CHECKING:
    from math import fabs, floor

    from circle_fit_ros.localisation.radii import Radii
else:
    from cython.cimports.circle_fit_ros.localisation.radii import Radii
    from cython.cimports.libc.math import fabs, floor

STRIP = 4.0  # m, about the spacing of posts


class Posts:
    """The posts in strips of x, and by y within each. A post is its index in that order.

    `work` counts the steps of all look-ups, as a measure of time that is the same on every run.
    """

    def __init__(self, landmarks: LandmarkMap) -> None:
        x, y = landmarks.centres.T
        strips = np.floor(x / STRIP)
        order = np.lexsort((y, strips))
        self.count = len(order)
        self.ids = [landmarks.ids[each] for each in order]
        self.x, self.y, self.strip = x[order], y[order], strips[order]
        self.width, self.height = float(np.ptp(x)), float(np.ptp(y))
        self.var_centre = landmarks.centre_sigmas[order] ** 2
        self.radii = Radii(landmarks.radii[order], landmarks.radius_sigmas[order])
        self.found = np.zeros(self.count, np.intp)
        self.work = 0

    def centres(self) -> NDArray[np.float64]:
        return np.column_stack([self.x, self.y])

    def near(self, x: float, y: float, reach: float) -> int:
        """Puts the posts within a square about (x, y) first in `found`, and returns how many."""
        count = 0
        last = floor((x + reach) / STRIP)
        post = self.first_from(floor((x - reach) / STRIP), y - reach)
        while post < self.count and self.strip[post] <= last:
            self.work += 1
            if self.y[post] < y - reach:
                post = self.first_from(self.strip[post], y - reach)
            elif self.y[post] > y + reach:
                if self.strip[post] == last:
                    break
                post = self.first_from(self.strip[post] + 1, y - reach)
            else:
                if fabs(self.x[post] - x) <= reach:
                    self.found[count] = post
                    count += 1
                post += 1
        return count

    def first_from(self, strip: float, y: float) -> int:
        """The first post at or after this place in the order."""
        low, high = 0, self.count
        while low < high:
            self.work += 1
            middle = (low + high) >> 1
            if self.strip[middle] < strip or (self.strip[middle] == strip and self.y[middle] < y):
                low = middle + 1
            else:
                high = middle
        return low
