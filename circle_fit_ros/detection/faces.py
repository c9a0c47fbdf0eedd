"""Line fits in inverse depth, where a line stays straight and the noise stays vertical."""

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from math import log, sqrt

    from circle_fit_ros.detection.arc import Arc
    from circle_fit_ros.geometry.gaussian import ROOT_TAU, normal_density
else:
    from cython.cimports.circle_fit_ros.geometry.gaussian import ROOT_TAU, normal_density
    from cython.cimports.libc.math import log, sqrt

CORNER_TRIALS = 8


class Face:
    """A line of gradient `rise` through (across, height), which is `slope` in the scan's plane.

    `swaying` is how much pointing errors widen its ranges' variance.
    """

    count: int
    across: float
    height: float
    height_variance: float
    rise: float
    rise_variance: float
    slope: float
    swaying: float
    misfit: float
    stray_odds: float

    def direction_variance(self) -> float:
        return min(self.rise_variance * self.swaying / (1 + self.slope**2) ** 2, 1.0)

    def volume(self) -> float:
        """The volume of the posterior, in offset and direction, times the odds of its strays."""
        offset_variance = self.height_variance * self.swaying / (1 + self.slope**2)
        return self.stray_odds * ROOT_TAU**2 * sqrt(offset_variance * self.direction_variance())

    def log_narrowness(self) -> float:
        return -self.count * log(self.swaying) / 2


class Profile:
    """Running sums over the arc, which make the fit of any part of it a few operations."""

    count: int

    def __init__(self, arc: "Arc") -> None:
        self.arc = arc
        self.sums = np.zeros((1, 6))

    def measure(self) -> None:
        arc, samples = self.arc, self.arc.samples
        self.count = arc.stop - arc.start
        if self.count >= len(self.sums):
            self.sums = np.zeros((2 * self.count, 6))
        x = samples.cos[arc.start] + samples.cos[arc.stop - 1]
        y = samples.sin[arc.start] + samples.sin[arc.stop - 1]
        scale = 1 / (sqrt(x * x + y * y) * arc.distance)
        self.axis_x, self.axis_y = x * scale, y * scale
        self.precision = 1 / (arc.noise * arc.distance) ** 2
        total = t = z = tt = tz = zz = 0.0
        for row in range(1, self.count + 1):
            self.project(arc.start + row - 1)
            weight, across, height = self.weight, self.across, self.height
            total, t, z = total + weight, t + weight * across, z + weight * height
            tt, tz = tt + weight * across * across, tz + weight * across * height
            zz += weight * height * height
            self.sums[row, 0], self.sums[row, 1], self.sums[row, 2] = total, t, z
            self.sums[row, 3], self.sums[row, 4], self.sums[row, 5] = tt, tz, zz

    def project(self, index: int) -> None:
        """Set a sample's `across`, `height` and `weight`. Near the arc they are about in metres."""
        samples, distance = self.arc.samples, self.arc.distance
        x, y = samples.points[index, 0], samples.points[index, 1]
        depth = x * self.axis_x + y * self.axis_y
        nearness = distance / depth
        self.across: float = (y * self.axis_x - x * self.axis_y) * nearness
        self.height: float = distance - nearness
        self.weight: float = self.precision * (depth * samples.ranges[index]) ** 2

    def fit(self, face: Face, start: int, stop: int) -> None:
        share = 1 / (self.sums[stop, 0] - self.sums[start, 0])
        t, z = self.sums[stop, 1] - self.sums[start, 1], self.sums[stop, 2] - self.sums[start, 2]
        tt = self.sums[stop, 3] - self.sums[start, 3] - t * t * share
        tz = self.sums[stop, 4] - self.sums[start, 4] - t * z * share
        zz = self.sums[stop, 5] - self.sums[start, 5] - z * z * share
        face.count, face.stray_odds = stop - start, 1.0
        face.across, face.height, face.height_variance = t * share, z * share, share
        face.rise_variance = 1 / tt
        face.rise = tz * face.rise_variance
        face.swaying = 1 + (face.rise * self.arc.sway / self.arc.noise) ** 2
        face.misfit = max(zz - face.rise * tz, 0.0) / face.swaying
        face.slope = face.rise / (1 - (face.height - face.rise * face.across) / self.arc.distance)

    def best_vertex(self, left: Face, right: Face, first: int, last: int) -> int:
        """The best place to part two faces, searched from coarse to fine."""
        stride = 1 + (last - first) // CORNER_TRIALS
        best, vertex = 1e300, first
        for step in range((last - first - stride // 2) // stride + 1):
            trial = first + stride // 2 + step * stride
            self.fit(left, 0, trial)
            self.fit(right, trial, self.count)
            if left.misfit + right.misfit < best:
                best, vertex = left.misfit + right.misfit, trial
        if stride == 1:
            return vertex
        first, last = max(first, vertex - stride + 1), min(last, vertex + stride - 1)
        return self.best_vertex(left, right, first, last)

    def offset(self, face: Face, index: int) -> float:
        """How far a sample lies behind a face."""
        self.project(index)
        return self.height - face.height - face.rise * (self.across - face.across)

    def density(self, face: Face, index: int) -> float:
        """The density of another sample's range, if the face goes on to it (1/m)."""
        offset = self.offset(face, index)
        lever = (self.across - face.across) ** 2
        variance = 1 / self.weight + face.height_variance + lever * face.rise_variance
        stretch = 1 / (self.arc.noise * sqrt(self.weight))
        return normal_density(offset, variance * face.swaying) * stretch
