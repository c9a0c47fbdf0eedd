"""When a sensor's beams are measured, as stated or as learnt."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

ELAPSED_AT_STAMP = {"start": 0.0, "middle": 0.5, "end": 1.0}


class Timing:
    """Each beam's lag: the time from the scan's stamp until the beam was measured.

    A beam's place runs from 0 to 1 along the array, which is cut into equal parts. `lags` holds the
    lag at both ends of each part, and `doubts` its standard deviation there. `shared_doubt` is that
    of an error common to all beams. The unit is seconds or, with `in_sweeps`, the sweep's duration.
    """

    def __init__(
        self, lags: ArrayLike, doubts: ArrayLike, shared_doubt: float, in_sweeps: bool = False
    ) -> None:
        self.lags = np.ascontiguousarray(lags, np.float64)
        self.doubts = np.ascontiguousarray(doubts, np.float64)
        self.earliest, self.latest = np.min(self.lags), np.max(self.lags)
        self.shared_doubt, self.in_sweeps = shared_doubt, in_sweeps

    def part_at(self, place: float) -> int:
        return max(min(int(place * len(self.doubts)), len(self.doubts) - 1), 0)

    def lag_at(self, place: float) -> float:
        part = self.part_at(place)
        start, end = self.lags[part, 0], self.lags[part, 1]
        return float(start + (end - start) * (place * len(self.doubts) - part))

    def doubt_at(self, place: float) -> float:
        return float(self.doubts[self.part_at(place)])


STATED = {
    (direction, marks): Timing([[first - elapsed, last - elapsed]], [0.0], 0.0, in_sweeps=True)
    for direction, first, last in (("forward", 0, 1), ("reverse", 1, 0))
    for marks, elapsed in ELAPSED_AT_STAMP.items()
}
"""The timing for each `sweep_direction` and `stamp_marks`."""
