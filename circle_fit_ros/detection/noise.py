"""The sensor's range noise, learnt from its scans."""

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from math import exp, fabs, log, log2, sqrt

    from circle_fit_ros.detection.samples import Samples
else:
    from cython.cimports.libc.math import exp, fabs, log, log2, sqrt

# Simulators have no noise at all, but the fits need some (m).
NOISE_FLOOR = 1e-4
# What is assumed until a scan shows a surface (m).
USUAL_NOISE = 0.01
# Windows remembered, and scans between looks once that many have been seen.
MEMORY = 1500.0
INTERVAL = 32
# Bands of range are half an octave wide, and histogram levels a third of an octave.
BANDS, NEAREST_BAND = 14, 0.25
LEVELS, SMALLEST_LEVEL = 42, 4e-5
# A band with this many windows is believed as much as the power law through all of them.
BAND_TRUST = 60.0
# The lookup table has eight steps a metre.
TABLE_SIZE, TABLE_STEPS = 256, 8.0
# Samples averaged to see the noise that neighbouring beams share, and the most that it may add.
BLOCK = 3
MAX_CORRELATION = 2.5
# A bearing anywhere in its bin is off by this share of a bin.
MOST_JITTER = 0.29


def clamped(position: float, size: int) -> int:
    if not position > 0:
        return 0
    if position >= size:
        return size - 1
    return int(position)


class NoiseModel:
    """Noise against range, from the cubic wiggle in windows of four samples.

    Lines and gentle arcs have next to none of it. Windows of four block means show how much
    noise is shared between beams, which beam-to-beam differences miss.
    """

    fixed: float
    increment: float
    windows: float
    repeated: float
    silent: float
    correlation: float
    weight: float
    scans: int

    def __init__(self) -> None:
        self.histograms = np.zeros((BANDS + 1, LEVELS))
        self.sizes = SMALLEST_LEVEL * 2 ** ((np.arange(LEVELS) + 0.5) / 3)
        self.band_noise, self.band_weight = np.zeros(BANDS), np.zeros(BANDS)
        self.table = np.full(TABLE_SIZE, USUAL_NOISE)
        self.forget()

    def forget(self) -> None:
        self.scans, self.windows, self.correlation = 0, 0.0, 1.0

    def white_at(self, distance: float) -> float:
        return float(self.table[clamped(distance * TABLE_STEPS, TABLE_SIZE)])

    def at(self, distance: float) -> float:
        """The standard deviation of a range, as it counts in a fit over many beams."""
        return self.fixed if self.fixed > 0 else self.correlation * self.white_at(distance)

    def jitter(self) -> float:
        """The error of a bearing (rad), which is large if the driver resamples into bins."""
        return self.increment * min(self.repeated, MOST_JITTER)

    def learn(self, samples: "Samples") -> bool:
        """Update the model if that is due, and say whether it was."""
        if not 0.7 * self.increment < samples.increment < 1.4 * self.increment:
            self.forget()
        self.increment = samples.increment
        self.silent = 1 - samples.returns * 1.0 / samples.beams
        self.scans += 1
        if self.scans % INTERVAL and (self.windows >= MEMORY or self.scans > 2 * INTERVAL):
            return False

        kept = min(1.0, MEMORY / self.windows) if self.windows > 0 else 0.0
        for row in range(BANDS + 1):
            for level in range(LEVELS):
                self.histograms[row, level] *= kept
        self.windows *= kept
        remembered = self.windows
        self.collect(samples, 1)
        if self.windows == remembered:
            return False
        repeated = 1 - samples.count * 1.0 / samples.returns
        self.repeated += (repeated - self.repeated) * (1 - remembered / self.windows)
        self.fit_bands()
        self.tabulate()

        self.collect(samples, BLOCK)
        ratio = self.spread(BANDS) / USUAL_NOISE
        # Only an excess beyond the estimate's own error counts.
        self.correlation = min(max(ratio * (1 - 1.5 / sqrt(self.weight + 1)), 1.0), MAX_CORRELATION)
        return True

    def collect(self, samples: "Samples", block: int) -> None:
        """Count the wiggle of each smooth window of four blocks of samples."""
        stride = 2 * block - 1
        for window in range(max(samples.count - 4 * block + stride, 0) // stride):
            first = window * stride
            span = samples.bearings[first + 4 * block - 1] - samples.bearings[first]
            if span > 8 * block * samples.increment:
                continue
            # A wall is straight in inverse range, however oblique.
            u0 = u1 = u2 = u3 = t0 = t1 = t2 = t3 = 0.0
            for i in range(first, first + block):
                u0, t0 = u0 + 1 / samples.ranges[i], t0 + samples.bearings[i]
                j = i + block
                u1, t1 = u1 + 1 / samples.ranges[j], t1 + samples.bearings[j]
                j += block
                u2, t2 = u2 + 1 / samples.ranges[j], t2 + samples.bearings[j]
                j += block
                u3, t3 = u3 + 1 / samples.ranges[j], t3 + samples.bearings[j]
            distance = 4 * block / (u0 + u1 + u2 + u3)
            metres = distance * distance / block

            # Tilt and bend are independent of the wiggle, so choosing by them biases nothing.
            width = distance * span
            if fabs(0.9 * (u3 - u0) + 0.3 * (u2 - u1)) * metres > width + 0.03:
                continue
            bend = fabs(u0 - u1 - u2 + u3) * metres
            if bend > (0.25 * width + 0.05 if block == 1 else 2.5 * self.white_at(distance)):
                continue

            # The third divided difference, scaled to the noise of one sample.
            w0 = -(t2 - t1) * (t3 - t1) * (t3 - t2)
            w1 = (t2 - t0) * (t3 - t0) * (t3 - t2)
            w2 = -(t1 - t0) * (t3 - t0) * (t3 - t1)
            w3 = (t1 - t0) * (t2 - t0) * (t2 - t1)
            wiggle = fabs(w0 * u0 + w1 * u1 + w2 * u2 + w3 * u3) * metres
            wiggle *= sqrt(block / (w0 * w0 + w1 * w1 + w2 * w2 + w3 * w3))
            if block == 1:
                row = clamped(2 * log2(distance / NEAREST_BAND), BANDS)
                self.windows += 1
            else:
                row = BANDS
                wiggle *= USUAL_NOISE / self.white_at(distance)
            level = clamped(3 * log2(max(wiggle / SMALLEST_LEVEL, 1.0)), LEVELS)
            self.histograms[row, level] += 1

    def spread(self, row: int) -> float:
        """One histogram's standard deviation, blind to its outliers. Sets `weight`, its size."""
        self.weight = 0.0
        for level in range(LEVELS):
            self.weight += self.histograms[row, level]
        if self.weight == 0:
            return USUAL_NOISE
        count = total = 0.0
        cutoff = self.sizes[LEVELS - 1]
        for level in range(LEVELS):
            if self.sizes[level] > cutoff:
                break
            count += self.histograms[row, level]
            total += self.histograms[row, level] * self.sizes[level]
            if 2 * count >= self.weight:
                cutoff = min(cutoff, 4.5 * self.sizes[level])
        # The mean size of a normal variable within three sigma is 0.79 sigma.
        return max(total / count / 0.79, NOISE_FLOOR)

    def fit_bands(self) -> None:
        """Set each band's log noise: its own estimate, drawn toward a power law of range."""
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
        for band in range(BANDS):
            law = mean_noise + growth * (band - mean_band)
            trust = self.band_weight[band] / (self.band_weight[band] + BAND_TRUST)
            # Few sensors are much better close up than where they were measured.
            law = max(law, mean_noise - log(2.0)) if trust == 0 else law
            self.band_noise[band] = max(
                exp(law + trust * (self.band_noise[band] - law)), NOISE_FLOOR
            )

    def tabulate(self) -> None:
        band, near = 0, NEAREST_BAND * sqrt(sqrt(2.0))
        for step in range(TABLE_SIZE):
            distance = (step + 0.5) / TABLE_STEPS
            while band < BANDS - 2 and distance > near * sqrt(2.0):
                band, near = band + 1, near * sqrt(2.0)
            share = min(max((distance - near) / (near * (sqrt(2.0) - 1)), 0.0), 1.0)
            low, high = self.band_noise[band], self.band_noise[band + 1]
            self.table[step] = low + share * (high - low)
