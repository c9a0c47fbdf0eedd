"""One sweep of a lidar, under any driver's conventions."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from circle_fit_ros.detection.gridding import grid_of
from circle_fit_ros.geometry.points import as_pairs

if TYPE_CHECKING:
    from math import fabs, isfinite, isnan
else:
    from cython.cimports.libc.math import fabs, isfinite, isnan

MAX_BEAMS = 100_000
MAX_POINTS = 4_000_000  # eight times a 128-ring lidar's at its finest, with two echoes
# Some drivers overshoot a full turn a little; one that reports degrees overshoots 57 times.
MAX_SWEEP = 4 * np.pi
# Hokuyo reports errors as up to 19 mm, and no return as 65.533 to 65.535 m, whatever its limits.
LARGEST_ERROR_CODE, HOKUYO_NO_RETURN = 0.0195, 65.534
FARTHEST = 1e6


class ScanError(ValueError):
    """A scan that cannot be used. `cause` is a short name for what is wrong with it."""

    def __init__(self, cause: str, detail: str) -> None:
        super().__init__(cause, detail)
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.cause}: {self.args[1]}"


class Scan:
    """The fields of a sensor_msgs/LaserScan that describe its geometry.

    Beam i points at `angle_min + i * angle_increment`, plus `offsets[i]` for rays that are not
    evenly spaced. `ranges` is kept as float32, without a copy if it already is. Raises ScanError
    if the scan is malformed.
    """

    def __init__(
        self,
        ranges: ArrayLike,
        angle_min: float,
        angle_increment: float,
        range_min: float = 0.0,
        range_max: float = np.inf,
        intensities: ArrayLike | None = None,
        offsets: ArrayLike | None = None,
    ) -> None:
        try:
            self.ranges = np.ascontiguousarray(ranges, np.float32)
            self.values = self.ranges
            self.offsets = None if offsets is None else np.ascontiguousarray(offsets, np.float32)
            self.angle_min, self.angle_increment = angle_min, angle_increment
            self.range_min, self.range_max = range_min, range_max
        except (TypeError, ValueError) as error:
            detail = f"ranges must be a flat array of numbers, and the rest numbers ({error})"
            raise ScanError("wrong types", detail) from None
        self.intensities = intensities

        beams = len(self.values)
        if beams == 0:
            raise ScanError("empty scan", "it has no ranges")
        if beams > MAX_BEAMS:
            raise ScanError("too many beams", f"{beams} is over the limit of {MAX_BEAMS}")
        if self.offsets is not None and not (
            self.offsets.shape == self.ranges.shape
            and np.abs(self.offsets).max() <= fabs(self.angle_increment)
        ):
            raise ScanError("bad offsets", "each beam needs one, of at most angle_increment")
        if not (isfinite(self.angle_min) and isfinite(self.angle_increment)):
            detail = f"angle_min is {angle_min} and angle_increment is {angle_increment}"
            raise ScanError("non-finite angles", detail)
        if fabs(self.angle_increment) < 1e-9:
            raise ScanError("zero increment", f"angle_increment is {angle_increment}")
        if fabs(self.angle_increment) * (beams - 1) > MAX_SWEEP:
            detail = f"{beams} beams {angle_increment} rad apart; are the angles in degrees?"
            raise ScanError("over two turns", detail)
        if self.range_max == 0:  # some drivers never set it
            self.range_max = np.inf
        if isnan(self.range_min) or not self.range_max > self.range_min:
            detail = f"range_min is {range_min} and range_max is {range_max}"
            raise ScanError("bad range limits", detail)

        # In float32, like the ranges, so that a range of exactly range_max compares equal to it.
        self.nearest = max(self.range_min, LARGEST_ERROR_CODE)
        self.limit = min(self.range_max, FARTHEST)

    @staticmethod
    def from_points(points: ArrayLike, intensities: ArrayLike | None = None) -> "Scan":
        """The scan that gave these (n, 2) points, in the sensor's frame and in any order.

        Points that are not finite, or at the origin, are no returns.
        """
        pairs = as_pairs(points, 0).reshape(-1, 2)
        if len(pairs) > MAX_POINTS:
            detail = f"{len(pairs):,} is over the limit of {MAX_POINTS:,}"
            raise ScanError("too many points", detail)
        angle_min, step, ranges, offsets, source = grid_of(pairs, LARGEST_ERROR_CODE)
        brightness = None
        if intensities is not None:
            given = np.asarray(intensities, np.float32)
            if given.shape != (len(pairs),):
                detail = f"{len(pairs)} points need one each, not an array of shape {given.shape}"
                raise ScanError("bad intensities", detail)
            brightness = np.append(given, np.float32(0))[source]
        return Scan(ranges, angle_min, step, intensities=brightness, offsets=offsets)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        geometry = [self.angle_min, self.angle_increment, self.range_min, self.range_max]
        return Scan, (self.ranges, *geometry, self.intensities, self.offsets)

    def is_return(self, value: float) -> bool:
        return self.nearest <= value < self.limit and fabs(value - HOKUYO_NO_RETURN) > 0.0015

    def angles(self) -> NDArray[np.float64]:
        """The direction of every beam."""
        even = self.angle_min + self.angle_increment * np.arange(len(self.values), dtype=np.float64)
        return even if self.offsets is None else even + self.offsets

    def usable(self) -> NDArray[np.bool_]:
        """For every beam, whether it holds a real return."""
        usable = np.empty(len(self.values), np.uint8)
        self.mark_returns(usable)
        return usable.view(np.bool_)

    def mark_returns(self, usable: NDArray[np.uint8]) -> None:
        for beam in range(len(self.values)):
            usable[beam] = self.is_return(self.values[beam])

    def points(self) -> NDArray[np.float64]:
        """The (n, 2) positions of the real returns."""
        usable = self.usable()
        angles, ranges = self.angles()[usable], self.ranges[usable]
        return np.column_stack([ranges * np.cos(angles), ranges * np.sin(angles)])
