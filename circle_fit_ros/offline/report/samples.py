"""Bounded samples of a stream of results."""

from dataclasses import dataclass, field
from typing import Generic, TypeVar

from circle_fit_ros.pipeline import Circle

Item = TypeVar("Item")

MAX_TRAILS = 200
TRAIL_POINTS = 64


class EvenSample(Generic[Item]):
    """At most `limit` evenly spaced items of a stream of unknown length."""

    def __init__(self, limit: int) -> None:
        self.items: list[Item] = []
        self.seen = 0
        self.stride = 1
        self._limit = limit

    def add(self, item: Item) -> None:
        if self.seen % self.stride == 0:
            self.items.append(item)
            if len(self.items) > self._limit:
                del self.items[1::2]
                self.stride *= 2
        self.seen += 1


@dataclass
class Trail:
    """A track's latest state, and where it has been."""

    latest: Circle
    path: EvenSample[tuple[float, float]] = field(default_factory=lambda: EvenSample(TRAIL_POINTS))


class Trails:
    """The tracks that lasted longest."""

    def __init__(self) -> None:
        self._live: dict[int, Trail] = {}
        self._ended: list[Trail] = []

    def add(self, tracks: list[Circle], restarted: bool) -> None:
        live = {}
        for track in tracks:
            trail = None if restarted else self._live.pop(track.id, None)
            live[track.id] = trail = trail or Trail(track)
            trail.latest = track
            trail.path.add((track.x, track.y))
        if self._live:
            self._ended = _longest([*self._ended, *self._live.values()])
        self._live = live

    def longest(self) -> list[Trail]:
        kept = _longest([*self._ended, *self._live.values()])
        return sorted(kept, key=lambda trail: trail.latest.id)


def _longest(trails: list[Trail]) -> list[Trail]:
    return sorted(trails, key=lambda trail: -trail.path.seen)[:MAX_TRAILS]
