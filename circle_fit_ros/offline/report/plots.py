"""The geometry of the report's pictures; the template gives them their markup."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

Points = NDArray[np.float64]

SIDE = 100_000  # of a plot, in SVG units: whole numbers are then fine enough, and short
_OUTLIERS = 2  # percent of the returns at each side, so that a few far ones do not set the scale
_BARS = 60


class Disc(Protocol):
    @property
    def x(self) -> float: ...
    @property
    def y(self) -> float: ...
    @property
    def radius(self) -> float: ...


def round_step(least: float) -> float:
    """The smallest of 1, 2 and 5 times a power of ten that is at least this."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least)


def ticks(low: float, high: float, most: int = 10) -> list[float]:
    step = round_step((high - low) / most)
    return [step * index for index in range(math.ceil(low / step), math.floor(high / step) + 1)]


class View:
    """A square of the plane, with x to the right and y up."""

    def __init__(self, returns: Points, discs: ArrayLike, places: ArrayLike) -> None:
        """Show most of the returns, and all the discs (x, y, radius) and places."""
        centres, radii = np.hsplit(np.reshape(discs, (-1, 3)), [2])
        shown = [np.reshape(places, (-1, 2)), centres - radii, centres + radii]
        if len(returns):
            shown.append(np.percentile(returns, [_OUTLIERS, 100 - _OUTLIERS], axis=0))
        low, high = np.vstack(shown).min(axis=0), np.vstack(shown).max(axis=0)
        side = 1.22 * float(max(*(high - low), 1.0))
        self.left = float(low[0] + high[0] - side) / 2
        self.top = float(low[1] + high[1] + side) / 2
        self.scale = SIDE / side

    def x(self, x: float) -> int:
        return round((x - self.left) * self.scale)

    def y(self, y: float) -> int:
        return round((self.top - y) * self.scale)

    def dots(self, points: Points) -> str:
        """An SVG path that shows as dots when its line caps are round."""
        units = np.rint((points - (self.left, self.top)) * (self.scale, -self.scale)).astype(int)
        steps = np.diff(units, axis=0, prepend=[[0, 0]])  # Shorter than the places themselves.
        return "m%d %dh0" * len(steps) % tuple(steps.ravel().tolist())

    def line(self, points: Iterable[tuple[float, float]]) -> str:
        return " ".join(f"{self.x(x)},{self.y(y)}" for x, y in points)


def discs(circles: Iterable[Disc]) -> list[tuple[float, float, float]]:
    return [(each.x, each.y, each.radius) for each in circles]


def thin(points: Points, most: int, of: int = 0) -> Points:
    """Evenly, so that `most` would be left of them, or of a whole of which they are part."""
    return points[:: math.ceil(max(of, len(points), 1) / most)]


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
