"""How far a run of samples departs from the straight line between its ends."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import log2, sqrt

    from circle_fit_ros.detection.noise import NoiseModel
    from circle_fit_ros.detection.samples import Samples
else:
    from cython.cimports.libc.math import log2, sqrt

# Noise makes a dent of two samples, or of one, this deep about once in a thousand arcs.
CREASE_SIGMAS, LONE_CREASE_SIGMAS = 4.5, 6.5
# A bulge this high may hide a crease beside it.
BULGE_SIGMAS = 3.5
# Noise has more chances in a longer run: this many sigmas more for each doubling past a usual arc.
USUAL_SAMPLES, DOUBLING_SIGMAS = 32.0, 0.5
# Bark, cloth and meshes have dents that do not part two objects (m).
SURFACE_RELIEF = 0.01


class Chord:
    """Levels are distances behind the chord, times its length."""

    def __init__(self, samples: "Samples", noise: "NoiseModel") -> None:
        self.samples, self.noise = samples, noise

    def measure(self, first: int, last: int) -> None:
        """Find the `deepest` and the `foremost` sample."""
        samples = self.samples
        normal_x = samples.points[last, 1] - samples.points[first, 1]
        normal_y = samples.points[first, 0] - samples.points[last, 0]
        offset = normal_x * samples.points[first, 0] + normal_y * samples.points[first, 1]
        behind = ahead = offset
        deepest = foremost = first
        for i in range(first + 1, last):
            level = normal_x * samples.points[i, 0] + normal_y * samples.points[i, 1]
            if level > behind:
                behind, deepest = level, i
            if level < ahead:
                ahead, foremost = level, i
        self.normal_x, self.normal_y, self.offset = normal_x, normal_y, offset
        self.deepest, self.foremost = deepest, foremost
        relief = SURFACE_RELIEF + 2 * self.noise.jitter() * samples.ranges[deepest]
        self.relief = relief * sqrt(normal_x * normal_x + normal_y * normal_y)
        usuals = (last - first) / USUAL_SAMPLES
        self.allowance = DOUBLING_SIGMAS * log2(usuals) if usuals > 1 else 0.0

    def level(self, index: int) -> float:
        x, y = self.samples.points[index, 0], self.samples.points[index, 1]
        return float(self.normal_x * x + self.normal_y * y - self.offset)

    def wobble(self, index: int) -> float:
        """The sigma of a level. Noise lies along the beam, so a slanting chord sees less of it."""
        distance = self.samples.ranges[index]
        return float(self.noise.at(distance) * self.offset / distance)

    def is_dented(self) -> bool:
        """Whether a sample lies behind the chord, which none of a convex object does."""
        if not self.level(self.deepest) > self.relief:
            return False
        wobble = self.wobble(self.deepest)
        depth = self.level(self.deepest) / wobble - self.allowance
        if depth < CREASE_SIGMAS or depth > LONE_CREASE_SIGMAS:
            return depth > LONE_CREASE_SIGMAS
        beside = max(self.level(self.deepest - 1), self.level(self.deepest + 1))
        return beside / wobble - self.allowance > CREASE_SIGMAS - 1

    def bulges(self) -> bool:
        sigmas = BULGE_SIGMAS + self.allowance
        return -self.level(self.foremost) > max(sigmas * self.wobble(self.foremost), self.relief)
