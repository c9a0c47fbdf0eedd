"""The geometry of the report's pictures; the template gives them their markup."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from circle_fit_ros.pipeline import Circle

Points = NDArray[np.float64]

SIDE = 10_000  # of a plot, in SVG units: whole numbers are then fine enough, and short
_OUTLIERS = 2  # percent of the returns at each side, so that a few far ones do not set the scale
_BARS = 60


def round_step(least: float) -> float:
    """The smallest of 1, 2 and 5 times a power of ten that is at least this."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least)


def ticks(low: float, high: float, most: int = 10) -> list[float]:
    step = round_step((high - low) / most)
    return [step * index for index in range(math.ceil(low / step), math.floor(high / step) + 1)]


class View:
    """A square of the plane, with x to the right and y up."""

    def __init__(self, returns: Points, circles: Iterable[Circle], places: ArrayLike) -> None:
        """Show most of the returns, and all the circles and places."""
        shown = [np.reshape(places, (-1, 2))]
        shown += [np.add((each.x, each.y), [[-each.radius], [each.radius]]) for each in circles]
        if len(returns):
            shown.append(np.percentile(returns, [_OUTLIERS, 100 - _OUTLIERS], axis=0))
        low, high = np.vstack(shown).min(axis=0), np.vstack(shown).max(axis=0)
        side = 1.22 * max(*(high - low), 1.0)
        self._left, self._bottom = (low + high - side) / 2
        self.scale = SIDE / side
        # Labels at the very edge would be cut off, or collide in the corner.
        self.x_ticks, self.y_ticks = (
            ticks(start + 0.04 * side, start + 0.95 * side) for start in (self._left, self._bottom)
        )

    def x(self, x: float) -> int:
        return round(float((x - self._left) * self.scale))

    def y(self, y: float) -> int:
        return round(float(SIDE - (y - self._bottom) * self.scale))

    def dots(self, points: Points) -> str:
        """An SVG path that shows as dots when its line caps are round."""
        return "".join(f"M{self.x(x)} {self.y(y)}h0" for x, y in points.tolist())

    def line(self, points: Iterable[tuple[float, float]]) -> str:
        return " ".join(f"{self.x(x)},{self.y(y)}" for x, y in points)


class Histogram(NamedTuple):
    """Bars of one width, from a radius of zero to `end`; all in millimetres."""

    width: int
    end: int
    counts: Counter[int]  # by each bar's left edge
    median: int


def histogram(radii: Counter[int]) -> Histogram:
    """From the number of circles of each whole millimetre."""
    width = int(round_step(max(max(radii) / _BARS, 1)))
    counts: Counter[int] = Counter()
    passed = median = 0
    for radius, count in sorted(radii.items()):
        counts[radius // width * width] += count
        if 2 * passed < radii.total():
            median = radius
        passed += count
    return Histogram(width, max(counts) + 3 * width, counts, median)
