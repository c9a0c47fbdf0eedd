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
# A field of view reaches from NARROWEST to WIDEST either way, as far on one side as on the other to
# within LOPSIDED, and at least the share FILLED of its beams has returns.
NARROWEST, WIDEST, LOPSIDED, FILLED = radians(25), radians(170), radians(2), 0.5

Floats = NDArray[np.float64]


class Grid(NamedTuple):
    """The beams of a scan. `source` is each one's point, or -1."""

    angle_min: float
    angle_increment: float
    ranges: Floats
    offsets: Floats | None
    source: NDArray[np.intp]


def grid_of(points: Floats, nearest: float) -> Grid:
    """Puts (n, 2) points on beams. Those not finite, or not beyond `nearest`, are no returns."""
    x, y = points.T
    with np.errstate(all="ignore"):
        ranges = np.sqrt(x * x + y * y)
    source = np.flatnonzero((ranges >= nearest) & (ranges < np.finfo(np.float32).max))
    if not len(source):
        count = round(tau / USUAL_STEP)
        return Grid(-pi, USUAL_STEP, np.full(count, np.inf), None, np.full(count, -1))
    bearings = np.arctan2(y[source], x[source])
    grid = _grid_from(-pi, bearings, ranges, source)
    if grid.offsets is None:
        return grid
    # A turn that is no whole number of steps is even only from its own seam, which may be at 0.
    other = _grid_from(0.0, bearings % tau, ranges, source)
    return other if other.offsets is None else grid


def _grid_from(seam: float, bearings: Floats, ranges: Floats, source: NDArray[np.intp]) -> Grid:
    """`bearings` are those of the points in `source`, and lie within a turn from `seam` on."""
    order = np.argsort(bearings, kind="stable")
    source, bearings = source[order], bearings[order]
    step, beams = _beams(bearings - bearings[0], _step(bearings[1:] - bearings[:-1]))

    # Several points on one beam are echoes of one ray, of which a scan holds the nearest.
    if (beams[1:] == beams[:-1]).any():
        order = np.lexsort((ranges[source], beams))
        kept = order[np.diff(beams[order], prepend=-1) > 0]
        source, bearings, beams = source[kept], bearings[kept], beams[kept]
    offsets = bearings - step * beams
    least, most = float(offsets.min()), float(offsets.max())
    start, field, reach = (least + most) / 2, tau, max(-bearings[0], bearings[-1])
    # Returns that fill a field of view, and stop alike on both sides, stop because it ends.
    is_even = NARROWEST < reach < WIDEST and abs(bearings[0] + bearings[-1]) < LOPSIDED
    if is_even and len(beams) > FILLED * beams[-1]:
        seam, field = -reach, 2 * reach + step
    before = max(int((start - seam) / step + EVEN), 0)
    beams += before
    count = max(round(field / step), beams[-1] + 1)

    grid = Grid(start - before * step, step, np.full(count, np.inf), None, np.full(count, -1))
    grid.ranges[beams], grid.source[beams] = _with_copies_equal(ranges[source]), source
    if most - least < EVEN * step:
        return grid
    return grid._replace(offsets=np.asarray(np.bincount(beams, offsets - start, count), float))


def _step(gaps: Floats) -> float:
    """The usual angle between neighbouring rays. Most other gaps are multiples of it."""
    gaps = np.sort(gaps[(gaps > FINEST_STEP) & (gaps < COARSEST_STEP)])
    if not len(gaps):
        return USUAL_STEP
    rough = gaps[len(gaps) // 4]
    single = gaps[(gaps > rough / 2) & (gaps < rough * 1.6)]
    # If nearly all agree, the odd one is the seam of a full turn, and would spoil the mean.
    even = single[np.abs(single - rough) < EVEN * rough]
    return float((even if len(even) > 0.9 * len(single) else single).mean())


def _beams(turned: Floats, step: float) -> tuple[float, NDArray[np.intp]]:
    """The angle between beams, and the beam of each of these rising angles from 0."""
    gaps, beams = turned[1:] - turned[:-1], np.zeros(len(turned))
    np.cumsum(np.rint(gaps / step), out=beams[1:])
    if np.ptp(turned / step - beams) > 1.9:  # a Scan's offsets reach one step either way
        # The head turns unevenly. Beams as close as its closest rays lose none of them.
        step = max(float(gaps[gaps > step / 2].min()), FINEST_STEP)
        beams = np.rint(turned / step)
    return step, beams.astype(np.intp)


def _with_copies_equal(ranges: Floats) -> Floats:
    """Some drivers copy a range into the next beam, which shows only if the two stay equal."""
    copies = np.flatnonzero(np.abs(ranges[1:] - ranges[:-1]) <= ROUNDING * ranges[1:]) + 1
    origins = np.arange(len(ranges))
    origins[copies] = 0
    return np.asarray(ranges[np.maximum.accumulate(origins)])
