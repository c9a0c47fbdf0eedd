"""Where rays cross straight edges and circles. Each shape is tried only on rays that pass near."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]

# Radians added to each side of a shape, so that rounding cannot lose a grazing ray.
ROUNDING = 1e-6


class Crossings(NamedTuple):
    """A row for each ray that crosses a shape. `facing` is the cosine of the angle of incidence."""

    ray: Indices
    shape: Indices
    distance: Floats
    facing: Floats


class Rays:
    """A flat bundle of rays, each with its own origin."""

    def __init__(self, x: ArrayLike, y: ArrayLike, angles: Floats) -> None:
        self.x, self.y = (np.broadcast_to(each, angles.shape).ravel() for each in (x, y))
        self.cos, self.sin = np.cos(angles).ravel(), np.sin(angles).ravel()
        bearings = angles.ravel() % math.tau
        order = np.argsort(bearings, kind="stable")
        # Two turns, so that a shape across the seam is still one slice.
        self._order = np.concatenate([order, order])
        self._bearings = np.concatenate([bearings[order], bearings[order] + math.tau])
        origins = np.asarray(x) + 1j * np.asarray(y)
        self._origin = origins.mean()
        self._wander = np.abs(origins - self._origin).max()

    def cross_edges(self, edges: Floats) -> Crossings:
        """`edges` has rows of x0, y0, x1, y1."""
        x0, y0, x1, y1 = edges.T
        ray, edge = self._near((x0 + x1) / 2, (y0 + y1) / 2, np.hypot(x1 - x0, y1 - y0) / 2)
        cos, sin, dx, dy = self.cos[ray], self.sin[ray], (x1 - x0)[edge], (y1 - y0)[edge]
        to_x, to_y = x0[edge] - self.x[ray], y0[edge] - self.y[ray]
        crossing = cos * dy - sin * dx
        with np.errstate(divide="ignore", invalid="ignore"):
            distance = (to_x * dy - to_y * dx) / crossing
            along = (to_x * sin - to_y * cos) / crossing
        hit = np.flatnonzero((distance > 0) & (along >= 0) & (along <= 1))
        facing = np.abs(crossing[hit]) / np.hypot(x1 - x0, y1 - y0)[edge[hit]]
        return Crossings(ray[hit], edge[hit], distance[hit], np.minimum(facing, 1))

    def cross_circles(self, circles: Floats) -> Crossings:
        """Where rays enter `circles`, which has rows of x, y, radius."""
        x, y, radius = circles.T
        ray, circle = self._near(x, y, radius)
        cos, sin = self.cos[ray], self.sin[ray]
        to_x, to_y = x[circle] - self.x[ray], y[circle] - self.y[ray]
        with np.errstate(invalid="ignore"):
            half_chord = np.sqrt(radius[circle] ** 2 - (to_x * sin - to_y * cos) ** 2)
        distance = to_x * cos + to_y * sin - half_chord
        hit = np.flatnonzero(distance > 0)
        facing = half_chord[hit] / radius[circle[hit]]
        return Crossings(ray[hit], circle[hit], distance[hit], facing)

    def _near(self, x: Floats, y: Floats, radius: Floats) -> tuple[Indices, Indices]:
        """Pairs of a ray and a disc, among which are all that meet."""
        to_centre = x + 1j * y - self._origin
        sine = (radius + self._wander) / np.maximum(np.abs(to_centre), 1e-12)
        half = np.where(sine < 1, np.arcsin(np.minimum(sine, 1)), math.pi) + ROUNDING
        start = (np.angle(to_centre) - half) % math.tau
        first, last = np.searchsorted(self._bearings, [start, start + 2 * half])
        counts = last - first
        disc = np.repeat(np.arange(len(counts)), counts)
        return self._order[np.arange(len(disc)) + (last - np.cumsum(counts))[disc]], disc
