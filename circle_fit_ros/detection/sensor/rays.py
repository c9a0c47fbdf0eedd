"""How the real rays lie in a scan's bins, which a driver or a converter may have resampled."""

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from math import fabs, sqrt

    from circle_fit_ros.detection.scan import Scan
    from circle_fit_ros.detection.segments.samples import CLEAR_JUMP, Samples
    from circle_fit_ros.detection.sensor.noise import Noise
else:
    from cython.cimports.circle_fit_ros.detection.segments.samples import CLEAR_JUMP
    from cython.cimports.libc.math import fabs, sqrt

# The most bins that one ray is taken to span.
MOST_BINS = 16
# A driver resamples if this share of its bins, or more, are copies or are skipped.
RESAMPLED_SHARE = 0.05
# No driver copies a range over a wider angle than a degree or so (rad).
WIDEST_COPY = 0.03


class Rays:
    """`bins_a_ray` is their spacing, and `jitter` the error of a bearing (rad).

    Up to `most_copies` equal ranges are one measurement, which in a pair lies `lag` bins past the
    first.
    """

    bins_a_ray: float
    jitter: float
    most_copies: int
    lag: float
    silent_share: float

    def __init__(self) -> None:
        self.gaps = np.zeros(MOST_BINS + 1)
        self.forget()

    def forget(self) -> None:
        for bins in range(MOST_BINS + 1):
            self.gaps[bins] = 0
        self.steep = self.copied = 0.0
        # Midway, as from a driver that resamples, until slanting walls say otherwise.
        self.lag, self.lag_weight = 0.5, 25.0

    def study(self, scan: "Scan") -> None:
        """Take in a scan. Each earlier one counts half as much as the next."""
        increment = fabs(scan.angle_increment)
        self.count_copies(scan)
        copying = self.copied > RESAMPLED_SHARE * self.steep + 0.5 and scan.offsets is None
        self.most_copies = 2 if copying else 1
        if copying and self.copied > 0.75 * self.steep:  # nearly every ray fills several bins
            self.most_copies = max(int(min(WIDEST_COPY / increment, MOST_BINS)), 2)
        rays = self.count_gaps(scan)
        self.bins_a_ray = self.usual_gap()
        self.silent_share = max(1 - rays * self.bins_a_ray / len(scan.values), 0.0)
        resampled = copying or self.bins_a_ray > 1 + 2 * RESAMPLED_SHARE
        self.jitter = increment / sqrt(12.0) if resampled and scan.offsets is None else 0.0

        # Bins that each hold several rays are never empty inside a surface, and have no intensity.
        bare = scan.offsets is None and (scan.intensities is None or len(scan.intensities) == 0)  # type: ignore[arg-type]
        self.may_be_binned = bare and self.bins_a_ray < 1.01

    def count_copies(self, scan: "Scan") -> None:
        """Count repeats on steep slopes, less those that rounding to `finest` makes by chance."""
        finest = 1e9
        for beam in range(1, len(scan.values)):
            step = fabs(scan.values[beam] - scan.values[beam - 1])
            if 0 < step < finest:
                finest = step
        self.steep, self.copied, first = self.steep / 2, self.copied / 2, 1
        for beam in range(2, len(scan.values)):
            value, before, after = scan.values[first], scan.values[first - 1], scan.values[beam]
            if fabs(after - value) < 1.5 * finest:
                continue
            into, out = value - before, after - value
            steep = into * out > 0 and min(fabs(into), fabs(out)) > 3.5 * finest
            if steep and fabs(after - before) < CLEAR_JUMP and scan.is_return(min(before, after)):
                self.steep += 1
                if beam - first > 1:
                    self.copied += 1 if scan.values[first + 1] == value else -1
            first = beam

    def count_gaps(self, scan: "Scan") -> int:
        """Count the bins from each ray to the next, and return the number of rays."""
        for bins in range(MOST_BINS + 1):
            self.gaps[bins] /= 2
        latest, rays = -MOST_BINS - 1, 0
        for beam in range(len(scan.values)):
            value = scan.values[beam]
            if not scan.is_return(value):
                continue
            if beam - latest < self.most_copies and value == scan.values[latest]:
                continue
            if beam - latest <= MOST_BINS:
                self.gaps[beam - latest] += 1
            latest, rays = beam, rays + 1
        return rays

    def usual_gap(self) -> float:
        """The mean gap, without those that are twice the lower quartile: they lost a ray."""
        total = 0.0
        for bins in range(MOST_BINS + 1):
            total += self.gaps[bins]
        if total < 4:
            return 1.0
        count = width = 0.0
        widest = MOST_BINS
        for bins in range(MOST_BINS + 1):
            if bins <= widest:
                count, width = count + self.gaps[bins], width + bins * self.gaps[bins]
            if 4 * count >= total:
                widest = min(widest, max(2 * bins - 1, 2))
        return width / count

    def study_lag(self, samples: "Samples", noise: "Noise") -> None:
        """On a slanting surface, a wrong bearing shows as a wrong range."""
        self.lag_weight = min(self.lag_weight, 5000.0)
        for i in range(1, samples.count - 1):
            span = (samples.bearings[i + 1] - samples.bearings[i - 1]) / samples.increment
            if samples.copies[i] != 2 or span > 3.1:
                continue
            before, here, after = samples.ranges[i - 1], samples.ranges[i], samples.ranges[i + 1]
            step, sigma = (after - before) / 3, noise.at(here)
            if sigma < fabs(step) < 3 * here * samples.increment:
                lag = (here - before) / step - 1
                weight = 1 / (1.5 * (sigma / step) ** 2 + 0.04) if fabs(lag - 0.5) < 2 else 0.0
                self.lag_weight += weight
                self.lag += (lag - self.lag) * weight / self.lag_weight
        self.lag = min(max(self.lag, 0.0), 1.0)
