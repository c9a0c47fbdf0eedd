"""Matches detections to tracks, and decides when tracks begin and end."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from circle_fit_ros.config import Config
from circle_fit_ros.tracking.assignment import assign
from circle_fit_ros.tracking.circle import Circle
from circle_fit_ros.tracking.results import Landmark, Tracks
from circle_fit_ros.tracking.viewer import Viewer

if TYPE_CHECKING:
    from math import hypot

    from circle_fit_ros.frames.sweep import Sweep
    from circle_fit_ros.tracking.estimate import Sighting
    from circle_fit_ros.tracking.free_space import OUTSIDE, PASSED, STRUCK, FreeSpace
    from circle_fit_ros.tracking.neighbours import Neighbours
    from circle_fit_ros.tracking.track import COASTING_TIME, Track
else:
    from cython.cimports.circle_fit_ros.frames.sweep import Sweep
    from cython.cimports.circle_fit_ros.tracking.estimate import Sighting
    from cython.cimports.circle_fit_ros.tracking.free_space import (
        OUTSIDE,
        PASSED,
        STRUCK,
        FreeSpace,
    )
    from cython.cimports.circle_fit_ros.tracking.neighbours import Neighbours
    from cython.cimports.circle_fit_ros.tracking.track import COASTING_TIME, Track
    from cython.cimports.libc.math import hypot

HITS_TO_CONFIRM = 3
CONFIRMING_TIME = 0.15  # seconds; three scans of a fast lidar are too brief to give a velocity
MISSES_TO_DISCARD = 2  # in a row, before it is confirmed
PASSES_TO_END = 3
UNRECOGNISED_PER_HIT = 3  # more often in plain view and not round, it was a corner all along
OTHER_SENSOR_TIME = 0.5  # seconds for which one sensor's sighting outweighs another's miss


class Tracker:
    """The tracks in one frame. New ones take their ids from `ids`."""

    def __init__(self, config: Config, ids: Iterator[int], keeps_inventory: bool = True) -> None:
        self.known: dict[int, Circle] = {}
        self.ids = ids
        self.tracks: list[Track] = []
        self.configure(config)

    def configure(self, config: Config) -> None:
        """Takes new parameters for the same frame, and ends the tracks that they rule out."""
        self.config, self.keeps_landmarks = config, bool(config.target_frame)
        least, most = config.min_radius, config.max_radius
        self.tracks = [track for track in self.tracks if least <= radius_of(track) <= most]

    def observe(self, sightings: list[Sighting], sweep: Sweep, viewer: Viewer, time: int) -> Tracks:
        """Takes in one scan's sightings, sure and doubtful, at its time in nanoseconds."""
        least = self.config.min_probability
        sure = [each for each in sightings if probability_of(each) >= least]
        before = self.known
        self.known = {each.id: each for each in self.update(sure, sweep, viewer.space, time)}
        changed = [each for each in self.known.values() if before.get(each.id) != each]
        ended, count = sorted(before.keys() - self.known.keys()), len(self.known)
        return Tracks(changed, ended, count, 0, False, list(self.known.items()), count)

    def inventory(self) -> list[Landmark]:
        """Every still object, by id."""
        return [landmark_of(track) for track in self.tracks if is_still(track)]

    def update(
        self, sightings: list[Sighting], sweep: Sweep, space: FreeSpace, time: int
    ) -> list[Circle]:
        """Takes in one scan, and returns the confirmed tracks at its time, in nanoseconds."""
        space.observe(sweep, self.config.min_range, self.config.max_range or float("inf"))
        self.tracks = [track for track in self.tracks if self.is_alive(track, time)]
        for track in self.tracks:
            track.predict(time)
        chosen = assign(self.wishes(sightings))

        for row, track in enumerate(self.tracks):
            if row in chosen:
                track.update(sightings[chosen[row]], time, sweep.pose.x, sweep.pose.y)
                track.source = space
            else:
                self.miss(track, space, time)
        taken = set(chosen.values())
        for column, sighting in enumerate(sightings):
            distance = hypot(sighting.estimate.x - sweep.pose.x, sighting.estimate.y - sweep.pose.y)
            space.farthest_circle = max(space.farthest_circle, distance)
            if column not in taken:
                track = Track(sighting, time, sweep.pose.x, sweep.pose.y)
                track.source = space
                self.tracks.append(track)
        return self.confirm(time)

    def wishes(self, sightings: list[Sighting]) -> dict[int, dict[int, float]]:
        """For each track, its affinity to the sightings in its gate. Notes what they cover."""
        neighbours = Neighbours(sightings)
        wishes: dict[int, dict[int, float]] = {}
        for row, track in enumerate(self.tracks):
            own, reach = track.predicted, max(track.reach(neighbours.vaguest), neighbours.largest)
            track.covered = False
            for column in neighbours.near(own.x, own.y, reach):
                sighting = sightings[column]
                seen = sighting.estimate
                apart = (seen.x - own.x) ** 2 + (seen.y - own.y) ** 2
                if apart < reach**2:
                    track.covered |= apart < max(seen.radius, own.radius) ** 2
                    affinity = track.affinity(seen)
                    if affinity > 0:
                        wishes.setdefault(row, {})[column] = affinity
        return wishes

    def miss(self, track: Track, space: FreeSpace, time: int) -> None:
        """Counts what a scan that did not detect the track says against it."""
        if track.source is not space and track.age(time) < OTHER_SENSOR_TIME:
            return
        # Two solids cannot share a place.
        verdict = PASSED if track.covered else space.look_at(track.predicted, track.last.z)
        track.misses += verdict != OUTSIDE
        track.unrecognised += verdict == STRUCK
        if verdict != OUTSIDE:
            track.passes = track.passes + 1 if verdict == PASSED else 0

    def is_alive(self, track: Track, time: int) -> bool:
        if track.passes >= PASSES_TO_END or track.unrecognised > UNRECOGNISED_PER_HIT * track.hits:
            return False
        if not track.id and track.misses >= MISSES_TO_DISCARD:
            return False
        is_landmark = self.keeps_landmarks and track.id != 0 and not track.moving
        return is_landmark or not track.is_lost(time)

    def confirm(self, time: int) -> list[Circle]:
        """Bounds the tracks, names those newly proven, and returns all that have a name."""
        alive, limit = [t for t in self.tracks if self.is_alive(t, time)], self.config.max_tracks
        # Each kind has its own bound, so that passing clutter cannot push out a landmark.
        proven = freshest([track for track in alive if is_proven(track)], limit, time)
        self.tracks = proven + freshest([t for t in alive if not is_proven(t)], limit, time)
        for track in proven:
            track.id = track.id or next(self.ids)
        return [track.publish(time) for track in proven]


def probability_of(sighting: Sighting) -> float:
    return sighting.probability


def is_still(track: Track) -> bool:
    return track.id != 0 and not track.moving


def landmark_of(track: Track) -> Landmark:
    c = track.publish(track.time)
    sd_x, sd_y, sd_radius = c.covariance[0] ** 0.5, c.covariance[4] ** 0.5, c.covariance[8] ** 0.5
    return Landmark(
        c.id, c.x, c.y, c.z, c.radius, sd_x, sd_y, sd_radius, c.probability, track.hits,
        int(track.fusion.past_views) + 1, c.radius, c.radius, track.born, c.last_seen,
    )  # fmt: skip


def radius_of(track: Track) -> float:
    return track.fusion.estimate.radius


def is_proven(track: Track) -> bool:
    return track.hits >= HITS_TO_CONFIRM and (track.time - track.born) * 1e-9 >= CONFIRMING_TIME


def freshest(tracks: list[Track], limit: int, time: int) -> list[Track]:
    """At most `limit` of them, in order. Those long unseen go first, and then the newest."""
    if len(tracks) <= limit:
        return tracks
    ranked = sorted(
        [(max(track.age(time), COASTING_TIME), row) for row, track in enumerate(tracks)]
    )
    return [tracks[row] for row in sorted([row for _, row in ranked[:limit]])]
