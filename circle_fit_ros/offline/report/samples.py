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
        self._stride = 1
        self._limit = limit

    @property
    def is_due(self) -> bool:
        """Whether the next item would be kept."""
        return self.seen >= len(self.items) * self._stride

    def add(self, item: Item | None) -> None:
        """None counts as an item, and leaves its place to the next."""
        if self.is_due and item is not None:
            self.items.append(item)
            if len(self.items) > self._limit:
                del self.items[1::2]
                self._stride *= 2
        self.seen += 1


@dataclass
class Trail:
    """A track's latest state, and where it has been since it began to move."""

    lap: int
    latest: Circle
    path: EvenSample[tuple[float, float]] = field(default_factory=lambda: EvenSample(TRAIL_POINTS))


class Trails:
    """The moving tracks that lasted longest."""

    def __init__(self) -> None:
        self.count = 0
        self._live: dict[int, Trail] = {}
        self._ended: list[Trail] = []

    def add(self, lap: int, changed: list[Circle], ended: list[int]) -> None:
        if self._live and next(iter(self._live.values())).lap != lap:
            self._end(list(self._live))
        for track in changed:
            if track.id not in self._live and (track.vx or track.vy):
                self._live[track.id] = Trail(lap, track)
                self.count += 1
            if trail := self._live.get(track.id):
                trail.latest = track
                trail.path.add((track.x, track.y))
        self._end(ended)

    def longest(self) -> list[Trail]:
        kept = _longest([*self._ended, *self._live.values()])
        return sorted(kept, key=lambda trail: (trail.lap, trail.latest.id))

    def _end(self, ids: list[int]) -> None:
        self._ended += filter(None, (self._live.pop(number, None) for number in ids))
        if len(self._ended) > 2 * MAX_TRAILS:
            self._ended = _longest(self._ended)


def _longest(trails: list[Trail]) -> list[Trail]:
    return sorted(trails, key=lambda trail: -trail.path.seen)[:MAX_TRAILS]
