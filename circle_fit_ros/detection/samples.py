"""A scan's real returns, counter-clockwise, whatever the driver's conventions."""

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from math import cos, fabs, sin, sqrt

    from circle_fit_ros.detection.scan import Scan
else:
    from cython.cimports.libc.math import cos, fabs, sin, sqrt

TURN = 2 * np.pi
# Returns this many beams apart can be one surface: a lost sample empties two bins if repeated.
BRIDGED_BEAMS = 3.6
# No arc of a usual size steps this far from one beam to the next (m).
CLEAR_JUMP = 0.5


class Samples:
    """The independent measurements of one scan, in buffers that the next scan reuses.

    A range copied into two bins is one sample, `lag` past the first. A full turn is cut open
    between two objects, not at the driver's seam, and `bearings` rise without wrapping.
    """

    scan: "Scan"
    count: int
    returns: int
    beams: int
    increment: float
    closed: bool

    def __init__(self) -> None:
        self.reserve(0)

    def reserve(self, beams: int) -> None:
        self.ranges, self.bearings = np.empty(beams), np.empty(beams)
        self.cos, self.sin = np.empty(beams), np.empty(beams)
        self.points, self.usable = np.empty((beams, 2)), np.empty(beams, np.uint8)
        self.beam, self.copies = np.empty(beams, np.intp), np.empty(beams, np.intp)

    def load(self, scan: "Scan", lag: float) -> None:
        self.scan = scan
        self.increment = fabs(scan.angle_increment)
        self.beams, self.lag = len(scan.values), lag * self.increment
        if self.beams > len(self.usable):
            self.reserve(2 * self.beams)
        # Beams past a full turn look at what the first ones saw.
        while self.beams > 1 and (self.beams - 0.5) * self.increment > TURN:
            self.beams -= 1
        seam = TURN - (self.beams - 1) * self.increment
        self.closed = seam < max(BRIDGED_BEAMS * self.increment, 0.03)

        scan.mark_returns(self.usable)
        start = self.first_break() if self.closed else 0
        self.count = self.returns = 0
        self.append(start, self.beams, 0)
        self.append(0, start, 1)
        if scan.offsets is not None:
            count, beam = self.count, np.asarray(self.beam)[: self.count]
            angles, ranges = scan.angles()[beam], np.asarray(self.ranges)[:count]
            np.asarray(self.bearings)[:count] += scan.offsets[beam]
            np.asarray(self.cos)[:count], np.asarray(self.sin)[:count] = (
                np.cos(angles),
                np.sin(angles),
            )
            np.asarray(self.points)[:count] = np.c_[
                ranges * np.cos(angles), ranges * np.sin(angles)
            ]

    def first_break(self) -> int:
        """The first position that starts a new object; failing that, the farthest return."""
        scan, backwards = self.scan, self.scan.angle_increment < 0
        farthest = latest = 0
        farthest_range = latest_range = 0.0
        for position in range(self.beams):
            beam = self.beams - 1 - position if backwards else position
            value = scan.values[beam]
            if not self.usable[beam]:
                continue
            if position - latest > BRIDGED_BEAMS:
                return position
            if latest_range > 0 and fabs(value - latest_range) > CLEAR_JUMP:
                return position
            latest, latest_range = position, value
            if value > farthest_range:
                farthest, farthest_range = position, value
        return farthest if self.beams - latest <= BRIDGED_BEAMS else 0

    def append(self, start: int, stop: int, turns: float) -> None:
        """Add the returns at these counter-clockwise positions."""
        scan, increment = self.scan, self.increment
        step = -1 if scan.angle_increment < 0 else 1
        beam = self.beams - 1 - start if step < 0 else start
        offset = turns * TURN + start * increment
        # Rotating a unit vector beats a table of sines, which some drivers outdate every scan.
        x = cos(scan.angle_min + beam * scan.angle_increment)
        y = sin(scan.angle_min + beam * scan.angle_increment)
        step_cos, step_sin = cos(increment), sin(increment)
        lag = self.lag
        lag_cos, lag_sin = cos(lag), sin(lag)
        count, repeats, previous = self.count, 0, 0.0
        for position in range(stop - start):
            value = scan.values[beam]
            if not self.usable[beam]:
                previous = 0.0
            elif value == previous:
                last = count - 1
                self.bearings[last] += lag
                first_x, first_y = self.cos[last], self.sin[last]
                self.cos[last] = first_x * lag_cos - first_y * lag_sin
                self.sin[last] = first_x * lag_sin + first_y * lag_cos
                self.points[last, 0] = previous * self.cos[last]
                self.points[last, 1] = previous * self.sin[last]
                self.copies[last] = 2
                repeats, previous = repeats + 1, 0.0
            else:
                previous = self.ranges[count] = value
                self.bearings[count] = offset + position * increment
                self.cos[count], self.sin[count] = x, y
                self.points[count, 0], self.points[count, 1] = previous * x, previous * y
                self.beam[count], self.copies[count] = beam, 1
                count += 1
            x, y = x * step_cos - y * step_sin, x * step_sin + y * step_cos
            beam += step
        self.returns += count - self.count + repeats
        self.count = count

    def move(self, source: int, target: int) -> None:
        self.ranges[target], self.bearings[target] = self.ranges[source], self.bearings[source]
        self.cos[target], self.sin[target] = self.cos[source], self.sin[source]
        self.points[target, 0] = self.points[source, 0]
        self.points[target, 1] = self.points[source, 1]
        self.beam[target], self.copies[target] = self.beam[source], self.copies[source]

    def beside(self, index: int, side: int) -> int:
        """The next sample on one side (-1 or 1), or -1 at the end of the field of view."""
        if 0 <= index + side < self.count:
            return index + side
        return index + side - side * self.count if self.closed else -1

    def apart(self, one: int, other: int) -> float:
        dx = self.points[other, 0] - self.points[one, 0]
        dy = self.points[other, 1] - self.points[one, 1]
        return sqrt(dx * dx + dy * dy)

    def gap(self, index: int, neighbour: int, side: int) -> float:
        """The angle from a sample to the one `beside` it, or to the last beam on that side."""
        if neighbour < 0:
            limit = (self.beams - 1) * self.increment if side > 0 else 0.0
            return fabs(limit - self.bearings[index])
        angle: float = side * (self.bearings[neighbour] - self.bearings[index])
        return angle if angle > 0 else angle + TURN
