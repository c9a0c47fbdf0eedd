"""Recovers the beams of a scan from its points."""

from __future__ import annotations

from math import pi, radians, tau
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

FINEST_STEP = radians(0.005)  # finer than any lidar, and within the limit on a scan's beams
USUAL_STEP = radians(0.25)  # for points too few to tell
COARSEST_STEP = radians(10)
EVEN = 0.01  # of a step: bearings this near to their beams' differ only by rounding
ROUNDING = 3e-7  # of a range, after its coordinates have been stored as float32


class Grid(NamedTuple):
    """A full turn of beams. `source` is each one's point, or -1."""

    angle_min: float
    angle_increment: float
    ranges: NDArray[np.float64]
    offsets: NDArray[np.float64] | None
    source: NDArray[np.intp]


def grid_of(points: NDArray[np.float64], nearest: float) -> Grid:
    """Puts (n, 2) points on beams. Those not finite, or not beyond `nearest`, are no returns."""
    x, y = points.T
    with np.errstate(all="ignore"):
        ranges = np.sqrt(x * x + y * y)
    source = np.flatnonzero((ranges >= nearest) & (ranges < np.finfo(np.float32).max))
    if not len(source):
        count = round(tau / USUAL_STEP)
        return Grid(-pi, USUAL_STEP, np.full(count, np.inf), None, np.full(count, -1))
    bearings = np.arctan2(y[source], x[source])
    order = np.argsort(bearings, kind="stable")
    source, bearings = source[order], bearings[order]
    step, beams = _beams(bearings - bearings[0], _step(np.diff(bearings)))

    # Several points on one beam are echoes of one ray, of which a scan holds the nearest.
    if not np.diff(beams).all():
        order = np.lexsort((ranges[source], beams))
        kept = order[np.diff(beams[order], prepend=-1) > 0]
        source, bearings, beams = source[kept], bearings[kept], beams[kept]
    offsets = bearings - step * beams
    start = (offsets.min() + offsets.max()) / 2
    before = max(int((start + pi) / step + EVEN), 0)
    beams += before
    count = max(round(tau / step), beams[-1] + 1)

    grid = Grid(start - before * step, step, np.full(count, np.inf), None, np.full(count, -1))
    grid.ranges[beams], grid.source[beams] = _with_copies_equal(ranges[source]), source
    if np.ptp(offsets) < EVEN * step:
        return grid
    return grid._replace(offsets=np.asarray(np.bincount(beams, offsets - start, count), float))


def _step(gaps: NDArray[np.float64]) -> float:
    """The usual angle between neighbouring rays. Most other gaps are multiples of it."""
    gaps = np.sort(gaps[(gaps > FINEST_STEP) & (gaps < COARSEST_STEP)])
    if not len(gaps):
        return USUAL_STEP
    rough = gaps[len(gaps) // 4]
    single = gaps[(gaps > rough / 2) & (gaps < rough * 1.6)]
    # If nearly all agree, the odd one is the seam of a full turn, and would spoil the mean.
    even = single[np.abs(single - rough) < EVEN * rough]
    return float((even if len(even) > 0.9 * len(single) else single).mean())


def _beams(turned: NDArray[np.float64], step: float) -> tuple[float, NDArray[np.intp]]:
    """The angle between beams, and the beam of each of these rising angles from 0."""
    gaps = np.diff(turned, prepend=0)
    beams = np.cumsum(np.rint(gaps / step))
    if np.ptp(turned / step - beams) > 1.9:  # a Scan's offsets reach one step either way
        # The head turns unevenly. Beams as close as its closest rays lose none of them.
        step = max(float(gaps[gaps > step / 2].min()), FINEST_STEP)
        beams = np.rint(turned / step)
    return step, beams.astype(np.intp)


def _with_copies_equal(ranges: NDArray[np.float64]) -> NDArray[np.float64]:
    """Some drivers copy a range into the next beam, which shows only if the two stay equal."""
    differs = np.abs(np.diff(ranges, prepend=0)) > ROUNDING * ranges
    return np.asarray(ranges[differs][np.cumsum(differs) - 1])
