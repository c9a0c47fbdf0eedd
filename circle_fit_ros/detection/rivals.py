"""The evidence that an arc is really a flat face, or a corner between two."""

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from math import log, sqrt

    from circle_fit_ros.detection.arc import Arc
    from circle_fit_ros.detection.faces import Face, Profile
    from circle_fit_ros.detection.silhouette import SILENT, End
    from circle_fit_ros.geometry.gaussian import NOTHING, ROOT_TAU, log_likelihood, normal_density
else:
    from cython.cimports.circle_fit_ros.detection.silhouette import SILENT
    from cython.cimports.circle_fit_ros.geometry.gaussian import (
        NOTHING,
        ROOT_TAU,
        log_likelihood,
        normal_density,
    )
    from cython.cimports.libc.math import log, sqrt

PI = np.pi
# For each round thing a room has about this many faces, of this length (m), and outer corners.
FACES, FACE_LENGTH, CORNERS = 4.0, 1.0, 1.5
# This share of corners are right angles, give or take this much (rad).
RIGHT_ANGLED, SQUARENESS = 0.85, 0.05
# The density of an end sample that trails behind a face: a mixed return, or a box's side (1/m).
STRAY_DENSITY = 0.3
# The density of a neighbouring range that has nothing to do with the face (1/m).
NEIGHBOUR_DENSITY = 1.0


class Rivals:
    """`whole` is one line through the arc, and `left` and `right` are a corner's."""

    def __init__(self, arc: "Arc") -> None:
        self.arc, self.profile = arc, Profile(arc)
        self.whole, self.left, self.right = Face(), Face(), Face()

    def line(self) -> float:
        """The log evidence for one flat face."""
        face = self.whole
        self.profile.measure()
        self.fit_robustly(face, 0, self.profile.count)
        prior = FACES * FACE_LENGTH / PI * self.ends(face, face)
        fit = log_likelihood(face.misfit, face.count - 2) + face.log_narrowness()
        return fit + log(prior * face.volume())

    def corner(self) -> float:
        """The log evidence for two faces that meet in an outer corner. Call `line` first."""
        left, right, count = self.left, self.right, self.profile.count
        if count < 4:
            return NOTHING
        vertex = self.profile.best_vertex(left, right, 2, count - 2)
        self.fit_robustly(left, 0, vertex)
        self.fit_robustly(right, vertex, count)
        norm = 1 / sqrt((1 + left.slope**2) * (1 + right.slope**2))
        turn_cos = (1 + left.slope * right.slope) * norm
        turn_sin = (right.slope - left.slope) * norm
        variance = left.direction_variance() + right.direction_variance() + SQUARENESS**2
        angle = RIGHT_ANGLED * normal_density(turn_cos, variance) if turn_sin > 0 else 0.0
        angle += (1 - RIGHT_ANGLED) / PI
        prior = CORNERS / (2 * PI) * angle / max(turn_sin, 0.3) * self.ends(left, right)
        fit = log_likelihood(left.misfit + right.misfit, left.count + right.count - 4)
        fit += left.log_narrowness() + right.log_narrowness()
        return fit + log(prior * left.volume() * right.volume())

    def fit_robustly(self, face: "Face", start: int, stop: int) -> None:
        """Fit a face, leaving out a sample at either end of the arc if it is likelier a stray."""
        profile = self.profile
        stray = STRAY_DENSITY * ROOT_TAU * self.arc.noise
        price = -2 * log(stray)
        profile.fit(face, start, stop)
        best, best_start, best_stop = face.misfit, start, stop
        if best > price and stop - start > 2:
            low = start == 0 and profile.offset(face, self.arc.start) > 0
            high = stop == profile.count and profile.offset(face, self.arc.stop - 1) > 0
            for first in range(start, start + 2 if low else start + 1):
                for last in range(stop - 1 if high else stop, stop + 1):
                    if 2 <= last - first < stop - start:
                        profile.fit(face, first, last)
                        cost = face.misfit + price * (first - start + stop - last)
                        if cost < best:
                            best, best_start, best_stop = cost, first, last
            profile.fit(face, best_start, best_stop)
        for _ in range(stop - start - face.count):
            face.stray_odds *= stray

    def ends(self, lower: "Face", upper: "Face") -> float:
        return self.end(lower, self.arc.lower) * self.end(upper, self.arc.upper)

    def end(self, face: "Face", end: "End") -> float:
        """The evidence of one end: the face stops there, or the next beam hits it too."""
        faces = self.arc.distance / FACE_LENGTH * sqrt(1 + face.slope**2)
        evidence = end.evidence_of_stopping(faces)
        if end.neighbour >= 0 and end.kind != SILENT:
            evidence += self.profile.density(face, end.neighbour) / NEIGHBOUR_DENSITY
        return evidence
