"""How far a run of samples departs from the straight line between its ends."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import fabs, log2, sqrt

    from circle_fit_ros.detection.segments.samples import Samples
    from circle_fit_ros.detection.sensor.model import SensorModel
else:
    from cython.cimports.libc.math import fabs, log2, sqrt

# Noise makes a dent this deep about once in a thousand arcs.
CREASE_SIGMAS = 4.5
# Bark, cloth and meshes have dents that do not part two objects (m).
DEEPEST_FOLD = 0.02


class Chord:
    """Levels are distances behind the chord, times its length."""

    deepest: int
    foremost: int

    def measure(self, samples: "Samples", sensor: "SensorModel", first: int, last: int) -> None:
        """Find the `deepest` and the `foremost` sample, and whether they stand out."""
        normal_x = samples.points[last, 1] - samples.points[first, 1]
        normal_y = samples.points[first, 0] - samples.points[last, 0]
        offset = normal_x * samples.points[first, 0] + normal_y * samples.points[first, 1]
        behind = ahead = offset
        # From both ends at once, and without noting which samples these are, for speed.
        for i in range(first + 1, (first + last) // 2 + 1):
            j = first + last - i
            one = normal_x * samples.points[i, 0] + normal_y * samples.points[i, 1]
            other = normal_x * samples.points[j, 0] + normal_y * samples.points[j, 1]
            behind, ahead = max(behind, max(one, other)), min(ahead, min(one, other))
        self.dented = self.bulges = False
        fold = DEEPEST_FOLD + 2 * sensor.rays.jitter * samples.ranges[first]
        fold *= sqrt(normal_x * normal_x + normal_y * normal_y)
        if max(behind - offset, offset - ahead) <= fold:
            return
        # Noise has more chances in a long run.
        sigmas = CREASE_SIGMAS + (log2((last - first) / 32.0) / 2 if last - first > 32 else 0.0)
        if behind - offset > fold:
            self.deepest = deepest = find(samples, first, last, normal_x, normal_y, behind)
            # Noise lies along the beam, so a slanting chord sees less of it.
            noise = sensor.noise.at(samples.ranges[deepest]) * offset / samples.ranges[deepest]
            before = normal_x * samples.points[deepest - 1, 0]
            before += normal_y * samples.points[deepest - 1, 1]
            after = normal_x * samples.points[deepest + 1, 0]
            after += normal_y * samples.points[deepest + 1, 1]
            # A dent of one sample must be deeper than a dent of two.
            wide = max(before, after) - offset > (sigmas - 1) * noise
            self.dented = behind - offset > (sigmas if wide else sigmas + 2) * noise
        if offset - ahead > fold and not self.dented:
            self.foremost = foremost = find(samples, first, last, normal_x, normal_y, ahead)
            noise = sensor.noise.at(samples.ranges[foremost]) * offset / samples.ranges[foremost]
            self.bulges = offset - ahead > (sigmas - 1) * noise


def find(samples: "Samples", first: int, last: int, x: float, y: float, level: float) -> int:
    """The sample between two others that lies at a level along (x, y)."""
    for i in range(first + 1, last - 1):
        if fabs(x * samples.points[i, 0] + y * samples.points[i, 1] - level) <= 1e-12 * fabs(level):
            return i
    return last - 1
