"""Keeps the still tracks by place, so that those out of a sensor's reach cost nothing."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import floor

    from circle_fit_ros.tracking.track import Track
else:
    from cython.cimports.libc.math import floor

CELL = 8.0  # m, about the distance to which a lidar makes out circles


class Atlas:
    """A square grid. Each track knows its `cell`."""

    def __init__(self) -> None:
        self.cells: dict[tuple[float, float], list[Track]] = {}

    def put(self, track: Track) -> None:
        """Adds a track, or follows it to its new place."""
        cell = floor(track.place.x / CELL), floor(track.place.y / CELL)
        if track.cell != cell:
            self.remove(track)
            track.cell = cell
            self.cells.setdefault(cell, []).append(track)

    def remove(self, track: Track) -> None:
        if track.cell is not None:
            self.cells[track.cell].remove(track)
            if not self.cells[track.cell]:
                del self.cells[track.cell]
            track.cell = None

    def near(self, x: float, y: float, reach: float) -> list[Track]:
        """The tracks within `reach` of a point."""
        left, bottom = floor((x - reach) / CELL), floor((y - reach) / CELL)
        columns, rows = floor((x + reach) / CELL) - left + 1, floor((y + reach) / CELL) - bottom + 1
        if columns * rows < len(self.cells):
            cells = [
                self.cells.get((left + across, bottom + up), [])
                for across in range(int(columns))
                for up in range(int(rows))
            ]
        else:
            cells = list(self.cells.values())
        return [
            track
            for cell in cells
            for track in cell
            if (track.place.x - x) ** 2 + (track.place.y - y) ** 2 < reach * reach
        ]

    def everything(self) -> list[Track]:
        return [track for cell in self.cells.values() for track in cell]
