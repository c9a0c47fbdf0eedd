"""The sensor's range noise, learnt from its scans."""

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from math import exp, fabs, log, log2, sqrt

    from circle_fit_ros.detection.segments.samples import Samples
    from circle_fit_ros.detection.sensor.wiggle import wiggle
else:
    from cython.cimports.circle_fit_ros.detection.sensor.wiggle import wiggle
    from cython.cimports.libc.math import exp, fabs, log, log2, sqrt

# Simulators have no noise at all, but the fits need some (m).
NOISE_FLOOR = 1e-4
# What is assumed until a scan shows a surface (m).
USUAL_NOISE = 0.01
# The number of windows remembered.
MEMORY = 1500.0
# A band with this many windows is believed as much as the power law through all of them.
BAND_TRUST = 60.0
# Beams nearer together than about this share their errors, through optics, filters or a depth
# camera's steps. Windows skip samples to see those too (rad).
SHARED_ANGLE = 0.0135
# Table sizes. Bands of range are half an octave wide from 0.25 m, histogram levels a third of an
# octave from 40 µm, and the lookup table has eight steps a metre.
BANDS, LEVELS, STEPS = 14, 42, 256


def clamped(position: float, size: int) -> int:
    if not position > 0:
        return 0
    if position >= size:
        return size - 1
    return int(position)


class Noise:
    """Noise against range, from a histogram of wiggles for each band of range.

    `fixed`, if set, overrides it.
    """

    fixed: float
    windows: float
    weight: float

    def __init__(self) -> None:
        self.histograms = np.zeros((BANDS, LEVELS))
        self.sizes = 4e-5 * 2 ** ((np.arange(LEVELS) + 0.5) / 3)
        self.band_noise, self.band_weight = np.zeros(BANDS), np.zeros(BANDS)
        self.table = np.full(STEPS, USUAL_NOISE)
        self.forget()

    def forget(self) -> None:
        self.windows, self.louder, self.stride = 0.0, 0.0, 1

    def is_settled(self) -> bool:
        return self.windows >= MEMORY

    def at(self, distance: float) -> float:
        """The standard deviation of a range."""
        return self.fixed if self.fixed > 0 else float(self.table[clamped(distance * 8, STEPS)])

    def has_changed(self, samples: "Samples") -> bool:
        """Whether a few windows of the last scans lie nearly all on one side of the median."""
        if self.fixed > 0:
            return False
        period, votes, voters = samples.count // 10 + 4 * self.stride, 0.0, 2.0
        for window in range(samples.count // period):
            size = wiggle(samples, window * period, self.stride)
            median = 0.67 * self.at(samples.ranges[window * period])
            if size >= 0 and max(size, median) > 2 * NOISE_FLOOR:
                votes, voters = votes + (1 if size > median else -1), voters + 1
        self.louder += (votes / voters - self.louder) / 2
        return fabs(self.louder) > 0.6

    def study(self, samples: "Samples") -> None:
        kept = min(1.0, MEMORY / self.windows) if self.windows > 0 else 0.0
        for row in range(BANDS):
            for level in range(LEVELS):
                self.histograms[row, level] *= kept
        self.windows *= kept
        self.stride = int(min(max(SHARED_ANGLE / samples.spacing, 1.0), 8.0))
        self.collect(samples)
        if self.windows < 8 and self.stride > 1:
            self.stride = 1  # only small things are in view
            self.collect(samples)
        if self.windows > 0:
            self.fit_bands()
            self.tabulate()

    def collect(self, samples: "Samples") -> None:
        for first in range(samples.count - 3 * self.stride):
            size = wiggle(samples, first, self.stride)
            if size >= 0:
                band = clamped(2 * log2(4 * samples.ranges[first + self.stride]), BANDS)
                self.histograms[band, clamped(3 * log2(max(size / 4e-5, 1.0)), LEVELS)] += 1
                self.windows += 1

    def spread(self, row: int) -> float:
        """One histogram's standard deviation, blind to its outliers. Sets `weight`, its size."""
        self.weight = 0.0
        for level in range(LEVELS):
            self.weight += self.histograms[row, level]
        if self.weight == 0:
            return USUAL_NOISE
        median, quartile = self.quantile(row, 0.5), self.quantile(row, 0.75)
        # Coarse steps leave most windows with no wiggle at all, and then the rest tell the size.
        cutoff = 4.5 * (median if quartile < 4 * median else quartile)
        count = total = 0.0
        for level in range(LEVELS):
            if self.sizes[level] <= cutoff:
                count += self.histograms[row, level]
                total += self.histograms[row, level] * self.sizes[level]
        # The mean size of a normal variable within three sigma is 0.79 sigma.
        return max(total / count / 0.79, NOISE_FLOOR)

    def quantile(self, row: int, share: float) -> float:
        count = 0.0
        for level in range(LEVELS):
            count += self.histograms[row, level]
            if count >= share * self.weight:
                return float(self.sizes[level])
        return float(self.sizes[LEVELS - 1])

    def fit_bands(self) -> None:
        """Set each band's noise: its own estimate, drawn toward a power law of range."""
        total = mean_band = mean_noise = 0.0
        for band in range(BANDS):
            self.band_noise[band] = log(self.spread(band))
            self.band_weight[band] = self.weight
            total += self.weight
            mean_band += self.weight * band
            mean_noise += self.weight * self.band_noise[band]
        mean_band, mean_noise = mean_band / total, mean_noise / total
        leverage, trend = BAND_TRUST, 0.0
        for band in range(BANDS):
            moment = self.band_weight[band] * (band - mean_band)
            leverage += moment * (band - mean_band)
            trend += moment * (self.band_noise[band] - mean_noise)
        # From constant noise up to triangulation's square law, which doubles in a band.
        growth = min(max(trend / leverage, 0.0), log(2.0))
        least = NOISE_FLOOR
        for band in range(BANDS):
            law = mean_noise + growth * (band - mean_band)
            trust = self.band_weight[band] / (self.band_weight[band] + BAND_TRUST)
            # Few sensors are much better close up than where they were measured.
            law = max(law, mean_noise - log(2.0)) if trust == 0 else law
            own = exp(law + trust * (self.band_noise[band] - law))
            # Nor are they better far off, though coarse steps can make it look so.
            least = max(least, own / 1.25) if trust > 0.5 else least
            self.band_noise[band] = max(own, least)

    def tabulate(self) -> None:
        band, near = 0, sqrt(sqrt(2.0)) / 4
        for step in range(STEPS):
            distance = (step + 0.5) / 8
            while band < BANDS - 2 and distance > near * sqrt(2.0):
                band, near = band + 1, near * sqrt(2.0)
            share = min(max((distance - near) / (near * (sqrt(2.0) - 1)), 0.0), 1.0)
            low, high = self.band_noise[band], self.band_noise[band + 1]
            self.table[step] = low + share * (high - low)
