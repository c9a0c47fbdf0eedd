"""What one sensor's scan says about the place of a circle that was not detected."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from math import atan2, fabs, floor, fmod, hypot, pi, sqrt

    from circle_fit_ros.detection.scan import Scan
    from circle_fit_ros.frames.sweep import Sweep
    from circle_fit_ros.geometry.pose import Pose
    from circle_fit_ros.tracking.estimate import Estimate
else:
    from cython.cimports.circle_fit_ros.detection.scan import Scan
    from cython.cimports.circle_fit_ros.frames.sweep import Sweep
    from cython.cimports.circle_fit_ros.geometry.pose import Pose
    from cython.cimports.circle_fit_ros.tracking.estimate import Estimate
    from cython.cimports.libc.math import atan2, fabs, floor, fmod, hypot, pi, sqrt

OUTSIDE, HIDDEN, STRUCK, PASSED = 0, 1, 2, 3

BEARINGS = 128  # a power of two, so that a mask wraps them
ENCLOSED = 0.4  # the share of bearings with returns, above which a silent one is a masked one
OFF_PLANE = 0.2  # m above or below the scan, at which the object may simply end
CLEARANCE = 0.05  # m from a face, beyond any range noise
SOLID = 0.85  # of the radius; beams farther out graze, and may give no return
PIERCING_BEAMS = 2
PLAIN_BEAMS = 12  # on an object, enough to tell that it is not round


class FreeSpace:
    """Remembers how far the sensor has seen in each direction, to judge beams with no return."""

    def __init__(self) -> None:
        self.reached = np.zeros(BEARINGS, np.float32)
        self.answered = 0
        self.farthest_circle = 0.0

    def observe(self, sweep: Sweep, min_range: float, max_range: float) -> None:
        """Takes in the next scan, and the ranges between which circles are reported."""
        self.sweep, self.min_range, self.max_range = sweep, min_range, max_range
        self.scan: Scan = sweep.scan
        self.to_scan: Pose = sweep.pose.inverse()
        # Some turns on, so that no bearing is negative.
        self.first_bearing = (fmod(self.scan.angle_min / (2 * pi), 1) + 4) * BEARINGS
        self.bearing_step = self.scan.angle_increment / (2 * pi) * BEARINGS
        for beam in range(len(self.scan.values)):
            if self.scan.is_return(self.scan.values[beam]):
                bearing = self.bearing_of(beam)
                self.answered += self.reached[bearing] == 0
                self.reached[bearing] = max(self.reached[bearing], self.scan.values[beam])

    def bearing_of(self, beam: int) -> int:
        bearing = int(self.first_bearing + beam * self.bearing_step)
        return bearing & (BEARINGS - 1)

    def look_at(self, circle: Estimate, z: float) -> int:
        """OUTSIDE the scan, STRUCK in plain view, PASSED through by the beams, or else HIDDEN."""
        x, y, z = self.to_scan.apply(circle.x, circle.y, z)
        distance, spacing = hypot(x, y), fabs(self.scan.angle_increment)
        face = distance - circle.radius
        offset = (atan2(y, x) - self.scan.angle_min) / self.scan.angle_increment + 0.5
        offset -= floor(offset * spacing / (2 * pi)) * 2 * pi / spacing
        if not (0 <= offset < len(self.scan.values) and fabs(z) < OFF_PLANE):
            return OUTSIDE
        if not self.scan.nearest < face < self.scan.limit or circle.radius < spacing * distance / 2:
            return HIDDEN  # out of range, or thin enough to stand between two beams

        blur_x, blur_y = self.sweep.shift(self.sweep.earlier, x, y)
        doubt = sqrt(circle.xx + circle.yy) + hypot(blur_x, blur_y)
        # In beams from the middle: those that cannot miss it, and those that could be on it.
        core = (SOLID * circle.radius - doubt) / distance / spacing - 0.5
        side = max(core, min((circle.radius / 2 + doubt) / distance, pi / 2) / spacing + 1)
        verdict = self.judge(int(offset), core, side, face, face + max(circle.radius, CLEARANCE))
        wanted = self.min_range <= face <= self.max_range
        return HIDDEN if verdict == STRUCK and not wanted else verdict

    def judge(self, middle: int, core: float, side: float, face: float, behind: float) -> int:
        """What the beams around `middle` say of a solid between the ranges `face` and `behind`."""
        beams, turn = len(self.scan.values), int(2 * pi / fabs(self.scan.angle_increment) + 0.5)
        steps = int(min(side, beams))
        passed = pierced = struck = blocked = unknown = 0
        for step in range(-steps, steps + 1):
            beam = (middle + step + turn) % turn
            if beam >= beams:
                continue
            value = self.scan.values[beam]
            answered = self.scan.is_return(value)
            if value > behind if answered else self.would_answer(beam, face):
                passed += 1
                pierced += fabs(step) <= core
            elif not answered:
                unknown += 1
            elif value > face - CLEARANCE:
                struck += 1
            else:
                blocked += 1
        # If part of its place is hidden, only beams through the core show that it is not misplaced.
        if not struck and passed > unknown and (not blocked or pierced >= PIERCING_BEAMS):
            return PASSED
        return STRUCK if struck >= PLAIN_BEAMS and not blocked else HIDDEN

    def would_answer(self, beam: int, distance: float) -> bool:
        """Whether a silent beam would have returned from an object at that distance."""
        if self.reached[self.bearing_of(beam)] > distance - CLEARANCE:
            return True
        in_the_open = self.answered < ENCLOSED * BEARINGS
        return in_the_open and distance < self.farthest_circle
