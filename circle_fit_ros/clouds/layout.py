"""Chooses how to cut a cloud: at which heights, and into how many bearings."""

from __future__ import annotations

from math import inf, radians, tau
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from circle_fit_ros.clouds.cloud import Cloud, Floats
from circle_fit_ros.clouds.floor import CLEARANCE_GROWTH, Plane, find_floor

CLEARANCE = 0.04  # m above the floor, from which points count
LOWEST_CEILING, CEILING_THICKNESS, CEILING_SHARE = 1.8, 0.08, 0.03
MOST_SLICES, THINNEST = 6, 0.15  # m
SHORT = 0.4  # m; a slice's thickness goes with this plus its height, so short things get their own
HEADROOM = 3.0  # m; above it trees have crowns, so nothing counts there unless max_height says so
UNBOUNDED = 1000.0  # m
RING_WIDTH = radians(0.1)  # the closest rings of any lidar are a little farther apart
# The median gap between sorted elevations, over the mean one: 0.69 at random, and near 0 in rings.
BUNCHED = 0.25
FEWEST_RAYS, MOSTLY = 10, 0.6
MOST_SLACK = 1.05  # a bin's width over a ring's step
FINEST, FINEST_SCATTERED, COARSEST = radians(0.05), radians(0.25), radians(2)
# A scattered pattern should put this many points in a bin, on a thing that spans this elevation.
POINTS_A_BIN, USUAL_SPAN = 3.0, radians(10)
PATCH = radians(4)  # the side of the patches in which a pattern's density is counted
_NO_EDGES = np.empty(0, np.float32)


class Band(NamedTuple):
    """Points count if their z is from `low` to `high`, and they lie beyond `nearest`."""

    low: float
    high: float
    nearest: float


class Layout(NamedTuple):
    """A pile of slices. Heights count from `floor`, and `edges` are those between the slices."""

    floor: Plane
    bottom: float
    top: float
    edges: Floats
    bins: int
    pools: bool = False
    """Whether a bearing gets the mean of its surface's points, and not just one of them."""


def plan(cloud: Cloud, sample: Floats, band: Band) -> list[Layout]:
    """`sample` is the cloud's, turned upright."""
    ring_step = _ring_step(cloud)
    scatter = 0.0 if ring_step else _scattered_step(sample, cloud.returns)
    step = min(max(ring_step or max(scatter, FINEST_SCATTERED), FINEST), COARSEST)
    bins = round(tau / step) - 1  # with one for each ray, a ring could run along their borders
    floor = find_floor(sample)
    whole = Layout(floor or Plane(0, 0, 0), CLEARANCE if floor else -inf, inf, _NO_EDGES, bins)
    x, y, z = sample
    heights = whole.floor.heights(sample)
    clear = heights > whole.bottom + CLEARANCE_GROWTH * np.hypot(x, y)
    heights = np.sort(heights[clear & (z >= band.low) & (z <= band.high)])
    if not len(heights):
        return [whole]
    low, high = heights[[len(heights) // 100, len(heights) * 99 // 100]].tolist()
    on_top = np.count_nonzero(heights > high - CEILING_THICKNESS)
    if high - min(low, 0) > LOWEST_CEILING and on_top > CEILING_SHARE * len(z):
        high -= CEILING_THICKNESS
        whole = whole._replace(top=high)
    if floor and band.high > UNBOUNDED and high > low + HEADROOM:
        high = low + HEADROOM
        whole = whole._replace(top=high)
    if scatter > FINEST_SCATTERED / 3:
        # Too sparse for thin slices: all of it, then without its top and without its foot.
        whole, span = whole._replace(pools=True), high - low
        upper = whole._replace(bottom=low + span / 4)
        return [whole, whole._replace(top=low + span * 0.6), upper] if span > THINNEST else [whole]
    count = min(max(int((high - low) / THINNEST), 1), MOST_SLICES)
    growth = (1 + (high - low) / SHORT) ** (np.arange(1, count) / count)
    return [whole._replace(edges=(low + SHORT * (growth - 1)).astype(np.float32))]


def _ring_step(cloud: Cloud) -> float:
    """The width of a bin that holds one ray of each ring; 0 if the rays form no rings."""
    x, y, z = cloud.sample
    elevations = np.sort(np.arctan2(z, np.hypot(x, y)))
    apart = np.sort(np.diff(elevations[len(z) // 10 : len(z) * 9 // 10]))
    if len(apart) < FEWEST_RAYS or apart[len(apart) // 2] > BUNCHED * apart.mean():
        return 0.0
    crowds = np.searchsorted(elevations, elevations + RING_WIDTH / 2) - np.arange(len(z))
    fullest = elevations[crowds.argmax() + crowds.max() // 2]

    x, y, z = cloud.points
    low, high = np.tan([fullest - RING_WIDTH / 2, fullest + RING_WIDTH / 2]).tolist()
    with np.errstate(all="ignore"):
        slopes = z / np.sqrt(x * x + y * y)
    ring = np.flatnonzero((slopes > low) & (slopes < high))
    bearings = np.sort(np.arctan2(y[ring], x[ring]))
    gaps = np.diff(bearings)
    gaps = np.sort(gaps[gaps > FINEST / 4])  # not between two echoes of one ray
    if len(gaps) < FEWEST_RAYS:
        return 0.0
    step = float(gaps[len(gaps) // 2])
    # A ring is evenly spaced, and goes wherever the rest of the cloud does.
    elsewhere = np.sort(np.arctan2(cloud.sample[1], cloud.sample[0]))
    before, after = np.searchsorted(bearings, [elsewhere - step, elsewhere + step])
    even = gaps[np.abs(gaps - step) < step / 5]
    if min(len(even) / len(gaps), float((after > before).mean())) < MOSTLY:
        return 0.0
    # As wide as nearly every gap, so that jitter leaves no bin empty, and few hold two rays.
    return min(float(even[len(even) * 98 // 100]), MOST_SLACK * step)


def _scattered_step(sample: Floats, points: float) -> float:
    x, y, z = sample
    rows, columns = _patches(np.arctan2(z, np.hypot(x, y))), _patches(np.arctan2(y, x))
    patches = int(np.count_nonzero(np.bincount(rows * int(tau / PATCH + 2) + columns)))
    density = points / (max(patches, 1) * PATCH**2)
    return POINTS_A_BIN / (max(density, 1.0) * USUAL_SPAN)


def _patches(angles: Floats) -> NDArray[np.intp]:
    return ((angles + tau / 2) / PATCH).astype(np.intp)
