"""Cuts a scan into runs of samples that could each be one convex object."""

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from math import fabs, sqrt

    from circle_fit_ros.detection import reasons
    from circle_fit_ros.detection.brightness import Brightness
    from circle_fit_ros.detection.chord import SURFACE_RELIEF, Chord
    from circle_fit_ros.detection.noise import NoiseModel
    from circle_fit_ros.detection.samples import BRIDGED_BEAMS, Samples
else:
    from cython.cimports.circle_fit_ros.detection import reasons
    from cython.cimports.circle_fit_ros.detection.chord import SURFACE_RELIEF
    from cython.cimports.circle_fit_ros.detection.samples import BRIDGED_BEAMS
    from cython.cimports.libc.math import fabs, sqrt

# Noise makes a step this deep about once in a thousand arcs.
JUMP_SIGMAS = 5.0
# A dense scan has so many steps that it needs this many more.
DENSE_SIGMAS = 2.5
# Fine scans lose several beams in a row; a hole this narrow is bridged (m).
BRIDGED_WIDTH = 0.02
# A chord tells front from back only over less than half a turn (rad).
WIDEST_SPAN = 2.9
# Rooms need about ten levels. The limit keeps the time on zigzags linear.
MAX_DEPTH = 24


class Segmenter:
    """Cuts at jumps in range, then at creases, where two things touch or a room has a corner."""

    max_radius: float
    count: int
    start: int

    def __init__(self, samples: "Samples", noise: "NoiseModel") -> None:
        self.samples, self.noise = samples, noise
        self.brightness, self.chord = Brightness(samples), Chord(samples, noise)
        self.starts = self.stops = self.outcomes = np.empty(0, np.intp)

    def split(self) -> None:
        samples = self.samples
        if samples.count > len(self.starts):
            self.starts, self.stops, self.outcomes = np.empty((3, len(samples.ranges)), np.intp)
        # The step is greatest at a circle's edge: the root of twice radius times width.
        self.steepest = 2 * min(self.max_radius, 1.0)
        self.drop_outliers()
        self.count = first = 0
        for last in range(samples.count):
            if last + 1 < samples.count and not self.jumps(last, last + 1):
                continue
            if last > first or not self.is_mixed(last):
                self.start = first
                self.split_at_creases(first, last, 0)
                self.emit(last + 1)
            first = last + 1

    def drop_outliers(self) -> None:
        """Remove lone spikes from surfaces: dust, crosstalk, or a wire in front."""
        samples = self.samples
        kept = 1
        for i in range(1, samples.count):
            if i + 1 < samples.count:
                before, after = samples.ranges[kept - 1], samples.ranges[i + 1]
                here = samples.ranges[i]
                spike = fabs(2 * here - before - after) / 2 - 1.5 * fabs(before - after)
                spike -= 1.5 * before * (samples.bearings[i + 1] - samples.bearings[kept - 1])
                if (
                    spike > SURFACE_RELIEF
                    and spike > JUMP_SIGMAS * self.noise.at(before)
                    and not self.jumps(kept - 1, i + 1)
                ):
                    continue
            if kept < i:
                samples.move(i, kept)
            kept += 1
        samples.count = min(kept, samples.count)

    def jumps(self, first: int, second: int) -> bool:
        """Whether two neighbouring samples are too far apart to be on one circle."""
        samples = self.samples
        distance = samples.ranges[first]
        angle = samples.bearings[second] - samples.bearings[first]
        width = angle * distance
        if angle > BRIDGED_BEAMS * samples.increment and width > BRIDGED_WIDTH:
            return True
        reach = self.steepest * width
        step = fabs(samples.ranges[second] - distance)
        if step * step <= reach:
            return False
        noise = self.noise.at(distance)
        return step > max(sqrt(reach), DENSE_SIGMAS * noise) + JUMP_SIGMAS * noise

    def is_mixed(self, index: int) -> bool:
        """Whether a sample hangs between a nearer and a farther surface, as at an edge."""
        samples = self.samples
        before, after = samples.beside(index, -1), samples.beside(index, 1)
        if before < 0 or after < 0:
            return False
        span = samples.gap(index, before, -1) + samples.gap(index, after, 1)
        here = samples.ranges[index]
        between = (here - samples.ranges[before]) * (samples.ranges[after] - here) > 0
        return between and span < BRIDGED_BEAMS * samples.increment

    def split_at_creases(self, first: int, last: int, depth: int) -> None:
        """Cut at each dent, looking also on either side of each bulge."""
        if last - first < 2 or depth > MAX_DEPTH:
            return
        if self.samples.bearings[last] - self.samples.bearings[first] > WIDEST_SPAN:
            vertex, crease = self.farthest(first, last), True
        else:
            self.chord.measure(first, last)
            crease = self.chord.is_dented()
            if not (crease or self.chord.bulges()):
                return
            vertex = self.chord.deepest if crease else self.chord.foremost
        self.split_at_creases(first, vertex, depth + 1)
        if crease:
            # The sample in the crease could be either object's, so neither gets it.
            self.emit(vertex)
            self.start = vertex + 1
        self.split_at_creases(vertex, last, depth + 1)

    def farthest(self, first: int, last: int) -> int:
        """The farthest sample that is well between two others."""
        samples, margin, farthest = self.samples, (last - first) // 8, (first + last) // 2
        for i in range(first + 1 + margin, last - margin):
            if samples.ranges[i] > samples.ranges[farthest]:
                farthest = i
        return farthest

    def emit(self, stop: int) -> None:
        """End the present segment. With `min_intensity`, its bright parts become segments."""
        brightness, start = self.brightness, self.start
        if start >= stop:
            return
        if brightness.minimum == 0:
            self.record(start, stop, reasons.ACCEPTED)
            return
        threshold = brightness.threshold(start, stop)
        if brightness.peak(start, stop) < brightness.minimum:
            threshold = brightness.minimum
        while start < stop:
            end = brightness.run_end(start, stop, threshold)
            bright = brightness.peak(start, end) >= brightness.minimum
            self.record(start, end, reasons.ACCEPTED if bright else reasons.TOO_DIM)
            start = end

    def record(self, start: int, stop: int, outcome: int) -> None:
        self.starts[self.count], self.stops[self.count] = start, stop
        self.outcomes[self.count] = outcome
        self.count += 1
