"""What one sensor saw of an object from one side, at about one distance."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import cos, fabs, pi, remainder, sin

    from circle_fit_ros.detection.results import Detection
    from circle_fit_ros.tracking.swelling import Swelling
else:
    from cython.cimports.libc.math import cos, fabs, pi, remainder, sin

SAME_SIDE = 0.17  # rad, which gives nine views to each period of a square's width
SAME_DISTANCE = 1.3  # a factor
MEMORY = 100.0  # scans; what is older fades, since the thing in a place may change
SHARED_IN_MOTION, SHARED_AT_REST = 0.03, 0.5  # of a width's variance, which repeats in every scan
TELLING_BEAMS = 16.0  # on a face; more tell no more of its shape


class View:
    """Averages over the scans of a view, so that it counts once however long it lasts.

    Its `swelling` tells the sensor.
    """

    def __init__(self, swelling: Swelling, direction: float, distance: float) -> None:
        self.swelling, self.first_direction, self.first_distance = swelling, direction, distance
        self.looks = self.log_odds = self.clarity = 0.0
        self.widths = self.moves = self.precision = self.half_width = self.distance = 0.0
        self.cos2 = self.sin2 = self.cos4 = self.sin4 = 0.0

    def holds(self, swelling: Swelling, direction: float, distance: float) -> bool:
        """Whether a look from there is the same view."""
        turn = fabs(remainder(direction - self.first_direction, 2 * pi))
        near, far = min(distance, self.first_distance), max(distance, self.first_distance)
        return swelling is self.swelling and turn < SAME_SIDE and far < SAME_DISTANCE * near

    def add_face(self, log_odds: float, beams: float, share: float, looks: float) -> None:
        """Takes in one scan's odds that the object is round, with that share of a full say."""
        clarity = share * min(max(beams, 1.0), TELLING_BEAMS) ** 2
        self.looks = min(self.looks + looks, MEMORY)
        self.clarity += looks / self.looks * (clarity - self.clarity)
        gain = min(looks * clarity / (self.looks * self.clarity), 1.0)
        self.log_odds += gain * (log_odds - self.log_odds)

    def add_width(
        self, detection: Detection, direction: float, distance: float, moved: bool
    ) -> None:
        """Takes in an outline, seen from that direction by a sensor that has `moved` or not."""
        self.moves += moved
        precision = 1 / max(detection.var_half_width, 1e-8)
        self.widths = min(self.widths + 1, MEMORY)
        self.precision += (precision - self.precision) / self.widths
        share = min(precision / (self.precision * self.widths), 1.0)
        self.half_width += share * (detection.half_width - self.half_width)
        self.distance += share * (distance - self.distance)
        cos2, sin2 = cos(2 * direction), sin(2 * direction)
        self.cos2 += share * (cos2 - self.cos2)
        self.sin2 += share * (sin2 - self.sin2)
        self.cos4 += share * (cos2 * cos2 - sin2 * sin2 - self.cos4)
        self.sin4 += share * (2 * cos2 * sin2 - self.sin4)

    def say(self) -> float:
        """Its weight among views. A glimpse, or a face with few beams, has little say."""
        return self.clarity * self.looks / (self.looks + 1)

    def width_variance(self) -> float:
        """Until the sensor moves, its beams fall on the same spots, and their errors repeat."""
        shared = SHARED_IN_MOTION + SHARED_AT_REST / (1 + self.moves)
        return (shared + (1 - shared) / self.widths) / self.precision
