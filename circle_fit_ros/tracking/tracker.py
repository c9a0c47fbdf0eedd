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
    from circle_fit_ros.geometry.pose import Pose
    from circle_fit_ros.tracking.estimate import Estimate
    from circle_fit_ros.tracking.free_space import OUTSIDE, PASSED, STRUCK
    from circle_fit_ros.tracking.neighbours import Neighbours
    from circle_fit_ros.tracking.reckoning import DRIFT
    from circle_fit_ros.tracking.register import Register
    from circle_fit_ros.tracking.shift import agreement, common_shift, extent_of, offset_of
    from circle_fit_ros.tracking.sighting import Sighting
    from circle_fit_ros.tracking.track import Track
    from circle_fit_ros.tracking.viewer import Viewer
else:
    from cython.cimports.circle_fit_ros.tracking.free_space import OUTSIDE, PASSED, STRUCK
    from cython.cimports.circle_fit_ros.tracking.reckoning import DRIFT
    from cython.cimports.circle_fit_ros.tracking.shift import (
        agreement,
        common_shift,
        extent_of,
        offset_of,
    )
    from cython.cimports.libc.math import hypot, sqrt

OTHER_SENSOR_TIME = 0.5  # seconds for which one sensor's word outweighs another's
# How far (m) above or below its sighting an object is taken to reach: for a sensor that has seen
# it, whose plane may tilt, and for one that may simply look over it.
KNOWN_HEIGHT, SAME_PLANE = 0.2, 0.03
PLAIN_BEAMS = 3.0  # on an object, enough for at least a doubtful circle
LEAP_MARGIN = 6.0  # chi-square by which the landmarks must favour a leap, or its absence
WITNESS_TIME = 1.0  # seconds for which a landmark is expected to be seen again
AT_REST_TIME = 1.0  # seconds without any move, after which odometry hardly drifts
BEYOND = 2.0  # m
NO_SHIFT = Pose()


class Tracker:
    """The tracks in one frame, from any number of sensors. New ones take their ids from `ids`.

    With `keeps_inventory`, landmarks that `max_tracks` pushes out are remembered without limit.
    """

    def __init__(self, config: Config, ids: Iterator[int], keeps_inventory: bool = True) -> None:
        self.register = Register(ids, keeps_inventory)
        self.anchor: Viewer | None = None
        self.anchor_time, self.travel = 0, 0.0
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
        shifted = self.register.fixed and self.follow_leap(neighbours, viewer)

        tracks, taken = self.register.gather(viewer), set[int]()
        chosen = assign(self.wishes(tracks, sightings, neighbours, taken))
        if self.register.fixed and self.follow_drift(tracks, chosen, seen, viewer):
            shifted, taken = shifted or self.anchor is viewer, set()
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

    def follow_leap(self, neighbours: Neighbours, viewer: Viewer) -> bool:
        """Moves the tracks with a leap of the sensor, if the landmarks leapt with it."""
        leap, size = viewer.reckoning.leap, viewer.reckoning.leap_size
        if leap is None:
            return False
        x, y, _ = leap.inverse().apply(viewer.x, viewer.y, 0)
        lately = viewer.patience(WITNESS_TIME, 2.5)
        places = [
            track.place
            for track in self.register.atlas.near(x, y, self.register.reach_of(viewer))
            if track.age(viewer.time) < lately
        ]
        moved, count = agreement(places, leap, neighbours, size)
        stayed, _ = agreement(places, NO_SHIFT, neighbours, size)
        enough = 3 * count >= min(len(places), len(neighbours.estimates))
        leapt = enough and moved > stayed + LEAP_MARGIN
        if leapt or stayed > moved + LEAP_MARGIN:
            viewer.reckoning.settle(leapt)
        if leapt:
            self.register.carry(
                leap, x, y, self.register.reach_of(viewer), viewer, size / (2.5 * DRIFT)
            )
        return leapt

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

    def follow_drift(
        self, tracks: list[Track], chosen: dict[int, int], seen: list[Estimate], viewer: Viewer
    ) -> bool:
        """Moves the tracks by the offset that the still ones share, if there is one.

        One sensor at a time is the `anchor` that does so. An offset that only another shows is
        that sensor's own, from its mounting or its clock, and is taken out of `seen`.
        """
        offsets, reckoning = [], viewer.reckoning
        for row, column in chosen.items():
            track = tracks[row]
            if track.is_settled() and track.evidence.log_odds > 0:
                place, steady = track.footing.fusion.estimate, track.steadied(seen[column])
                looseness = track.jitter() + track.footing.looseness(viewer.travel - reckoning.step)
                offsets.append(offset_of(place, steady, looseness, viewer.x, viewer.y))
        if len(offsets) < 2:
            # Nothing checks this step, so it loosens the landmarks as a longer way would.
            viewer.travel += (reckoning.slip / DRIFT - 1) * reckoning.step
            return False
        wait = (viewer.time - self.anchor_time) * 1e-9
        if self.anchor in (None, viewer) or not -WITNESS_TIME < wait < OTHER_SENSOR_TIME:
            self.anchor, self.anchor_time = viewer, viewer.time
        fewest = 3 if reckoning.rest > AT_REST_TIME and self.anchor is viewer else 2
        shift = common_shift(offsets, viewer.x, viewer.y, fewest)
        reckoning.learn_slip(shift)
        if shift is None:
            return False
        if self.anchor is viewer:
            # A turn that a few landmarks show is too unsure to be carried far beyond them.
            x, y, spread = extent_of(offsets)
            self.register.carry(shift, viewer.x + x, viewer.y + y, spread + BEYOND, viewer, 0)
        else:
            shift = shift.inverse()
            seen[:] = [each.carried(shift) for each in seen]
        return True

    def miss(self, track: Track, viewer: Viewer) -> None:
        """Counts what a scan that did not detect the track says against it."""
        presence, place, thickness = track.presence, track.predicted, KNOWN_HEIGHT
        if presence.viewer is not viewer:
            if track.age(viewer.time) < presence.viewer.patience(OTHER_SENSOR_TIME, 1.5):
                return
            thickness = KNOWN_HEIGHT if track.evidence.is_known_to(viewer) else SAME_PLANE
        distance = hypot(place.x - viewer.x, place.y - viewer.y)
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
