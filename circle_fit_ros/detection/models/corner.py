"""Two flat faces that meet in an outer corner: a box or a square post."""

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from math import fabs, pi, sqrt

    from circle_fit_ros.detection.models.face import Face
    from circle_fit_ros.detection.models.fit import CORNER, Fit, Model
    from circle_fit_ros.detection.models.surface import (
        FLAT_RELIEF,
        FLAT_TRUE_SHARE,
        one_mode,
        rough_surface,
        true_surface,
        usual_relief,
    )
    from circle_fit_ros.detection.segments.profile import Profile
    from circle_fit_ros.detection.segments.segment import Segment
    from circle_fit_ros.detection.sensor.model import SensorModel
    from circle_fit_ros.geometry.gaussian import normal_density
else:
    from cython.cimports.circle_fit_ros.detection.models.fit import CORNER, Model
    from cython.cimports.circle_fit_ros.detection.models.surface import (
        FLAT_RELIEF,
        FLAT_TRUE_SHARE,
        one_mode,
        rough_surface,
        true_surface,
        usual_relief,
    )
    from cython.cimports.circle_fit_ros.geometry.gaussian import normal_density
    from cython.cimports.libc.math import fabs, pi, sqrt

# How common corners are beside circles, for each radian of direction.
CORNERS = 20.0
# The share of corners that are not right angles, and how true the rest are (rad).
ODD_ANGLED, SQUARENESS = 0.16, 0.05


class Corner(Model):
    """`sums` runs over the profile, which makes the fit of any part of it a few operations."""

    def __init__(self) -> None:
        self.fit, self.left, self.right = Fit(CORNER), Face(), Face()
        self.sums = np.zeros((1, 6))

    def explain(self, segment: "Segment", sensor: "SensorModel", largest: float) -> None:
        left, right, profile, count = self.left, self.right, segment.profile, segment.count
        self.fit.evidence = 0
        # A face that does not bulge is the line's or the clutter's.
        if count < 4 or profile.bend < sqrt(profile.bend_variance):
            return
        self.add_up(profile, count)
        vertex = self.best_vertex(count, 2, count - 2)
        misfit = self.misfit(0, vertex) + self.misfit(vertex, count)
        self.fit_face(left, 0, vertex)
        self.fit_face(right, vertex, count)
        width = 2 * segment.half_width / count
        left.place(segment, width * vertex)
        right.place(segment, width * (count - vertex))

        norm = 1 / (left.secant * right.secant)
        turn_cos, turn_sin = (
            (1 + left.slope * right.slope) * norm,
            (right.slope - left.slope) * norm,
        )
        variance = left.direction_variance() + right.direction_variance() + SQUARENESS**2
        angle = ODD_ANGLED / pi
        if turn_sin > 0:
            angle += (1 - ODD_ANGLED) * normal_density(turn_cos, variance)
        shape = (1 - FLAT_TRUE_SHARE) * rough_surface(
            profile, misfit, 4, FLAT_RELIEF * usual_relief(segment.half_width)
        )
        shape += FLAT_TRUE_SHARE * true_surface(profile, misfit)
        ends = left.end(segment, segment.lower) * right.end(segment, segment.upper)
        volume = left.volume() * right.volume() / max(turn_sin, 0.3)
        meeting = self.meeting(profile.rows[vertex - 1, 0], profile.rows[vertex, 0])
        self.fit.evidence = CORNERS * angle * meeting * volume * shape * ends

    def meeting(self, before: float, after: float) -> float:
        """How well the two faces meet between the last sample of one and the first of the other."""
        left, right, middle = self.left, self.right, (before + after) / 2
        variance = left.variance_at(middle) + right.variance_at(middle)
        spread = fabs((right.rise - left.rise) * (after - before)) / 2
        return one_mode(left.height_at(middle) - right.height_at(middle), variance + spread**2, 0)

    def add_up(self, profile: "Profile", count: int) -> None:
        if count >= len(self.sums):
            self.sums = np.zeros((2 * count, 6))
        total = t = z = tt = tz = zz = 0.0
        for row in range(count):
            across, height, weight = (
                profile.rows[row, 0],
                profile.rows[row, 1],
                profile.rows[row, 2],
            )
            total, t, z = total + weight, t + weight * across, z + weight * height
            tt, tz = tt + weight * across * across, tz + weight * across * height
            zz += weight * height * height
            self.sums[row + 1, 0], self.sums[row + 1, 1], self.sums[row + 1, 2] = total, t, z
            self.sums[row + 1, 3], self.sums[row + 1, 4], self.sums[row + 1, 5] = tt, tz, zz

    def misfit(self, start: int, stop: int) -> float:
        """The chi-square of a line through some rows of the profile."""
        total = self.sums[stop, 0] - self.sums[start, 0]
        t, z = self.sums[stop, 1] - self.sums[start, 1], self.sums[stop, 2] - self.sums[start, 2]
        tt, tz = self.sums[stop, 3] - self.sums[start, 3], self.sums[stop, 4] - self.sums[start, 4]
        explained = (z * z * tt - 2 * z * t * tz + tz * tz * total) / (total * tt - t * t + 1e-300)
        return float(max(self.sums[stop, 5] - self.sums[start, 5] - explained, 0.0))

    def fit_face(self, face: "Face", start: int, stop: int) -> None:
        share = 1 / (self.sums[stop, 0] - self.sums[start, 0])
        t, z = self.sums[stop, 1] - self.sums[start, 1], self.sums[stop, 2] - self.sums[start, 2]
        face.across, face.height, face.height_variance = t * share, z * share, share
        face.rise_variance = 1 / max(
            self.sums[stop, 3] - self.sums[start, 3] - t * t * share, 1e-12
        )
        face.rise = (self.sums[stop, 4] - self.sums[start, 4] - t * z * share) * face.rise_variance

    def best_vertex(self, count: int, first: int, last: int) -> int:
        """The best place to part the two faces, searched from coarse to fine."""
        stride = 1 + (last - first) // 4
        best, vertex = 1e300, first
        for step in range((last - first - stride // 2) // stride + 1):
            trial = first + stride // 2 + step * stride
            misfit = self.misfit(0, trial) + self.misfit(trial, count)
            if misfit < best:
                best, vertex = misfit, trial
        if stride == 1:
            return vertex
        first, last = max(first, vertex - stride + 1), min(last, vertex + stride - 1)
        return self.best_vertex(count, first, last)
