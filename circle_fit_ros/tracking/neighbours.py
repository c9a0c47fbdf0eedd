"""Finds the sightings near a place without trying them all, however they are lined up."""

from __future__ import annotations

from bisect import bisect_left
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import floor

    from circle_fit_ros.tracking.estimate import Estimate
else:
    from cython.cimports.circle_fit_ros.tracking.estimate import Estimate
    from cython.cimports.libc.math import floor

STRIP = 1.0  # m, about the width of a gate


class Neighbours:
    """One scan's sightings, sorted into strips of x, and by y within each.

    `largest` is their greatest radius, and `vaguest` their greatest variance of the centre.
    """

    def __init__(self, estimates: list[Estimate]) -> None:
        self.estimates = estimates
        self.largest = self.vaguest = 0.0
        self.places: list[tuple[float, float, int]] = []
        for seen in estimates:
            self.add(seen)
        self.places.sort()

    def add(self, seen: Estimate) -> None:
        self.places.append((floor(seen.x / STRIP), seen.y, len(self.places)))
        self.largest = max(self.largest, seen.radius)
        self.vaguest = max(self.vaguest, seen.xx + seen.yy)

    def near(self, x: float, y: float, reach: float) -> list[int]:
        """The indices of all those within `reach`, and of a few beyond."""
        found, first = [], floor((x - reach) / STRIP)
        for step in range(int(floor((x + reach) / STRIP) - first) + 1):
            start = bisect_left(self.places, (first + step, y - reach))
            for place in range(start, len(self.places)):
                strip, height, index = self.places[place]
                if strip != first + step or height > y + reach:
                    break
                found.append(index)
        return found
