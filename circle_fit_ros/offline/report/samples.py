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
    """The moving tracks that lasted longest. One that comes back under its id goes on."""

    def __init__(self) -> None:
        self._lap = 0
        self._live: set[int] = set()
        self._trails: dict[tuple[int, int], Trail] = {}  # by lap and id

    def add(self, lap: int, changed: list[Circle], ended: list[int]) -> None:
        if lap != self._lap:
            self._lap, self._live = lap, set()
        for track in changed:
            trail = self._trails.get((lap, track.id))
            if trail is None and (track.vx or track.vy):
                trail = self._trails[lap, track.id] = Trail(lap, track)
            if trail:
                self._live.add(track.id)
                trail.latest = track
                trail.path.add((track.x, track.y))
        self._live.difference_update(ended)
        if len(self._trails) > 2 * MAX_TRAILS + len(self._live):
            live = [self._trails[lap, number] for number in self._live]
            self._trails = {(each.lap, each.latest.id): each for each in self.longest() + live}

    def longest(self) -> list[Trail]:
        kept = sorted(self._trails.values(), key=lambda trail: -trail.path.seen)[:MAX_TRAILS]
        return sorted(kept, key=lambda trail: (trail.lap, trail.latest.id))
