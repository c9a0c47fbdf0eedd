"""Whether an object that is not detected is still there."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import hypot

    from circle_fit_ros.detection.results import Detection
    from circle_fit_ros.tracking.free_space import OUTSIDE, PASSED, SILENT
    from circle_fit_ros.tracking.viewer import Viewer
else:
    from cython.cimports.circle_fit_ros.tracking.free_space import OUTSIDE, PASSED, SILENT
    from cython.cimports.libc.math import hypot

PASSES_TO_END = 3.0  # scans in a row
BLANK_WEIGHT = 0.1  # of a scan with no return at all, which may come from a covered lidar
RANGE_SLACK = 0.05  # m
SOLID_BEAMS = 5  # on an object, which show that it answers well from that far


class Presence:
    """`misses` and `passes` count the scans since `viewer` last saw it.

    `farthest` is the greatest distance from which it has answered. It is `backed` if there were
    returns on both sides of it, `clear` if none was as near, and `covered` if another circle now
    overlaps it. A mover is `astray` if it may be near, but is not just where it was predicted.
    """

    def __init__(self, viewer: Viewer) -> None:
        self.viewer = viewer
        self.misses = self.beams = 0
        self.passes, self.silence_weight, self.farthest = 0.0, 1.0, 0.0
        self.backed = self.clear = self.astray = self.covered = self.silenced = False

    def see(self, detection: Detection, viewer: Viewer) -> None:
        if self.silenced:
            self.silence_weight /= 2  # it fell silent and came back, so it may do so again
        self.viewer, self.beams = viewer, detection.beam_count
        self.misses, self.passes, self.silenced, self.astray = 0, 0.0, False, False
        self.backed, self.clear = viewer.space.flanks(detection.x, detection.y, detection.radius)
        if detection.beam_count >= SOLID_BEAMS or detection.probability >= 0.5:
            self.farthest = max(self.farthest, hypot(detection.x, detection.y))

    def is_within_sight(self, distance: float) -> bool:
        return distance < self.farthest + RANGE_SLACK

    def miss(self, verdict: int, viewer: Viewer, distance: float) -> None:
        """Counts what a scan that did not detect it says of its place."""
        if verdict == OUTSIDE:
            return
        self.misses += 1
        if verdict == PASSED:
            self.passes += 1
        elif verdict == SILENT:
            weight = self.weight_of_silence(viewer, distance)
            self.passes += weight
            self.silenced |= weight > 0
        else:
            self.passes = 0

    def weight_of_silence(self, viewer: Viewer, distance: float) -> float:
        """Silence shows a place empty only if the object would answer, and nothing behind it."""
        if self.backed or viewer is not self.viewer or not self.is_within_sight(distance):
            return 0.0
        if viewer.space.returns:
            return self.silence_weight
        was_alone = viewer.space.usual_returns <= 2 * self.beams
        return BLANK_WEIGHT * self.silence_weight if was_alone else 0.0

    def is_gone(self) -> bool:
        return self.passes >= PASSES_TO_END
