"""Finds a small thing of known size on a surface that it touches, such as a dock's post.

Its creases are too shallow to stand out from the noise one sample at a time. Knowing its width
lets several samples speak together.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from circle_fit_ros.detection.segments.samples import Samples
    from circle_fit_ros.detection.sensor.noise import Noise

# Larger things have creases deep enough to be found without this (m).
LARGEST_PROTRUSION = 0.07


class Protrusion:
    start: int
    stop: int

    def find(
        self, samples: "Samples", noise: "Noise", first: int, last: int, radius: float
    ) -> bool:
        """Set `start` and `stop` to the next thing of this radius that stands before a run."""
        if not 0 < radius <= LARGEST_PROTRUSION:
            return False
        for i in range(first + 3, last - 2):
            here = samples.ranges[i]
            if here > samples.ranges[i - 1] or here > samples.ranges[i + 1]:
                continue
            reach = int(min(1.5 * radius / (here * samples.spacing), 50.0)) + 1
            if i - reach - 2 < first or i + reach + 2 > last:
                continue
            front = (here + min(samples.ranges[i - 1], samples.ranges[i + 1])) / 2
            lower, upper = mean_of_three(samples, i - reach - 2), mean_of_three(samples, i + reach)
            if min(lower, upper) - front > max(radius, 3 * noise.at(here)):
                self.start = edge(samples, i, -1, 0.4 * front + 0.6 * lower)
                self.stop = edge(samples, i, 1, 0.4 * front + 0.6 * upper) + 1
                return True
        return False


def mean_of_three(samples: "Samples", first: int) -> float:
    return float(samples.ranges[first] + samples.ranges[first + 1] + samples.ranges[first + 2]) / 3


def edge(samples: "Samples", index: int, side: int, level: float) -> int:
    """The last sample on one side that is nearer than a level. One beyond it must not be."""
    while samples.ranges[index + side] < level:
        index += side
    return index
