"""Carries the tracks along when it is the frame that moves, by a jump or by drift."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import inf as INFINITY

    from circle_fit_ros.geometry.pose import Pose
    from circle_fit_ros.tracking import shift as shifts
    from circle_fit_ros.tracking.estimate import Estimate
    from circle_fit_ros.tracking.neighbours import Neighbours
    from circle_fit_ros.tracking.reckoning import DRIFT
    from circle_fit_ros.tracking.register import Register
    from circle_fit_ros.tracking.track import Track
    from circle_fit_ros.tracking.viewer import Viewer
else:
    from cython.cimports.circle_fit_ros.tracking import shift as shifts
    from cython.cimports.circle_fit_ros.tracking.reckoning import DRIFT
    from cython.cimports.libc.math import INFINITY

LEAP_MARGIN = 6.0  # chi-square by which the landmarks must favour a leap, or its absence
WITNESS_TIME = 1.0  # seconds for which a landmark is expected to be seen again
WORST_DRIFT = 0.05  # of the way gone; a jump of more cannot be a correction of that drift
ANCHOR_TIME = 0.5  # seconds without two landmarks, after which another sensor takes over
AT_REST_TIME = 1.0  # seconds without any move, after which odometry hardly drifts
BEYOND = 2.0  # m past the landmarks that show a drift, to which it is carried
NO_SHIFT = Pose()


class Follower:
    """Watches the still tracks of a register for offsets that they share."""

    def __init__(self, register: Register) -> None:
        self.register, self.anchor_time, self.shift_time = register, 0, 0
        self.anchor: Viewer | None = None

    def follow_leap(self, neighbours: Neighbours, viewer: Viewer) -> bool:
        """Moves the tracks with a leap of the sensor, if the landmarks leapt with it."""
        leap, size = viewer.reckoning.leap, viewer.reckoning.leap_size
        if leap is None:
            return False
        x, y, _ = leap.inverse().apply(viewer.x, viewer.y, 0)
        lately, reach = viewer.patience(WITNESS_TIME, 2.5), self.register.reach_of(viewer)
        places = [
            track.place
            for track in self.register.atlas.near(x, y, reach)
            if track.age(viewer.time) < lately
        ]
        moved, count = shifts.agreement(places, leap, neighbours, size)
        stayed, _ = shifts.agreement(places, NO_SHIFT, neighbours, size)
        # After a gap in a recording, one or two of many may meet by chance.
        enough = 3 * count >= min(len(places), len(neighbours.estimates))
        leapt = enough and moved > stayed + LEAP_MARGIN
        if leapt or stayed > moved + LEAP_MARGIN:
            viewer.reckoning.settle(leapt)
        if leapt:
            # Landmarks that were seen longer ago may have been right, and the leap a correction
            # of the drift since then. They stay, and succession finds them if they were not.
            way = size / WORST_DRIFT
            self.register.carry(leap, x, y, reach + way, viewer, way + viewer.reckoning.step)
        return leapt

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
            if is_witness(track, viewer):
                place, steady = track.footing.fusion.estimate, track.steadied(seen[column])
                looseness = track.jitter() + track.footing.looseness(viewer.travel - reckoning.step)
                offsets.append(shifts.offset_of(place, steady, looseness, viewer.x, viewer.y))
        if len(offsets) < 2:
            # Nothing checks this step, so it loosens the landmarks as a longer way would.
            viewer.travel += (reckoning.slip / DRIFT - 1) * reckoning.step
            return False
        wait = (viewer.time - self.anchor_time) * 1e-9
        if self.anchor in (None, viewer) or not -WITNESS_TIME < wait < ANCHOR_TIME:
            self.anchor, self.anchor_time = viewer, viewer.time
        at_rest = reckoning.rest > AT_REST_TIME and self.anchor is viewer
        if at_rest and 0 <= (viewer.time - self.shift_time) * 1e-9 < AT_REST_TIME:
            return False  # things that keep moving together past a still sensor are on a conveyor
        shift = shifts.common_shift(offsets, viewer.x, viewer.y, 3 if at_rest else 2)
        reckoning.learn_slip(shift)
        if shift is None:
            return False
        if self.anchor is viewer:
            # A turn that a few landmarks show is too unsure to be carried far beyond them.
            x, y, spread = shifts.extent_of(offsets)
            x, y, self.shift_time = viewer.x + x, viewer.y + y, viewer.time
            self.register.carry(shift, x, y, spread + BEYOND, viewer, INFINITY)
        else:
            shift = shift.inverse()
            seen[:] = [each.carried(shift) for each in seen]
        return True


def is_witness(track: Track, viewer: Viewer) -> bool:
    """Whether it is round and still. Beside a sensor at rest, it must have proved that."""
    proven = viewer.reckoning.rest < AT_REST_TIME or -track.age(track.born) > AT_REST_TIME
    return proven and track.is_settled() and track.evidence.log_odds > 0
