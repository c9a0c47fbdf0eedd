"""Tells a clock that is behind from scans that are truly stamped and arrive late.

The stamps look alike. While the robot moves, only the right reading of them puts the sensor's
circles where circles are known to be.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from circle_fit_ros.detection.results import Detection
from circle_fit_ros.frames.clock import SECOND
from circle_fit_ros.geometry.pose import Pose

LONGEST_DELAY = 5 * SECOND  # stamps that are further behind come from a wrong clock
SAME_PLACE = 0.1  # m
MAX_PLACES = 4096
DECISIVE = 3  # more circles for one reading than for the other


class KnownPlaces:
    """Where circles have lately been seen, by scans whose time was not in doubt."""

    def __init__(self) -> None:
        self._places: dict[tuple[int, int], complex] = {}  # one a cell, the oldest first

    def add(self, places: NDArray[np.complex128]) -> None:
        for place in places.tolist():
            cell = round(place.real / SAME_PLACE), round(place.imag / SAME_PLACE)
            self._places.pop(cell, None)
            self._places[cell] = place
        while len(self._places) > MAX_PLACES:
            del self._places[next(iter(self._places))]

    def distances(self, places: NDArray[np.complex128]) -> NDArray[np.float64]:
        """From each place to the nearest known one."""
        known = np.array(list(self._places.values()), np.complex128)
        return np.asarray(np.abs(places[:, None] - known).min(axis=1, initial=np.inf))


class Lateness:
    """The evidence on one sensor whose stamps are behind."""

    def __init__(self) -> None:
        self._for_clock = 0

    @property
    def is_clock(self) -> bool:
        return self._for_clock >= DECISIVE

    @property
    def is_decided(self) -> bool:
        return abs(self._for_clock) >= DECISIVE

    def weigh(
        self,
        as_stamped: NDArray[np.complex128],
        corrected: NDArray[np.complex128],
        known: KnownPlaces,
    ) -> bool:
        """Takes a scan's circles under both readings. Returns whether their place is settled."""
        apart = np.abs(as_stamped - corrected)
        telling = apart > 3 * SAME_PLACE
        if telling.any():
            for places, sign in ((corrected, 1), (as_stamped, -1)):
                self._for_clock += sign * int((known.distances(places[telling]) < SAME_PLACE).sum())
        return self.is_decided or bool((apart < SAME_PLACE / 2).all())


def places_of(detections: list[Detection], pose: Pose) -> NDArray[np.complex128]:
    """The centres as x + iy, seen from `pose`."""
    return np.array([complex(*pose.apply(each.x, each.y, 0)[:2]) for each in detections], complex)
