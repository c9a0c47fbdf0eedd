"""Holds the tracks of one frame, and decides when each is named, published and ended."""

from __future__ import annotations

from collections import OrderedDict, deque
from collections.abc import Iterator
from typing import TYPE_CHECKING

from circle_fit_ros.config import Config
from circle_fit_ros.tracking.results import Landmark, Tracks

if TYPE_CHECKING:
    from math import fabs, hypot, sqrt

    from circle_fit_ros.geometry.pose import Pose
    from circle_fit_ros.tracking.atlas import Atlas
    from circle_fit_ros.tracking.roster import Roster
    from circle_fit_ros.tracking.standard import Standard
    from circle_fit_ros.tracking.succession import inherit, is_double, predecessor
    from circle_fit_ros.tracking.track import Track
    from circle_fit_ros.tracking.viewer import Viewer
else:
    from cython.cimports.circle_fit_ros.tracking.succession import inherit, is_double, predecessor
    from cython.cimports.libc.math import fabs, hypot, sqrt

MISSES_TO_DISCARD = 2  # in a row, before it is confirmed
COASTING_TIME = 1.5  # seconds
# Standard deviations (m) of a predicted position: too wide to publish, and too wide to follow.
VAGUE, LOST = 0.12, 0.4
REACH_MARGIN = 2.0  # m beyond a sensor's farthest circle
ASKING_PERIOD = 4  # detections; the search for a predecessor is too slow for every scan
MAX_UNLISTED = 5000  # still things remembered without being published, such as square posts
MAX_DEPARTED, MOURNING = 500, 60.0  # ended tracks that may yet be found again, and for how long (s)


class Register:
    """A track is in the `atlas` if it is confirmed and still, and otherwise `active`.

    In a `fixed` frame, a still track stays however long it goes unseen.
    """

    def __init__(self, ids: Iterator[int], keeps_inventory: bool) -> None:
        self.ids, self.keeps_inventory, self.time = ids, keeps_inventory, 0
        self.atlas, self.roster = Atlas(), Roster()
        self.active: list[Track] = []
        self.unlisted: OrderedDict[Track, None] = OrderedDict()  # the longest unseen first
        self.departed: deque[Track] = deque(maxlen=MAX_DEPARTED)

    def configure(self, config: Config) -> None:
        self.fixed, self.standard = bool(config.target_frame), Standard(config)
        for track in self.active + self.atlas.everything():
            if not self.standard.is_sized(track):
                self.end(track)
        self.roster.set_limit(config.max_tracks)

    def reach_of(self, viewer: Viewer) -> float:
        return viewer.farthest + REACH_MARGIN

    def gather(self, viewer: Viewer) -> list[Track]:
        """The tracks that the viewer's scan may bear on, predicted to its time."""
        tracks, self.time = [], viewer.time
        for track in self.atlas.near(viewer.x, viewer.y, self.reach_of(viewer)) + self.active:
            if not track.ended:
                track.predict(viewer)
                if self.has_lapsed(track, viewer):
                    self.end(track)
                else:
                    tracks.append(track)
        return tracks

    def carry(
        self, shift: Pose, x: float, y: float, reach: float, viewer: Viewer, way: float
    ) -> None:
        """Shifts the movers, and the landmarks in `reach` of (x, y) that were seen within `way`."""
        living = [track for track in self.active if not track.ended]
        for track in self.atlas.near(x, y, reach) + living + list(self.departed):
            near = hypot(track.place.x - x, track.place.y - y) < reach
            recent = viewer.travel - track.footing.travel < way
            if (near and recent) or (track.cell is None and not track.ended):
                track.carry(shift)
                if track.cell is not None:
                    self.atlas.put(track)
                if self.roster.has(track):
                    self.roster.publish(track, viewer.time, False)

    def has_lapsed(self, track: Track, viewer: Viewer) -> bool:
        """Whether it has gone unseen for too long, or moved too wildly, to say where it is."""
        if track.is_settled() and self.fixed:
            return False
        age, overdue = fabs(track.age(viewer.time)), track.is_overdue(viewer.time)
        wild = track.confirmed and overdue and track.motion.variance_after(age) > LOST**2
        stale = age > track.presence.viewer.patience(COASTING_TIME, 2.5)
        if not (stale or (track.moving and wild)):
            return False
        if self.fixed and track.home is not None:
            track.moving = False  # a landmark that only stirred on the spot before it was hidden
            track.predict(viewer)
            return False
        return True

    def review(self, tracks: list[Track], viewer: Viewer, shifted: bool) -> Tracks:
        """Acts on what a scan has done to the tracks, and says what is published after it."""
        for track in tracks:
            presence = track.presence
            if presence.is_gone() or (not track.confirmed and presence.misses >= MISSES_TO_DISCARD):
                self.end(track)
            self.standard.judge(track, viewer)
        for track in tracks:
            if not (track.id or track.ended) and (track.believed or self.may_be_known(track)):
                self.name(track, tracks, viewer)
        self.active = []
        for track in tracks:
            if not track.ended:
                self.file(track, viewer.time)
        while self.roster.pushed_out:
            self.shelve(self.roster.pushed_out.pop())
        while self.departed:
            track = self.departed[0]
            if fabs(viewer.time - track.ended_at) * 1e-9 < MOURNING:
                break
            self.departed.popleft()
        return self.roster.close(shifted)

    def may_be_known(self, track: Track) -> bool:
        """Whether to ask now if a waiting track is an old landmark, which need not wait."""
        return track.seen and track.hits % ASKING_PERIOD == 0 and self.standard.is_waiting(track)

    def name(self, track: Track, tracks: list[Track], viewer: Viewer) -> None:
        old = predecessor(track, tracks + list(self.departed), viewer, self.fixed)
        if old is not None:
            self.end(old)
            inherit(track, old)
        elif is_double(track, tracks, viewer.time):
            self.end(track)
        elif track.believed:
            track.id = next(self.ids)

    def file(self, track: Track, time: int) -> None:
        """Puts a living track where it now belongs. A landmark that was not seen needs nothing."""
        seen, listed, track.seen = track.seen, self.roster.has(track), False
        if not (track.believed and is_placed(track, time)):
            self.roster.withdraw(track)
            changed, listed = listed or seen, False
        else:
            changed = seen or track.cell is None or not (listed or track.refused)
            if changed:
                listed = self.roster.publish(track, time, seen)
        if not track.is_settled():
            self.atlas.remove(track)
            self.active.append(track)
        elif changed or track.cell is None:
            self.atlas.put(track)
        if changed and (listed or track.cell is None):
            self.unlisted.pop(track, None)
        elif changed:
            self.shelve(track)

    def shelve(self, track: Track) -> None:
        """Remembers a still track that is not published, in place of the longest unseen."""
        if track.cell is None or self.roster.has(track):
            return
        self.unlisted.pop(track, None)
        if not (self.keeps_inventory and (track.believed or self.standard.is_waiting(track))):
            self.unlisted[track] = None
        if len(self.unlisted) > MAX_UNLISTED:
            oldest, _ = self.unlisted.popitem(last=False)
            self.end(oldest)

    def end(self, track: Track) -> None:
        if track.id and not track.ended:
            track.ended_at = self.time
            self.departed.append(track)
        track.ended = True
        self.roster.withdraw(track)
        self.atlas.remove(track)
        self.unlisted.pop(track, None)

    def inventory(self) -> list[Landmark]:
        for track in self.atlas.everything():
            if self.standard.is_waiting(track):
                track.believed, track.id = True, track.id or next(self.ids)
        # Those that only stirred on the spot count too.
        stirred = [track for track in self.active if track.home is not None and not track.ended]
        return sorted(
            [
                landmark_of(track)
                for track in self.atlas.everything() + stirred
                if track.believed and track.evidence.log_odds >= self.standard.threshold
            ]
        )


def is_placed(track: Track, time: int) -> bool:
    """Whether it is known well enough where it is. A coasting mover soon is not."""
    if not (track.moving and track.is_overdue(time)):
        return True
    age = max(track.age(time), 0.0)
    vague = track.motion.variance_after(age) + track.motion.swerve_after(age) > VAGUE**2
    return not (vague or track.presence.passes or track.presence.astray)


def landmark_of(track: Track) -> Landmark:
    place, evidence = track.footing.place(track.evidence.outline), track.evidence
    ovality = evidence.outline.ovality if evidence.outline.oval > 0.5 else 0.0
    return Landmark(
        track.id, place.x, place.y, track.last.z, place.radius,
        sqrt(place.xx), sqrt(place.yy), sqrt(place.rr),
        evidence.probability(), track.hits, evidence.sides,
        place.radius - ovality, place.radius + ovality, track.first_seen, track.last.stamp,
    )  # fmt: skip
