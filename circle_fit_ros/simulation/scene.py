"""Cylinders and walls in a plane, and where rays hit them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from circle_fit_ros.simulation.rays import Crossings, Floats, Indices, Rays
from circle_fit_ros.simulation.surfaces import PLAIN, Surface

NO_CYLINDER = NOTHING = -1


class Cylinder(NamedTuple):
    x: float
    y: float
    radius: float


class Wall(NamedTuple):
    x0: float
    y0: float
    x1: float
    y1: float


class Decoy(NamedTuple):
    """The truth about a thing that is not round. All of it lies within `reach` of (x, y)."""

    kind: str
    x: float
    y: float
    width: float
    reach: float


class Hits(NamedTuple):
    """Each ray's first hit. `things` numbers the cylinders and then the walls; -1 is none."""

    ranges: Floats
    things: Indices
    facing: Floats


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
    """Things in a plane. `a + b` holds the things of both scenes."""

    cylinders: tuple[Cylinder, ...] = ()
    walls: tuple[Wall, ...] = ()
    surfaces: Mapping[Cylinder | Wall, Surface] = field(default_factory=dict, hash=False)
    """For the cylinders and walls that are not plain."""
    decoys: tuple[Decoy, ...] = ()
    """What the walls make up, for scoring. They have no effect on a scan."""

    def __add__(self, other: "Scene") -> "Scene":
        return Scene(
            (*self.cylinders, *other.cylinders),
            (*self.walls, *other.walls),
            {**self.surfaces, **other.surfaces},
            (*self.decoys, *other.decoys),
        )

    def surface(self, thing: Cylinder | Wall) -> Surface:
        return self.surfaces.get(thing, PLAIN)

    def property_of(self, things: Indices, name: str) -> Floats:
        """One number of `Surface` for each of `things`. Open space counts as plain."""
        return np.array([getattr(each, name) for each in self._surfaces], np.float64)[things]

    def labels_of(self, things: Indices) -> Indices:
        """The cylinder that each of `things` is, or -1."""
        return np.where(things < len(self.cylinders), things, NO_CYLINDER)

    def cast(self, x: ArrayLike, y: ArrayLike, angles: Floats) -> tuple[Floats, Indices]:
        """Each ray's distance to its first hit (inf for none), and the cylinder that it hit."""
        hits = self.trace(x, y, angles)
        return hits.ranges, self.labels_of(hits.things)

    def trace(self, x: ArrayLike, y: ArrayLike, angles: Floats) -> Hits:
        """Like `cast`, with the wall that each ray hit too, and how squarely."""
        return first_hits(self.crossings(Rays(x, y, angles)), angles.shape)

    def crossings(self, rays: Rays) -> Crossings:
        """Every place where a ray meets a thing, hidden or not."""
        (circles, circle_things), (edges, edge_things) = self._circles, self._edges
        round_, straight = rays.cross_circles(circles), rays.cross_edges(edges)
        round_ = round_._replace(shape=circle_things[round_.shape])
        straight = straight._replace(shape=edge_things[straight.shape])
        return Crossings._make(np.concatenate(pair) for pair in zip(round_, straight, strict=True))

    @cached_property
    def _surfaces(self) -> list[Surface]:
        return [*map(self.surface, self.cylinders), *map(self.surface, self.walls), PLAIN]

    @cached_property
    def _circles(self) -> tuple[Floats, Indices]:
        things = np.flatnonzero([not self.surface(each).outline for each in self.cylinders])
        return np.array(self.cylinders, np.float64).reshape(-1, 3)[things], things

    @cached_property
    def _edges(self) -> tuple[Floats, Indices]:
        edges = [np.array(self.walls, np.float64).reshape(-1, 4)]
        things = [len(self.cylinders) + np.arange(len(self.walls))]
        for index, cylinder in enumerate(self.cylinders):
            if outline := self.surface(cylinder).outline:
                turns = np.exp(1j * np.linspace(0, math.tau, len(outline), endpoint=False))
                starts = complex(cylinder.x, cylinder.y) + cylinder.radius * turns * outline
                ends = np.roll(starts, -1)
                edges.append(np.column_stack([starts.real, starts.imag, ends.real, ends.imag]))
                things.append(np.full(len(outline), index))
        return np.concatenate(edges), np.concatenate(things)


def first_hits(crossings: Crossings, shape: tuple[int, ...]) -> Hits:
    """The nearest crossing of each ray in an array of this shape."""
    rays = math.prod(shape)
    ranges, things, facing = np.full(rays, np.inf), np.full(rays, NOTHING), np.zeros(rays)
    np.minimum.at(ranges, crossings.ray, crossings.distance)
    first = np.flatnonzero(crossings.distance == ranges[crossings.ray])
    things[crossings.ray[first]] = crossings.shape[first]
    facing[crossings.ray[first]] = crossings.facing[first]
    return Hits(ranges.reshape(shape), things.reshape(shape), facing.reshape(shape))
