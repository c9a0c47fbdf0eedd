"""Where a range that the driver copied into two bins was really measured."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import fabs

    from circle_fit_ros.detection.average import Average
    from circle_fit_ros.detection.noise import NoiseModel
    from circle_fit_ros.detection.samples import Samples
else:
    from cython.cimports.libc.math import fabs

# A driver that resamples puts it midway between them, and one that fills gaps puts it in either.
USUAL_LAG, LAG_DOUBT = 0.5, 0.2
# The steepest surface to learn from.
STEEPEST = 3.0


class Repeats:
    """Learns the lag from slanting surfaces, where a wrong bearing shows as a wrong range."""

    def __init__(self, samples: "Samples", noise: "NoiseModel") -> None:
        self.samples, self.noise, self.lags = samples, noise, Average()

    def lag(self) -> float:
        """From the clockwise bin to the true bearing, in beam spacings."""
        return min(max(self.lags.given(USUAL_LAG, LAG_DOUBT), 0.0), 1.0)

    def learn(self) -> None:
        samples = self.samples
        for i in range(1, samples.count - 1):
            span = (samples.bearings[i + 1] - samples.bearings[i - 1]) / samples.increment
            if samples.copies[i] == 1 or span > 3.1:
                continue
            before, here, after = samples.ranges[i - 1], samples.ranges[i], samples.ranges[i + 1]
            step, noise = (after - before) / 3, self.noise.at(here)
            if noise < fabs(step) < STEEPEST * here * samples.increment:
                lag = (here - before) / step - 1
                if -1.5 < lag < 2.5:
                    self.lags.add(lag, 1 / (1.5 * (noise / step) ** 2 + LAG_DOUBT**2))
