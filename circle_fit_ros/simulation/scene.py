"""Cylinders and walls in a plane, and where rays hit them."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

NO_CYLINDER = -1


class Cylinder(NamedTuple):
    x: float
    y: float
    radius: float


class Wall(NamedTuple):
    x0: float
    y0: float
    x1: float
    y1: float


def box(x: float, y: float, width: float, depth: float, yaw: float = 0.0) -> tuple[Wall, ...]:
    """The four sides of a rectangle centred on (x, y)."""
    turn = complex(math.cos(yaw), math.sin(yaw))
    signs = ((1, 1), (-1, 1), (-1, -1), (1, -1))
    corners = [complex(x, y) + turn * complex(i * width, j * depth) / 2 for i, j in signs]
    sides = zip(corners, corners[1:] + corners[:1], strict=True)
    return tuple(Wall(a.real, a.imag, b.real, b.imag) for a, b in sides)


def panel(x: float, y: float, width: float, yaw: float = 0.0) -> tuple[Wall, ...]:
    """A board of no thickness centred on (x, y)."""
    return box(x, y, width, 0.0, yaw)[:1]


@dataclass(frozen=True)
class Scene:
    cylinders: tuple[Cylinder, ...] = ()
    walls: tuple[Wall, ...] = ()

    def cast(
        self, x: ArrayLike, y: ArrayLike, angles: NDArray[np.float64]
    ) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
        """Each ray's distance to its first hit (inf for none), and the cylinder that it hit."""
        x, y, cos, sin = np.asarray(x), np.asarray(y), np.cos(angles), np.sin(angles)
        nearest = np.full(angles.shape, np.inf)
        labels = np.full(angles.shape, NO_CYLINDER, dtype=np.int64)
        with np.errstate(divide="ignore", invalid="ignore"):
            for wall in self.walls:
                dx, dy = wall.x1 - wall.x0, wall.y1 - wall.y0
                crossing = cos * dy - sin * dx
                distance = ((wall.x0 - x) * dy - (wall.y0 - y) * dx) / crossing
                along = ((wall.x0 - x) * sin - (wall.y0 - y) * cos) / crossing
                hit = (distance > 0) & (distance < nearest) & (along >= 0) & (along <= 1)
                nearest[hit] = distance[hit]
            for index, cylinder in enumerate(self.cylinders):
                dx_, dy_ = cylinder.x - x, cylinder.y - y
                aside = dx_ * sin - dy_ * cos
                distance = dx_ * cos + dy_ * sin - np.sqrt(cylinder.radius**2 - aside**2)
                hit = (distance > 0) & (distance < nearest)
                nearest[hit], labels[hit] = distance[hit], index
        return nearest, labels
