"""Cuts a cloud into level slices, and picks one real ray for each bearing of each.

A cell is one bearing of one slice. Its nearest point says which surface is seen there, but does not
stand for it, since the nearest of several noisy ranges is too short. The lowest point of that
surface does: it lies on one ring from cell to cell, and on the side of a short thing, not its lid.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from circle_fit_ros.clouds.cloud import FARTHEST, Floats
from circle_fit_ros.clouds.floor import CLEARANCE_GROWTH
from circle_fit_ros.clouds.layout import Band, Layout

if TYPE_CHECKING:
    from math import fabs, pi
else:
    from cython.cimports.libc.math import fabs, pi

SURFACE = 0.12  # m behind the nearest point, within which another is on the same surface
GRAZING = 0.015  # m above the least height that counts, within which a surface is cut off by it
UPRIGHT = 0.05  # m; ground rises by less than this within SURFACE
RING_RISE = 0.06  # m; the most that one ring climbs on its way round a cylinder


class Slicer:
    """`points` are (3, n) and upright."""

    def __init__(self, points: Floats, layout: Layout, band: Band) -> None:
        x, y, z = points
        self.x, self.y, self.z = x, y, z
        self.per_x, self.per_y, self.level = layout.floor
        self.bottom, self.top, self.growth = layout.bottom, layout.top, CLEARANCE_GROWTH
        with np.errstate(all="ignore"):
            self.reach, self.bearing = np.sqrt(x * x + y * y), np.arctan2(y, x)
        self.edges, self.rows, self.bins = layout.edges, len(layout.edges) + 1, layout.bins
        cells = self.rows * self.bins
        self.pools = layout.pools
        self.cell_of = np.empty(len(x), np.intc)
        self.nearest, self.lowest = np.full((2, cells), np.inf, np.float32)
        self.highest = np.full(cells, -np.inf, np.float32)
        self.count = np.zeros(cells, np.intc)
        self.chosen, self.behind = np.full((2, cells), -1, np.intc)
        self.assign(band.low, band.high, band.nearest)
        self.choose()
        self.drop_ground()
        self.settle_edges()
        self.rejoin_rings()

    def rays(self) -> tuple[NDArray[np.intc], Floats, Floats]:
        """Each cell's point (-1 for none), range and bearing, as (slices, bins) from -pi on."""
        chosen = np.asarray(self.chosen).reshape(-1, self.bins)
        ranges = np.where(chosen < 0, np.float32(np.inf), np.take(self.reach, chosen))
        bearings = np.take(self.bearing, chosen)
        if self.pools:
            self.pool(ranges.reshape(-1), bearings.reshape(-1), np.zeros(chosen.size, np.intc))
        return chosen, ranges, bearings

    def pool(self, ranges: Floats, bearings: Floats, counts: NDArray[np.intc]) -> None:
        """Moves each cell's ray to the mean of the points about it, which is less noisy."""
        for i in range(len(self.cell_of)):
            cell = self.cell_of[i]
            if cell < 0 or self.chosen[cell] < 0:
                continue
            if fabs(self.reach[i] - self.reach[self.chosen[cell]]) < SURFACE / 2:
                counts[cell] += 1
                ranges[cell] += (self.reach[i] - ranges[cell]) / counts[cell]
                bearings[cell] += (self.bearing[i] - bearings[cell]) / counts[cell]

    def height(self, point: int) -> float:
        floor = self.per_x * self.x[point] + self.per_y * self.y[point] + self.level
        return float(self.z[point] - floor)

    def least_height(self, point: int) -> float:
        return float(self.bottom + self.growth * self.reach[point])

    def assign(self, low: float, high: float, least: float) -> None:
        """Finds each point's cell, and each cell's nearest range."""
        bins, most = self.bins, FARTHEST
        per_radian = bins / (2 * pi)
        for i in range(len(self.z)):
            reach, height = self.reach[i], self.height(i)
            self.cell_of[i] = -1
            if not (least < reach < most and low <= self.z[i] <= high):
                continue
            if not self.least_height(i) < height < self.top:
                continue
            row = 0
            for edge in range(self.rows - 1):
                row += height > self.edges[edge]
            column = int((self.bearing[i] + pi) * per_radian)
            self.cell_of[i] = cell = row * bins + min(column, bins - 1)
            self.nearest[cell] = min(self.nearest[cell], reach)

    def choose(self) -> None:
        """Counts the points on each cell's surface, and finds the lowest and the next behind."""
        for i in range(len(self.cell_of)):
            cell = self.cell_of[i]
            if cell < 0:
                continue
            if self.reach[i] <= self.nearest[cell] + SURFACE:
                self.count[cell] += 1
                self.highest[cell] = max(self.highest[cell], self.z[i])
                self.chosen[cell] = i if self.z[i] < self.lowest[cell] else self.chosen[cell]
                self.lowest[cell] = min(self.lowest[cell], self.z[i])
            elif self.behind[cell] < 0 or self.reach[i] < self.reach[self.behind[cell]]:
                self.behind[cell] = i

    def drop_ground(self) -> None:
        """Takes out sloping or uneven ground, whose pieces have outlines but rise nowhere."""
        for row in range(self.rows):
            start, suspect, rises = row * self.bins, False, False
            last = start + self.bins - 1
            for cell in range(start, last + 1):
                if self.count[cell] and not rises:
                    suspect, rises = suspect or self.may_be_ground(cell, row), self.rises(cell, row)
                if cell < last and self.is_joined(cell, cell + 1):
                    continue
                if suspect and not rises:
                    for ground in range(start, cell + 1):
                        self.chosen[ground] = self.behind[ground] = -1
                start, suspect, rises = cell + 1, False, False

    def may_be_ground(self, cell: int, row: int) -> bool:
        """Whether a cell's surface comes up out of the floor, or lies beyond something lower."""
        point = self.chosen[cell]
        if self.height(point) < self.least_height(point) + GRAZING:
            return True
        return bool(row and self.nearest[cell - self.bins] < self.nearest[cell] - SURFACE)

    def rises(self, cell: int, row: int) -> bool:
        """Whether a cell's surface has points well above one another, in any of the slices."""
        low, high = self.lowest[cell], self.highest[cell]
        for other_row in range(self.rows):
            other = cell + (other_row - row) * self.bins
            if self.is_joined(cell, other):
                low, high = min(low, self.lowest[other]), max(high, self.highest[other])
        return bool(high - low > UPRIGHT)

    def is_joined(self, cell: int, other: int) -> bool:
        return fabs(self.nearest[cell] - self.nearest[other]) < SURFACE

    def settle_edges(self) -> None:
        """Gives a cell that an object covers less than half of to what lies behind.

        Otherwise one ray of many would win it, and every outline would be too wide.
        """
        for row in range(self.rows):
            start = row * self.bins
            last = start + self.bins - 1
            for cell in range(start, last + 1):
                left = cell - 1 if cell > start else last
                right = cell + 1 if cell < last else start
                if self.is_grazed(cell, left, right) or self.is_grazed(cell, right, left):
                    self.chosen[cell] = self.behind[cell]

    def rejoin_rings(self) -> None:
        """Where a ring crosses into another slice on its way round a thing, follows it there."""
        for cell in range(len(self.chosen)):
            if self.chosen[cell] >= 0 and self.count[cell] > 0:
                self.follow(cell, 1)
                self.follow(cell, self.bins - 1)

    def follow(self, cell: int, step: int) -> None:
        """Extends a cell's surface sideways with points of the slices above and below."""
        last = self.chosen[cell]
        start, z = cell - cell % self.bins, self.z[last]
        for _ in range(self.bins):
            cell += step
            if cell >= start + self.bins:
                cell -= self.bins
            own = self.chosen[cell]
            if own >= 0 and self.reach[own] < self.reach[last] + SURFACE:
                return
            found = self.lend(cell - self.bins, last, z)
            last = found if found >= 0 else self.lend(cell + self.bins, last, z)
            if last < 0:
                return
            self.chosen[cell], self.count[cell] = last, 0  # borrowed: no start for more

    def lend(self, cell: int, beside: int, z: float) -> int:
        """The cell's point if it continues the ring through the point `beside`, or else -1."""
        point = self.chosen[cell] if 0 <= cell < len(self.chosen) else -1
        if point < 0 or fabs(self.z[point] - z) > RING_RISE:
            return -1
        return point if fabs(self.reach[point] - self.reach[beside]) < SURFACE else -1

    def is_grazed(self, cell: int, inner: int, outer: int) -> bool:
        return bool(
            2 * self.count[cell] < self.count[inner]
            and self.is_joined(cell, inner)
            and self.nearest[outer] > self.nearest[cell] + SURFACE
        )
