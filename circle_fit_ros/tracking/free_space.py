"""What one sensor's scan says about the place of a circle that was not detected."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from math import atan2, cos, fabs, floor, fmod, hypot, pi, sin

    from circle_fit_ros.detection.scan import Scan
    from circle_fit_ros.frames.sweep import Sweep
    from circle_fit_ros.geometry.pose import Pose
    from circle_fit_ros.geometry.rays import passes_through
    from circle_fit_ros.tracking.estimate import Estimate
else:
    from cython.cimports.circle_fit_ros.geometry.rays import passes_through
    from cython.cimports.libc.math import atan2, cos, fabs, floor, fmod, hypot, pi, sin

# The place is not in the scan; nothing can be told; something stands there in plain view; beams
# returned from beyond it; or no beam returned, which open space and a dark surface both explain.
OUTSIDE, HIDDEN, STRUCK, PASSED, SILENT = 0, 1, 2, 3, 4

BEARINGS = 1024  # a power of two, so that a mask wraps them
CLEARANCE = 0.05  # m from a face, beyond any range noise
SOLID = 0.85  # of the radius; beams farther out graze, and may miss
FLANK = 1.1  # radii from the centre, where beams miss the circle
MIXING = 0.6  # m in front of an edge, from where a leaf spoils it with mixed returns
OWN_BODY = 0.5  # of a distance; a bearing that only ever returned from nearer may be blocked


class FreeSpace:
    """Remembers how far the sensor has seen in each direction, to tell silence from a mask.

    `returns` counts the present scan's, and `usual_returns` those of the last that had any.
    `struck` counts the beams on the place that was last looked at.
    """

    def __init__(self) -> None:
        self.reached = np.zeros(BEARINGS, np.float32)
        self.returns = self.usual_returns = self.struck = 0

    def observe(self, sweep: Sweep) -> None:
        """Takes in the next scan."""
        self.sweep = sweep
        self.scan: Scan = sweep.scan
        self.to_scan: Pose = sweep.pose.inverse()
        self.spacing = fabs(self.scan.angle_increment)
        self.turn = max(int(2 * pi / self.spacing + 0.5), 1)
        # Some turns on, so that no bearing is negative.
        self.first_bearing = (fmod(self.scan.angle_min / (2 * pi), 1) + 4) * BEARINGS
        self.bearing_step = self.scan.angle_increment / (2 * pi) * BEARINGS
        self.returns = 0
        for beam in range(len(self.scan.values)):
            if self.scan.is_return(self.scan.values[beam]):
                bearing = self.bearing_of(beam)
                self.reached[bearing] = max(self.reached[bearing], self.scan.values[beam])
                self.returns += 1
        self.usual_returns = self.returns or self.usual_returns

    def bearing_of(self, beam: int) -> int:
        bearing = int(self.first_bearing + beam * self.bearing_step)
        return bearing & (BEARINGS - 1)

    def beam_toward(self, x: float, y: float) -> float:
        """The index, with its fraction, of the beam toward a point of the scan's frame."""
        beam = (atan2(y, x) - self.scan.angle_min) / self.scan.angle_increment
        return beam - floor((beam + 0.5) * self.spacing / (2 * pi)) * 2 * pi / self.spacing

    def wrapped(self, beam: int) -> int:
        """The index across the seam, or -1 if the scan has no such beam."""
        beam = (beam + self.turn) % self.turn
        return beam if beam < len(self.scan.values) else -1

    def look_at(self, circle: Estimate, z: float, thickness: float, doubt: float) -> int:
        """The verdict on a circle that may be misplaced by `doubt`.

        The object is known to reach `thickness` above and below the height `z`.
        """
        _, _, height = self.to_scan.apply(circle.x, circle.y, z)
        if not fabs(height) < thickness:
            return OUTSIDE
        x, y, blur = self.sweep.to_scan(circle.x, circle.y, z)
        middle, distance = self.beam_toward(x, y), hypot(x, y)
        if not -0.5 <= middle < len(self.scan.values) - 0.5:
            return OUTSIDE
        in_range = self.scan.nearest < distance - circle.radius < self.scan.limit
        if not in_range or circle.radius < self.spacing * distance / 2:
            return HIDDEN  # out of range, or thin enough to stand between two beams
        return self.judge(middle, distance, circle.radius, doubt + blur)

    def judge(self, middle: float, distance: float, radius: float, doubt: float) -> int:
        """What the beams that could be on the circle say of it."""
        face, depth = distance - radius, max(radius, CLEARANCE) + doubt
        side = max(SOLID * radius - doubt, radius / 2 + doubt) / distance
        inner = min(side, pi / 2) / self.spacing + 1
        outer = max(inner, min(FLANK * radius / distance, pi / 2) / self.spacing + 1)
        steps, screened = int(min(outer, float(len(self.scan.values)))), False
        passed = pierced = silent = blocked = unknown = self.struck = 0
        nearest = int(middle + 0.5)
        for step in range(-steps, steps + 1):
            beam = self.wrapped(nearest + step)
            if beam < 0:
                unknown += fabs(step) <= inner
                screened = True
                continue
            value = self.scan.values[beam]
            if fabs(step) > inner:
                screened |= self.scan.is_return(value) and value < face - CLEARANCE
                continue
            if not self.scan.is_return(value):
                # Drivers put a range too near to measure below `range_min`, or at -inf.
                too_near = value < 0 or 0.02 < value < self.scan.nearest
                if too_near:
                    blocked += 1
                elif self.reached[self.bearing_of(beam)] > OWN_BODY * face:
                    silent += 1
                else:
                    unknown += 1
            elif value > face + depth:
                angle = (nearest + step - middle) * self.spacing
                along, aside = distance * cos(angle), distance * sin(angle)
                passed += 1
                pierced += passes_through(value, along, aside, SOLID * radius, doubt)
            elif value > face - CLEARANCE:
                self.struck += 1
            else:
                blocked += 1
        if self.struck:
            return HIDDEN if blocked or screened else STRUCK
        # A dark object silences just the beams that strike it, and a hidden one may be misplaced.
        if pierced >= 2 or (passed and not silent + blocked + unknown):
            return PASSED
        return SILENT if silent > unknown and not blocked + passed else HIDDEN

    def flanks(self, x: float, y: float, radius: float) -> tuple[bool, bool]:
        """For a circle in the scan's frame: whether beams return on both sides of it, and whether
        nothing on either side is as near as it is.
        """
        middle, distance = int(self.beam_toward(x, y) + 0.5), hypot(x, y)
        edge = int(min(FLANK * radius / distance, 1.0) / self.spacing) + 2
        backed = clear = True
        for side in range(-1, 2, 2):
            answered = beside = 0
            for step in range(3):  # any one may drop out, or be a mixed return
                beam = self.wrapped(middle + side * (edge + step))
                if beam < 0:
                    answered += 1
                elif self.scan.is_return(self.scan.values[beam]):
                    answered += 1
                    beside += -radius - MIXING < self.scan.values[beam] - distance < radius / 2
            backed, clear = backed and answered > 0, clear and beside < 2
        return backed, clear
