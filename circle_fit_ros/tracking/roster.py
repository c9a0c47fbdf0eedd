"""The tracks that are published, at most `max_tracks`, and what each scan changes about them."""

from __future__ import annotations

from collections import OrderedDict
from typing import TYPE_CHECKING

from circle_fit_ros.tracking.circle import Circle
from circle_fit_ros.tracking.results import Entry, Tracks

if TYPE_CHECKING:
    from circle_fit_ros.tracking.track import Track

FRESH = 1.5  # seconds; a track seen since then gives way to no newcomer, or they would take turns
SHORTEST_JOURNAL = 64


class Roster:
    """Each result shares the `journal` of changes, so that no scan has to copy all the tracks."""

    def __init__(self) -> None:
        self.listed: OrderedDict[int, Track] = OrderedDict()  # the longest unseen first
        self.latest: dict[int, Circle] = {}
        self.news: dict[int, Circle | None] = {}
        self.journal: list[Entry] = []
        self.pushed_out: list[Track] = []
        self.limit = self.overflow = 0

    def has(self, track: Track) -> bool:
        return self.listed.get(track.id) is track

    def publish(self, track: Track, time: int, seen: bool) -> bool:
        """Lists a track as it is now, unless there is no room. Returns whether it is listed."""
        if track.id not in self.listed:
            if not (len(self.listed) < self.limit or (seen and self.make_room(time))):
                self.overflow += not track.refused
                track.refused = True
                return False
        elif seen:
            self.listed.move_to_end(track.id)
        self.listed[track.id], track.refused = track, False
        self.news[track.id] = track.publish(time)
        return True

    def make_room(self, time: int) -> bool:
        oldest = next(iter(self.listed.values()))
        if oldest.age(time) < oldest.presence.viewer.patience(FRESH, 1.5):
            return False
        self.push_out(oldest)
        return True

    def push_out(self, track: Track) -> None:
        self.withdraw(track)
        self.pushed_out.append(track)
        self.overflow, track.refused = self.overflow + 1, True

    def withdraw(self, track: Track) -> None:
        if self.has(track):
            del self.listed[track.id]
            self.news[track.id] = None

    def set_limit(self, limit: int) -> None:
        self.limit = limit
        while len(self.listed) > limit:
            self.push_out(next(iter(self.listed.values())))

    def close(self, shifted: bool) -> Tracks:
        """Ends a scan."""
        changed, ended = [], []
        for entry in sorted(self.news.items()):
            track_id, circle = entry
            if circle is not None:
                self.latest[track_id] = circle
                changed.append(circle)
            elif self.latest.pop(track_id, None) is not None:
                ended.append(track_id)
            self.journal.append(entry)
        if len(self.journal) > 2 * len(self.latest) + SHORTEST_JOURNAL:
            self.journal = list(self.latest.items())  # a new list: earlier results keep the old
        overflow, self.overflow, self.news = self.overflow, 0, {}
        entries = len(self.journal)
        return Tracks(changed, ended, len(self.latest), overflow, shifted, self.journal, entries)
