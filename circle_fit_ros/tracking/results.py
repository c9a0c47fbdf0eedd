"""What the tracker reports. Stamps are in nanoseconds."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from circle_fit_ros.tracking.circle import Circle

Entry = tuple[int, Circle | None]
"""An id with its new state, or with None if it is no longer published."""


@dataclass(slots=True, eq=False)
class Tracks:
    """The published tracks after one scan."""

    changed: list[Circle]
    """Those that the scan detected, that move, or that a shift of the frame carried along."""
    ended: list[int]
    """The ids that are no longer published."""
    count: int
    overflow: int
    """How many of the ended ones `max_tracks` pushed out."""
    shifted: bool
    """Whether still tracks moved together, because odometry drifted or the frame jumped."""
    _journal: list[Entry] = field(repr=False)
    _entries: int = field(repr=False)

    def all(self) -> list[Circle]:
        """Every one, by id. Only this takes time for those that are out of view."""
        latest = dict(self._journal[: self._entries])
        return sorted(filter(None, latest.values()))


class Landmark(NamedTuple):
    """A still object in the inventory, in metres.

    `min_radius` and `max_radius` are the half axes of an oval, and both `radius` if none showed.
    """

    id: int
    x: float
    y: float
    z: float
    radius: float
    sd_x: float
    sd_y: float
    sd_radius: float
    probability: float
    detections: int
    viewpoints: int
    min_radius: float
    max_radius: float
    first_seen: int
    last_seen: int
