"""Finds small round bumps in a scan, for a dock whose posts touch a plate.

Such a post barely stands out, so the detector rightly doubts it. The dock's pattern supplies the
proof that is missing, and a bump need only have a post's width and shape.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from math import cos, exp, fabs, pi, sin, sqrt

    from circle_fit_ros.detection.results import Detection
    from circle_fit_ros.detection.scan import Scan
    from circle_fit_ros.geometry.gaussian import Gaussian
else:
    from cython.cimports.circle_fit_ros.detection.results import Detection
    from cython.cimports.circle_fit_ros.detection.scan import Scan
    from cython.cimports.circle_fit_ros.geometry.gaussian import Gaussian
    from cython.cimports.libc.math import cos, exp, fabs, pi, sin, sqrt

# In radii:
FACE = 0.4  # the half-width of the part whose mean range is the face's
STANDOUT = 1.35  # how far behind the face the background must lie, on average over both sides
WIDTH_TOLERANCE = 0.25
RIM = 0.85  # returns farther from the middle may be mixed with the background
ROUGHNESS = 0.2  # the RMS misfit that is to be expected, noise apart

LEAST_NOISE = 0.005  # m, since smooth errors do not show between neighbours
LEAST_RETURNS = 2


class Outline:
    """A scan's returns in order. Round a full turn, they go on past both ends.

    `noise` is that of the ranges within `reach`.
    """

    def __init__(self, scan: Scan, reach: float) -> None:
        beams = np.flatnonzero(scan.usable())
        angles, self.spacing = scan.angles()[beams], fabs(scan.angle_increment)
        self.start, self.end = 0, len(beams)
        if (len(scan.ranges) + 2) * self.spacing > 2 * pi:
            turn, self.start = 2 * pi * np.sign(scan.angle_increment), len(beams) // 8
            self.end += self.start
            angles = np.concatenate(
                [angles[len(beams) - self.start :] - turn, angles, angles[: self.start] + turn]
            )
            beams = np.concatenate([beams[len(beams) - self.start :], beams, beams[: self.start]])
        ranges = scan.ranges[beams].astype(np.float64)
        self.beams, self.angles, self.ranges = beams, angles, ranges
        self.sums = np.append(0.0, np.cumsum(ranges))
        self.count = len(beams)
        # Of every second return, since neighbours may be copies. A third bend by under one sigma.
        bends = np.sort(np.abs(np.diff(ranges[ranges < reach][::2], 2)))
        self.noise = max(bends[len(bends) // 3] if len(bends) else 0.0, LEAST_NOISE)

    def bumps(self, radius: float, is_stated: bool) -> list[Detection]:
        """Those of about this radius. Unless it `is_stated`, each gets the radius that it shows."""
        found = []
        for tip in range(self.start, self.end):
            if radius < self.spacing * self.ranges[tip] or not self.is_tip(tip, radius):
                continue
            face = self.face(tip, radius)
            first, last = self.edge(tip, -1, radius), self.edge(tip, 1, radius)
            if first < 0 or last < 0 or last - first + 1 < LEAST_RETURNS:
                continue
            behind = self.behind(first, -1, face, radius) + self.behind(last, 1, face, radius)
            pitch = self.spacing * (face + radius)
            half_width = (
                fabs(self.angles[last] - self.angles[first]) * (face + radius) + pitch
            ) / 2
            is_wide_as_post = fabs(half_width - radius) < WIDTH_TOLERANCE * radius + 1.3 * pitch
            if behind > 2 * STANDOUT * radius and is_wide_as_post:
                var_radius = 1e-8 if is_stated else (pitch / 2) ** 2 + (0.1 * half_width) ** 2
                size = radius if is_stated else half_width
                found.append(self.fit(first, last, face + size, size, var_radius))
        return found

    def face(self, index: int, radius: float) -> float:
        reach = int(FACE * radius / (self.spacing * self.ranges[index]))
        first, end = max(index - reach, 0), min(index + reach + 1, self.count)
        return float((self.sums[end] - self.sums[first]) / (end - first))

    def is_tip(self, index: int, radius: float) -> bool:
        if not 0 < index < self.count - 1:
            return False
        face = self.face(index, radius)
        return self.face(index - 1, radius) > face <= self.face(index + 1, radius)

    def edge(self, tip: int, way: int, radius: float) -> int:
        """The last return on one side that is less than a radius behind the tip.

        It is -1 if there is a nearer tip, or no end within a post's width.
        """
        face, index = self.face(tip, radius), tip
        while 0 <= index + way < self.count:
            if self.is_gap(index, way, radius) or self.is_past(index + way, way, face + radius):
                return index
            index += way
            nearer = self.face(index, radius) - face
            if nearer < 0 or (nearer == 0 and way < 0):
                break
            if fabs(self.angles[index] - self.angles[tip]) * face > 2.5 * radius:
                break
        return -1

    def is_past(self, index: int, way: int, limit: float) -> bool:
        """Whether a return lies beyond the limit, and not by noise alone."""
        following = self.ranges[min(max(index + way, 0), self.count - 1)]
        return bool(self.ranges[index] > (limit if following > limit else limit + 2 * self.noise))

    def is_gap(self, index: int, way: int, radius: float) -> bool:
        """Whether more than a dropout parts a return from the next."""
        gap = fabs(self.angles[index + way] - self.angles[index]) - 3.5 * self.spacing
        return bool(gap * self.ranges[index] > radius / 2)

    def behind(self, edge: int, way: int, face: float, radius: float) -> float:
        """How far behind the face the background lies beside an edge, up to a diameter."""
        if self.is_gap(edge, way, radius):
            return 2 * radius
        deepest = 0.0
        for step in range(1, 4):  # the first may be a mixed return, and the second its copy
            deepest = max(deepest, self.ranges[min(max(edge + step * way, 0), self.count - 1)])
        return min(deepest - face, 2 * radius)

    def fit(self, first: int, last: int, far: float, radius: float, var_radius: float) -> Detection:
        """The circle of this radius, about `far` away, through the returns."""
        bearing = (self.angles[first] + self.angles[last]) / 2
        # Along the line of sight and across it, from where the outline puts the centre.
        circle = Gaussian()
        circle.xx, circle.yy = radius**2, (self.spacing * far / 2) ** 2 + (0.05 * radius) ** 2
        squares, used = 0.0, 0
        for index in range(first, last + 1):
            turn = self.angles[index] - bearing
            along, aside = self.ranges[index] * cos(turn) - far, far * sin(turn)
            if fabs(aside) <= RIM * radius:
                depth = sqrt(radius**2 - aside**2)
                slope = -aside / depth
                surprise = along + depth - circle.x - slope * circle.y
                # Twice the noise's variance, since neighbouring beams share errors or are copies.
                variance = circle.variance_along(1, slope, 0) + 2 * self.noise**2
                circle.observe(1, slope, 0, surprise, variance)
                squares, used = squares + surprise**2 * 2 * self.noise**2 / variance, used + 1
        along, aside, c, s = far + circle.x, circle.y, cos(bearing), sin(bearing)
        shape = Gaussian()
        shape.x, shape.y, shape.radius = c * along - s * aside, s * along + c * aside, radius
        shape.accumulate(c, s, 0, circle.xx)
        shape.accumulate(-s, c, 0, circle.yy)
        shape.accumulate(c, s, 1, var_radius)
        bump = Detection.__new__(Detection)
        shape.write(bump)
        bump.beam, bump.beam_count = self.beams[(first + last) >> 1], last - first + 1
        bump.rmse = sqrt(squares / max(used - 1, 1))
        bump.probability = exp(-(bump.rmse**2) / (2 * (self.noise**2 + (ROUGHNESS * radius) ** 2)))
        return bump
