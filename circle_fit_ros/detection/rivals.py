"""The evidence that an arc is really a flat face, or a corner between two."""

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from math import log, sqrt

    from circle_fit_ros.detection.arc import Arc
    from circle_fit_ros.detection.belief import ROOT_TAU, log_likelihood, normal_density
else:
    from cython.cimports.circle_fit_ros.detection.belief import (
        ROOT_TAU,
        log_likelihood,
        normal_density,
    )
    from cython.cimports.libc.math import log, sqrt

PI = np.pi
# For each round thing a room has about this many faces, of this length (m), and outer corners.
FACES, FACE_LENGTH, CORNERS = 2.0, 1.0, 2.0
RIGHT_ANGLED = 0.8
# The density of an end sample that trails behind a face: a mixed return, or a box's side (1/m).
STRAY_DENSITY = 1.5
CORNER_TRIALS = 8


class Face:
    """A line through some samples. `volume` is its posterior's, in offset and direction."""

    count: int
    misfit: float
    slope: float
    slope_variance: float
    volume: float
    swaying: float
    stray_odds: float
    log_narrowness: float


class Rivals:
    """Line fits in inverse depth, where a line stays straight and the noise stays vertical.

    Running sums make the fit of any part of the arc a few operations.
    """

    count: int

    def __init__(self, arc: "Arc") -> None:
        self.arc = arc
        self.left, self.right = Face(), Face()
        self.sums = np.zeros((1, 6))

    def measure(self) -> None:
        arc, samples = self.arc, self.arc.samples
        self.count = arc.stop - arc.start
        if self.count >= len(self.sums):
            self.sums = np.zeros((2 * self.count, 6))
        axis_x = samples.cos[arc.start] + samples.cos[arc.stop - 1]
        axis_y = samples.sin[arc.start] + samples.sin[arc.stop - 1]
        scale = 1 / (sqrt(axis_x * axis_x + axis_y * axis_y) * arc.distance)
        axis_x, axis_y, distance = axis_x * scale, axis_y * scale, arc.distance
        precision = 1 / (arc.noise * distance) ** 2
        total = t = z = tt = tz = zz = 0.0
        for i in range(arc.start, arc.stop):
            depth = samples.points[i, 0] * axis_x + samples.points[i, 1] * axis_y
            nearness = distance / depth
            across = (samples.points[i, 1] * axis_x - samples.points[i, 0] * axis_y) * nearness
            height = distance - nearness
            weight = precision * (depth * samples.ranges[i]) ** 2
            total, t, z = total + weight, t + weight * across, z + weight * height
            tt, tz = tt + weight * across * across, tz + weight * across * height
            zz += weight * height * height
            row = i - arc.start + 1
            self.sums[row, 0], self.sums[row, 1], self.sums[row, 2] = total, t, z
            self.sums[row, 3], self.sums[row, 4], self.sums[row, 5] = tt, tz, zz

    def misfit(self, start: int, stop: int) -> float:
        self.fit(self.left, start, stop)
        return self.left.misfit

    def fit(self, face: Face, start: int, stop: int) -> None:
        total = self.sums[stop, 0] - self.sums[start, 0]
        t, z = self.sums[stop, 1] - self.sums[start, 1], self.sums[stop, 2] - self.sums[start, 2]
        share = 1 / total
        tt = self.sums[stop, 3] - self.sums[start, 3] - t * t * share
        tz = self.sums[stop, 4] - self.sums[start, 4] - t * z * share
        zz = self.sums[stop, 5] - self.sums[start, 5] - z * z * share
        face.count = stop - start
        face.slope_variance = 1 / tt
        slope = tz * face.slope_variance
        face.swaying = 1 + (slope * self.arc.sway / self.arc.noise) ** 2
        face.misfit = max(zz - slope * tz, 0.0) / face.swaying
        face.slope = slope / (1 - (z - slope * t) * share / self.arc.distance)
        face.volume = share

    def trails(self, index: int, start: int, stop: int) -> bool:
        """Whether an end sample lies behind the line through the others."""
        total = self.sums[stop, 0] - self.sums[start, 0]
        t = (self.sums[stop, 1] - self.sums[start, 1]) / total
        z = (self.sums[stop, 2] - self.sums[start, 2]) / total
        tt = self.sums[stop, 3] - self.sums[start, 3] - t * t * total
        tz = self.sums[stop, 4] - self.sums[start, 4] - t * z * total
        weight = self.sums[index + 1, 0] - self.sums[index, 0]
        across = self.sums[index + 1, 1] - self.sums[index, 1] - weight * t
        behind: float = (
            self.sums[index + 1, 2] - self.sums[index, 2] - weight * z
        ) * tt - across * tz
        return behind > 0

    def fit_robustly(self, face: Face, start: int, stop: int) -> None:
        """Fit a face, leaving out a sample at either end of the arc if it is likelier a stray."""
        stray = STRAY_DENSITY * ROOT_TAU * self.arc.noise
        price, odds = -2 * log(stray), 1.0
        self.fit(face, start, stop)
        whole = face.misfit
        if whole > price and stop - start > 2:
            low = start == 0 and self.trails(0, 1, stop)
            high = stop == self.count and self.trails(stop - 1, start, stop - 1)
            best, best_start, best_stop = whole, start, stop
            for first in range(start, start + 2 if low else start + 1):
                for last in range(stop - 1 if high else stop, stop + 1):
                    if 2 <= last - first < stop - start:
                        self.fit(face, first, last)
                        cost = face.misfit + price * (first - start + stop - last)
                        if cost < best:
                            best, best_start, best_stop = cost, first, last
            self.fit(face, best_start, best_stop)
            for _ in range(stop - start - face.count):
                odds *= stray
        facing = 1 / (1 + face.slope**2)
        face.slope_variance = min(face.slope_variance * face.swaying * facing**2, 1.0)
        face.volume = (
            odds * 2 * PI * sqrt(face.volume * face.swaying * facing * face.slope_variance)
        )
        face.log_narrowness = -face.count * log(face.swaying) / 2

    def ends(self, lower: Face, upper: Face) -> float:
        faces = self.arc.distance / FACE_LENGTH
        evidence = self.arc.lower.evidence_of_stopping(faces * sqrt(1 + lower.slope**2))
        return evidence * self.arc.upper.evidence_of_stopping(faces * sqrt(1 + upper.slope**2))

    def line(self) -> float:
        """The log evidence for one flat face."""
        face = self.left
        self.fit_robustly(face, 0, self.count)
        prior = FACES * FACE_LENGTH / PI * self.ends(face, face)
        fit = log_likelihood(face.misfit, face.count - 2) + face.log_narrowness
        return fit + log(prior * face.volume)

    def best_vertex(self, first: int, last: int) -> int:
        """The best place to part two faces, searched from coarse to fine."""
        stride = 1 + (last - first) // CORNER_TRIALS
        best, vertex = 1e300, first
        for trial in range(first + stride // 2, last + 1, stride):
            misfit = self.misfit(0, trial) + self.misfit(trial, self.count)
            if misfit < best:
                best, vertex = misfit, trial
        if stride == 1:
            return vertex
        return self.best_vertex(max(first, vertex - stride + 1), min(last, vertex + stride - 1))

    def corner(self) -> float:
        """The log evidence for two faces that meet in an outer corner."""
        if self.count < 4:
            return -1e300
        left, right = self.left, self.right
        vertex = self.best_vertex(2, self.count - 2)
        self.fit_robustly(left, 0, vertex)
        self.fit_robustly(right, vertex, self.count)
        norm = 1 / sqrt((1 + left.slope**2) * (1 + right.slope**2))
        turn_cos, turn_sin = (
            (1 + left.slope * right.slope) * norm,
            (right.slope - left.slope) * norm,
        )
        variance = left.slope_variance + right.slope_variance + 0.05**2
        angle = RIGHT_ANGLED * normal_density(turn_cos, variance) if turn_sin > 0 else 0.0
        angle += (1 - RIGHT_ANGLED) / PI
        prior = CORNERS / (2 * PI) * angle / max(turn_sin, 0.3) * self.ends(left, right)
        fit = log_likelihood(left.misfit + right.misfit, left.count + right.count - 4)
        fit += left.log_narrowness + right.log_narrowness
        return fit + log(prior * left.volume * right.volume)
