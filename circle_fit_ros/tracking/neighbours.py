"""Finds the sightings near a place without trying them all, however they are lined up."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import floor

    from circle_fit_ros.tracking.estimate import Estimate
else:
    from cython.cimports.libc.math import floor

CELL = 1.0  # m, about the width of a gate
FEW = 32  # so many are quicker to try than to look up
ROW = 1_000_003  # cells in a row of the grid; two places that share a key only cost a little time


class Neighbours:
    """One scan's sightings, in a grid if there are many.

    `largest` is their greatest radius, and `vaguest` their greatest variance of the centre.
    """

    def __init__(self, estimates: list[Estimate]) -> None:
        self.estimates = estimates
        self.largest = self.vaguest = 0.0
        self.cells: dict[int, list[int]] = {}
        for index in range(len(estimates)):
            self.add(estimates[index], index)

    def add(self, seen: Estimate, index: int) -> None:
        self.largest = max(self.largest, seen.radius)
        self.vaguest = max(self.vaguest, seen.xx + seen.yy)
        if len(self.estimates) > FEW:
            key = key_of(floor(seen.x / CELL), floor(seen.y / CELL))
            self.cells.setdefault(key, []).append(index)

    def near(self, x: float, y: float, reach: float) -> list[int]:
        """The indices of those within `reach`."""
        left, bottom = floor((x - reach) / CELL), floor((y - reach) / CELL)
        columns, rows = floor((x + reach) / CELL) - left + 1, floor((y + reach) / CELL) - bottom + 1
        if not (self.cells and columns * rows < len(self.estimates)):
            return [i for i in range(len(self.estimates)) if self.is_near(i, x, y, reach)]
        return [
            i
            for across in range(int(columns))
            for up in range(int(rows))
            for i in self.cells.get(key_of(left + across, bottom + up), ())
            if self.is_near(i, x, y, reach)
        ]

    def is_near(self, index: int, x: float, y: float, reach: float) -> bool:
        seen = self.estimates[index]
        return (seen.x - x) ** 2 + (seen.y - y) ** 2 < reach * reach


def key_of(column: float, row: float) -> int:
    return int(column + ROW * row)
