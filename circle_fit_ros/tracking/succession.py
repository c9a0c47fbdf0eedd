"""Gives a new track the id of a lost one, if that is the same object found again.

Matching scan by scan loses a leg in mid-stride, and a landmark to which odometry comes back
misplaced. By the time the new track is confirmed, the old place has been seen empty.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import hypot, sqrt

    from circle_fit_ros.tracking.free_space import PASSED, SILENT
    from circle_fit_ros.tracking.reckoning import turn_about
    from circle_fit_ros.tracking.track import GATE, MOUNTING_ERROR, SLACK, Track
    from circle_fit_ros.tracking.viewer import Viewer
else:
    from cython.cimports.circle_fit_ros.tracking.free_space import PASSED, SILENT
    from cython.cimports.circle_fit_ros.tracking.reckoning import turn_about
    from cython.cimports.circle_fit_ros.tracking.track import GATE, MOUNTING_ERROR, SLACK
    from cython.cimports.libc.math import hypot, sqrt

# An object that is lost may turn up a stride away (m), plus a walking pace (m/s) for the time.
STRIDE, PACE = 0.3, 1.2
LONGEST_DASH, FARTHEST_DASH = 1.5, 1.5  # seconds and m
HANDOVER = 0.3  # seconds for which a track that is ending may go on with stray fits
UNCHECKED = 1.4  # by so much the gate is narrower while the old place is not seen to be empty
OVERLAP = 0.7  # of the two radii: centres so near cannot be those of two solids
SIDES_KNOWN = 3  # from which a landmark has been seen, enough to have shown its neighbours
BESIDE = 0.3  # m between two faces, within which a hidden landmark is likelier misplaced than not


def predecessor(young: Track, candidates: list[Track], viewer: Viewer, fixed: bool) -> Track | None:
    """The likeliest of the tracks that were lost before `young` began, if any is likely."""
    best, least = None, 1.0
    for old in candidates:
        if old.id and old.age(young.born) > (-HANDOVER if old.ended else 0.0):
            remote = remoteness(young, old, viewer, fixed)
            if remote < least:
                best, least = old, remote
    return best


def remoteness(young: Track, old: Track, viewer: Viewer, fixed: bool) -> float:
    """Their distance, as a share of the most that one object could account for."""
    if old.place.radius_misfit(young.place) > GATE / 2:
        return 1.0
    gap, remote = max(old.age(young.born), 0.0), 1.0
    vacant = old.ended or old.presence.passes > 0
    if gap < LONGEST_DASH and (vacant or old.moving or not fixed):
        apart = hypot(young.first.x - old.place.x, young.first.y - old.place.y)
        remote = apart / min(STRIDE + PACE * gap, FARTHEST_DASH)
    if old.moving or young.moving:
        return remote

    apart = hypot(young.place.x - old.place.x, young.place.y - old.place.y)
    drifted = apart / (3 * sqrt(old.footing.looseness(viewer.travel) + SLACK**2))
    if drifted >= remote or vacant:
        return min(drifted, remote)
    doubt = sqrt(old.place.xx + old.place.yy)
    if viewer.space.look_at(old.place, old.last.z, SLACK, doubt) in (PASSED, SILENT):
        return drifted
    # A neighbour of a landmark that was seen from several sides would have been seen too.
    lone = old.evidence.sides >= SIDES_KNOWN or apart < 2 * old.place.radius + BESIDE
    return min(UNCHECKED * drifted, remote) if lone else remote


def is_double(young: Track, tracks: list[Track], time: int) -> bool:
    """Whether it stands inside a track that is still seen, and so is a stray fit of that object."""
    for old in tracks:
        if old.id and old.believed and not (old.ended or old.is_overdue(time)):
            apart = hypot(young.place.x - old.place.x, young.place.y - old.place.y)
            slack = 0.0 if old.presence.viewer is young.presence.viewer else 2 * MOUNTING_ERROR
            if apart < OVERLAP * (young.place.radius + old.place.radius) + slack:
                return True
    return False


def inherit(young: Track, old: Track) -> None:
    """Hands over the id, and all that is known of the object but its place."""
    young.id, young.hits, young.first_seen = old.id, young.hits + old.hits, old.first_seen
    young.evidence, old.evidence, young.refused = old.evidence, young.evidence, old.refused
    young.believed |= old.believed
    young.presence.farthest = max(young.presence.farthest, old.presence.farthest)
    young.presence.silence_weight = old.presence.silence_weight / (1 + old.presence.silenced)
    if not (old.moving or young.moving):
        dx, dy = young.place.x - old.place.x, young.place.y - old.place.y
        old.footing.carry(turn_about(0, 0, 0, dx, dy))
        old.footing.loose = (young.place.xx + young.place.yy) / 2
        old.footing.travel = young.footing.travel
        young.footing, old.footing = old.footing, young.footing
        young.find_place()
    old.id = 0
