"""A scan's real returns, counter-clockwise, whatever the driver's conventions."""

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from math import cos, fabs, sin, sqrt

    from circle_fit_ros.detection.scan import Scan
else:
    from cython.cimports.libc.math import cos, fabs, sin, sqrt

TURN = 2 * np.pi
# Returns this many rays apart can be one surface, with two lost between them.
BRIDGED_RAYS = 3.3
# No arc of a usual size steps this far from one beam to the next (m).
CLEAR_JUMP = 0.5


class Samples:
    """The independent measurements of one scan, in buffers that the next scan reuses.

    A full turn is cut open between two objects, not at the driver's seam, and `bearings` rise
    without wrapping. `spacing` is the angle between real rays, and `bridged` the widest hole that
    one surface may have.
    """

    scan: "Scan"
    count: int
    beams: int
    increment: float
    spacing: float
    bridged: float
    closed: bool

    def __init__(self) -> None:
        self.reserve(0)

    def reserve(self, beams: int) -> None:
        self.ranges, self.bearings = np.empty(beams), np.empty(beams)
        self.directions, self.points = np.empty((beams, 2)), np.empty((beams, 2))
        self.fan, self.aimed = np.empty((beams, 2)), (0.0, 0.0, 0)
        self.usable = np.empty(beams + 1, np.uint8)
        self.beam, self.copies = np.empty(beams, np.intp), np.empty(beams, np.intp)

    def load(self, scan: "Scan", bins_a_ray: float, most_copies: int, lag: float) -> None:
        """Read a scan. Up to `most_copies` equal ranges are one sample, `lag` past the first."""
        self.scan, self.increment = scan, fabs(scan.angle_increment)
        self.spacing = bins_a_ray * self.increment
        self.bridged = BRIDGED_RAYS * self.spacing
        self.beams, self.most_copies, self.lag = len(scan.values), most_copies, lag
        if self.beams >= len(self.usable):
            self.reserve(2 * self.beams)
        # Beams past a full turn look at what the first ones saw.
        self.beams = max(int(min(TURN / self.increment + 0.5, self.beams)), 1)
        seam = TURN - (self.beams - 1) * self.increment
        self.closed = seam < max(self.bridged, 0.03)

        first, step, beams = self.aimed
        if first != scan.angle_min or step != scan.angle_increment or beams != self.beams:
            self.aim()
        scan.mark_returns(self.usable)
        if self.closed and self.beams % 360 == 0 and self.beams >= 3 * 360:
            self.erase_overruns(self.beams // 360)
        start = self.first_break() if self.closed else 0
        self.count = 0
        self.append(start, self.beams, 0)
        self.append(0, start, 1)
        if scan.offsets is not None:
            self.apply_offsets(scan.offsets)

    def aim(self) -> None:
        """Fill `fan` with each beam's direction. Some drivers outdate it with every scan."""
        scan = self.scan
        self.aimed = scan.angle_min, scan.angle_increment, self.beams
        x, y = cos(scan.angle_min), sin(scan.angle_min)
        step_cos, step_sin = cos(scan.angle_increment), sin(scan.angle_increment)
        for beam in range(self.beams):
            self.fan[beam, 0], self.fan[beam, 1] = x, y
            x, y = x * step_cos - y * step_sin, x * step_sin + y * step_cos

    def first_break(self) -> int:
        """The first position that starts a new object; failing that, the farthest return."""
        scan, backwards = self.scan, self.scan.angle_increment < 0
        hole = self.bridged / self.increment
        farthest = latest = 0
        farthest_range = latest_range = 0.0
        for position in range(self.beams):
            beam = self.beams - 1 - position if backwards else position
            value = scan.values[beam]
            if not self.usable[beam]:
                continue
            if position - latest > hole:
                return position
            if latest_range > 0 and fabs(value - latest_range) > CLEAR_JUMP:
                return position
            latest, latest_range = position, value
            if value > farthest_range:
                farthest, farthest_range = position, value
        return farthest if self.beams - latest <= hole else 0

    def append(self, start: int, stop: int, turns: float) -> None:
        """Add the returns at these counter-clockwise positions."""
        scan, increment = self.scan, self.increment
        step = -1 if scan.angle_increment < 0 else 1
        beam = self.beams - 1 - start if step < 0 else start
        offset = turns * TURN + start * increment
        first = count = self.count
        most_copies, copies, previous = self.most_copies, 0, 0.0
        for position in range(stop - start):
            value = scan.values[beam]
            if not self.usable[beam]:
                previous = 0.0
            elif copies < most_copies and value == previous:
                copies += 1
                self.copies[count - 1] = copies
            else:
                previous, copies = value, 1
                x, y = self.fan[beam, 0], self.fan[beam, 1]
                self.ranges[count], self.bearings[count] = value, offset + position * increment
                self.directions[count, 0], self.directions[count, 1] = x, y
                self.points[count, 0], self.points[count, 1] = previous * x, previous * y
                self.beam[count], self.copies[count] = beam, 1
                count += 1
            beam += step
        self.count = count
        if most_copies > 1:
            for index in range(first, count):
                if self.copies[index] > 1:
                    bins = self.lag if self.copies[index] == 2 else (self.copies[index] - 1) / 2.0
                    self.turn(index, bins * increment)

    def erase_overruns(self, degree: int) -> None:
        """Some drivers write each return over a `degree` of bins, until the next overwrites it.

        What is left of that is a run of copies that reaches from an object into empty bins.
        """
        for beam in range(degree, self.beams - degree):
            if self.usable[beam] != self.usable[beam + 1]:
                outer, inward = (beam, -1) if self.usable[beam] else (beam + 1, 1)
                copies = 1
                while (
                    copies < degree
                    and self.scan.values[outer + inward * copies] == self.scan.values[outer]
                ):
                    copies += 1
                if copies == degree:
                    self.erase(outer, inward, degree - 1)

    def erase(self, outer: int, inward: int, count: int) -> None:
        for step in range(count):
            self.usable[outer + inward * step] = False

    def apply_offsets(self, offsets: "np.ndarray[tuple[int], np.dtype[np.float32]]") -> None:
        for index in range(self.count):
            self.turn(index, offsets[self.beam[index]])

    def turn(self, index: int, angle: float) -> None:
        """Move a sample round by a small angle."""
        along, aside = 1 - angle * angle / 2, angle * (1 - angle * angle / 6)
        x, y = self.directions[index, 0], self.directions[index, 1]
        x, y = x * along - y * aside, x * aside + y * along
        self.bearings[index] += angle
        self.directions[index, 0], self.directions[index, 1] = x, y
        self.points[index, 0], self.points[index, 1] = (
            self.ranges[index] * x,
            self.ranges[index] * y,
        )

    def move(self, source: int, target: int) -> None:
        self.ranges[target], self.bearings[target] = self.ranges[source], self.bearings[source]
        for axis in range(2):
            self.directions[target, axis] = self.directions[source, axis]
            self.points[target, axis] = self.points[source, axis]
        self.beam[target], self.copies[target] = self.beam[source], self.copies[source]

    def beside(self, index: int, side: int) -> int:
        """The next sample on one side (-1 or 1), or -1 at the end of the field of view."""
        if 0 <= index + side < self.count:
            return index + side
        return index + side - side * self.count if self.closed else -1

    def nearest(self, start: int, stop: int) -> float:
        nearest: float = self.ranges[start]
        for i in range(start + 1, stop):
            nearest = min(nearest, self.ranges[i])
        return nearest

    def apart(self, one: int, other: int) -> float:
        dx = self.points[other, 0] - self.points[one, 0]
        dy = self.points[other, 1] - self.points[one, 1]
        return sqrt(dx * dx + dy * dy)

    def gap(self, index: int, neighbour: int, side: int) -> float:
        """The angle from a sample to another on that side, or else to the last beam there."""
        if neighbour < 0:
            limit = (self.beams - 1) * self.increment if side > 0 else 0.0
            return fabs(limit - self.bearings[index])
        angle: float = side * (self.bearings[neighbour] - self.bearings[index])
        return fabs(angle) if side * (neighbour - index) > 0 else angle + TURN
