"""Takes each scan through the steps of tracking."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from circle_fit_ros.config import Config
from circle_fit_ros.tracking.assignment import assign
from circle_fit_ros.tracking.results import Landmark, Tracks

if TYPE_CHECKING:
    from math import hypot, sqrt

    from circle_fit_ros.frames.sweep import Sweep
    from circle_fit_ros.tracking.follower import Follower
    from circle_fit_ros.tracking.free_space import OUTSIDE, PASSED, STRUCK
    from circle_fit_ros.tracking.neighbours import Neighbours
    from circle_fit_ros.tracking.register import Register
    from circle_fit_ros.tracking.sighting import Sighting
    from circle_fit_ros.tracking.track import Track
    from circle_fit_ros.tracking.viewer import Viewer
else:
    from cython.cimports.circle_fit_ros.tracking.free_space import OUTSIDE, PASSED, STRUCK
    from cython.cimports.libc.math import hypot, sqrt

OTHER_SENSOR_TIME = 0.5  # seconds for which one sensor's word outweighs another's
# How far (m) above or below its sighting an object is taken to reach: for a sensor that has seen
# it, whose plane may tilt, and for one that may simply look over it.
KNOWN_HEIGHT, SAME_PLANE = 0.2, 0.03
PLAIN_BEAMS = 3.0  # on an object, enough for at least a doubtful circle
# A landmark is judged up to this many times the distance from which it has answered, plus metres.
FAR_FACTOR, FAR_MARGIN = 2.0, 2.0


class Tracker:
    """The tracks in one frame, from any number of sensors. New ones take their ids from `ids`.

    With `keeps_inventory`, landmarks that `max_tracks` pushes out are remembered without limit.
    """

    def __init__(self, config: Config, ids: Iterator[int], keeps_inventory: bool = True) -> None:
        self.register = Register(ids, keeps_inventory)
        self.follower, self.travel = Follower(self.register), 0.0
        self.configure(config)

    def configure(self, config: Config) -> None:
        """Takes new parameters for the same frame, and ends the tracks that they rule out."""
        self.min_range, self.max_range = config.min_range, config.max_range or float("inf")
        self.min_probability = config.min_probability
        self.register.configure(config)

    def observe(self, sightings: list[Sighting], sweep: Sweep, viewer: Viewer, time: int) -> Tracks:
        """Takes in one scan's sightings, sure and doubtful, at its time in nanoseconds."""
        viewer.begin(sweep, time, self.travel)
        seen = [viewer.measure(sighting) for sighting in sightings]
        neighbours = Neighbours(seen)
        shifted = self.register.fixed and self.follower.follow_leap(neighbours, viewer)

        tracks, taken = self.register.gather(viewer), set[int]()
        chosen = assign(self.wishes(tracks, sightings, neighbours, taken))
        if self.register.fixed and self.follower.follow_drift(tracks, chosen, seen, viewer):
            shifted, taken = shifted or self.follower.anchor is viewer, set()
            chosen = assign(self.wishes(tracks, sightings, Neighbours(seen), taken))
        for row, track in enumerate(tracks):
            if row in chosen:
                column = chosen[row]
                track.update(sightings[column], seen[column], viewer)
                taken.add(column)
            else:
                self.miss(track, viewer)
        for column, sighting in enumerate(sightings):
            if column not in taken:
                tracks.append(Track(sighting, seen[column], viewer))
        self.travel = viewer.travel
        return self.register.review(tracks, viewer, shifted)

    def inventory(self) -> list[Landmark]:
        """Every still object so far, by id."""
        return self.register.inventory()

    def wishes(
        self,
        tracks: list[Track],
        sightings: list[Sighting],
        neighbours: Neighbours,
        taken: set[int],
    ) -> dict[int, dict[int, float]]:
        """For each track, its affinity to the sightings in its gate.

        Two solids cannot share a place. So a track under a sure circle is noted as covered, and a
        doubtful circle on a track is `taken`, and begins none of its own.
        """
        wishes: dict[int, dict[int, float]] = {}
        for row, track in enumerate(tracks):
            own, reach = track.predicted, max(track.reach(neighbours.vaguest), neighbours.largest)
            track.presence.covered = False
            for column in neighbours.near(own.x, own.y, reach):
                seen, sighting = neighbours.estimates[column], sightings[column]
                apart = (seen.x - own.x) ** 2 + (seen.y - own.y) ** 2
                if sighting.detection.probability >= self.min_probability:
                    track.presence.covered |= apart < max(seen.radius, own.radius) ** 2
                elif track.believed and apart < (seen.radius + own.radius) ** 2:
                    taken.add(column)
                affinity = track.affinity(seen)
                if affinity > 0:
                    wishes.setdefault(row, {})[column] = affinity
        return wishes

    def miss(self, track: Track, viewer: Viewer) -> None:
        """Counts what a scan that did not detect the track says against it."""
        presence, place, thickness = track.presence, track.predicted, KNOWN_HEIGHT
        if presence.viewer is not viewer:
            if track.age(viewer.time) < presence.viewer.patience(OTHER_SENSOR_TIME, 1.5):
                return
            thickness = KNOWN_HEIGHT if track.evidence.is_known_to(viewer) else SAME_PLANE
        distance = hypot(place.x - viewer.x, place.y - viewer.y)
        if track.is_settled() and 0 < FAR_FACTOR * presence.farthest < distance - FAR_MARGIN:
            return  # in a wood, most landmarks in reach are such, and too far off to judge
        # From too far to detect it, a misplaced object would pass for one that is gone.
        in_sight = presence.is_within_sight(distance)
        doubt = sqrt(place.xx + place.yy)
        doubt += 0.0 if in_sight else 2 * sqrt(track.footing.looseness(viewer.travel))
        verdict = viewer.space.look_at(place, track.last.z, thickness, doubt)
        presence.miss(PASSED if presence.covered else verdict, viewer, distance)
        if track.moving and verdict != OUTSIDE:
            presence.astray = viewer.space.look_at(place, track.last.z, thickness, 0) == PASSED

        beams = 2 * place.radius / (distance * viewer.space.spacing)
        plain = verdict == STRUCK and in_sight and beams >= PLAIN_BEAMS and track.is_settled()
        wanted = self.min_range <= distance - place.radius <= self.max_range
        if plain and wanted and presence.viewer is viewer:
            track.evidence.miss(viewer, place.x, place.y, beams)
