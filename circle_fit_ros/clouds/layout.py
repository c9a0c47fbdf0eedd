"""Chooses how to cut a cloud: at which heights, and into how many bearings."""

from __future__ import annotations

from math import inf, radians, tau
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from circle_fit_ros.clouds.cloud import Cloud, Floats
from circle_fit_ros.clouds.floor import Plane, find_floor

# Points count from this high above the floor (m), plus this much for each metre of range.
CLEARANCE, CLEARANCE_GROWTH = 0.04, 0.004
LOWEST_CEILING, CEILING_THICKNESS, CEILING_SHARE = 1.8, 0.08, 0.03
THINNEST_SLICE = 0.15  # m
RING_WIDTH = radians(0.1)  # the closest rings of any lidar are a little farther apart
SLACK = 1.05  # bins are this much wider than a ring's step, so that jitter leaves none empty
FINEST, FINEST_SCATTERED, COARSEST = radians(0.05), radians(0.25), radians(2)
# A scattered pattern should put this many points in a bin, on a thing that spans this elevation.
POINTS_A_BIN, USUAL_SPAN = 3.0, radians(8)
PATCH = radians(4)  # the side of the patches in which a pattern's density is counted


class Slicing(NamedTuple):
    """How many slices at most, and how fast they thicken with height."""

    most: int
    base: float
    """m; a slice's thickness goes with this plus its height, so that short things get their own."""


FOR_RINGS, FOR_SCATTER = Slicing(6, 0.4), Slicing(3, 2.0)


class Layout(NamedTuple):
    """Heights count from `floor`; `edges` are those between the slices."""

    floor: Plane
    clearance: float
    ceiling: float
    edges: Floats
    bins: int


def plan(cloud: Cloud, sample: Floats, band: tuple[float, float]) -> Layout:
    """`sample` is the cloud's, turned upright, and `band` the z between which points count."""
    step, slicing = _ring_step(cloud), FOR_RINGS
    if not step:
        step, slicing = _scattered_step(sample, cloud.returns), FOR_SCATTER
    floor = find_floor(sample)
    clearance = CLEARANCE if floor else -inf
    floor = floor or Plane(0.0, 0.0, 0.0)
    heights = floor.heights(sample)
    lowest = clearance + CLEARANCE_GROWTH * np.hypot(sample[0], sample[1])
    heights = np.sort(heights[(heights > lowest) & (sample[2] >= band[0]) & (sample[2] <= band[1])])
    edges, ceiling = np.empty(0), inf
    if len(heights):
        bottom, top = float(heights[0]), float(heights[len(heights) * 99 // 100])
        on_top = np.count_nonzero(heights > top - CEILING_THICKNESS)
        if top - min(bottom, 0) > LOWEST_CEILING and on_top > CEILING_SHARE * sample.shape[1]:
            top = ceiling = top - CEILING_THICKNESS
        count = min(max(int((top - bottom) / THINNEST_SLICE), 1), slicing.most)
        growth = (1 + (top - bottom) / slicing.base) ** (np.arange(1, count) / count)
        edges = bottom + slicing.base * (growth - 1)
    bins = int(tau / min(max(step, FINEST), COARSEST))
    return Layout(floor, clearance, ceiling, edges.astype(np.float32), bins)


def _ring_step(cloud: Cloud) -> float:
    """The width of a bin that holds one ray of each ring; 0 if the rays form no rings."""
    x, y, z = cloud.sample
    if not len(z):
        return 0.0
    elevations = np.sort(np.arctan2(z, np.hypot(x, y)))
    crowds = np.searchsorted(elevations, elevations + RING_WIDTH / 2) - np.arange(len(z))
    fullest = elevations[crowds.argmax() + crowds.max() // 2]
    covered = PATCH * np.count_nonzero(np.bincount(_patches(np.arctan2(y, x))))

    x, y, z = cloud.points
    low, high = np.tan([fullest - RING_WIDTH / 2, fullest + RING_WIDTH / 2]).tolist()
    with np.errstate(all="ignore"):
        slopes = z / np.sqrt(x * x + y * y)
    ring = np.flatnonzero((slopes > low) & (slopes < high))
    gaps = np.diff(np.sort(np.arctan2(y[ring], x[ring])))
    gaps = np.sort(gaps[gaps > FINEST / 4])  # not between two echoes of one ray
    if len(gaps) < 10:
        return 0.0
    step = float(gaps[len(gaps) // 2])
    regular = np.count_nonzero(np.abs(gaps - step) < step / 5)
    return SLACK * step if regular > len(gaps) / 2 and regular * step > covered / 4 else 0.0


def _scattered_step(sample: Floats, points: float) -> float:
    x, y, z = sample
    rows, columns = _patches(np.arctan2(z, np.hypot(x, y))), _patches(np.arctan2(y, x))
    patches = np.count_nonzero(np.bincount(rows * int(tau / PATCH + 2) + columns))
    density = points / (max(patches, 1) * PATCH**2)
    return max(POINTS_A_BIN / (max(density, 1.0) * USUAL_SPAN), FINEST_SCATTERED)


def _patches(angles: Floats) -> NDArray[np.intp]:
    return ((angles + tau / 2) / PATCH).astype(np.intp)
