"""Cuts a scan into runs of samples that could each be one convex object."""

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from math import fabs, sqrt

    from circle_fit_ros.detection import reasons
    from circle_fit_ros.detection.brightness import Brightness
    from circle_fit_ros.detection.noise import NoiseModel
    from circle_fit_ros.detection.samples import BRIDGED_BEAMS, Samples
else:
    from cython.cimports.circle_fit_ros.detection import reasons
    from cython.cimports.circle_fit_ros.detection.samples import BRIDGED_BEAMS
    from cython.cimports.libc.math import fabs, sqrt

# Noise makes a step, or a dent behind a chord, this deep about once in a thousand arcs.
JUMP_SIGMAS = 5.0
CREASE_SIGMAS = 4.5
LONE_CREASE_SIGMAS = 6.5
# A bulge this high may hide a crease beside it.
BULGE_SIGMAS = 3.5
# Bark, cloth and meshes have dents that do not part two objects (m).
SURFACE_RELIEF = 0.01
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
        self.brightness = Brightness(samples)
        self.starts = self.stops = self.outcomes = np.empty(0, np.intp)

    def split(self) -> None:
        samples = self.samples
        if samples.count > len(self.starts):
            self.starts, self.stops, self.outcomes = np.empty((3, len(samples.ranges)), np.intp)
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
        # The step is greatest at a circle's edge: the root of twice radius times width.
        reach = 2 * min(self.max_radius, 1.0) * width
        step = fabs(samples.ranges[second] - distance)
        if step * step <= reach:
            return False
        return step > sqrt(reach) + JUMP_SIGMAS * self.noise.at(distance)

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
        """Cut where a sample lies behind the chord, which no sample of a convex object does."""
        if last - first < 2 or depth > MAX_DEPTH:
            return
        samples = self.samples
        deepest = foremost = first
        if samples.bearings[last] - samples.bearings[first] > WIDEST_SPAN:
            deepest = (first + last) // 2
            for i in range(first + 1 + (last - first) // 8, last - (last - first) // 8):
                if samples.ranges[i] > samples.ranges[deepest]:
                    deepest = i
            crease = True
        else:
            normal_x = samples.points[last, 1] - samples.points[first, 1]
            normal_y = samples.points[first, 0] - samples.points[last, 0]
            chord = normal_x * samples.points[first, 0] + normal_y * samples.points[first, 1]
            behind = ahead = chord
            for i in range(first + 1, last):
                level = normal_x * samples.points[i, 0] + normal_y * samples.points[i, 1]
                if level > behind:
                    behind, deepest = level, i
                if level < ahead:
                    ahead, foremost = level, i
            # Noise moves a sample along its beam, so a slanting chord sees less of it.
            length = sqrt(normal_x * normal_x + normal_y * normal_y)
            distance = samples.ranges[deepest]
            relief = length * (SURFACE_RELIEF + 2 * self.noise.jitter() * distance)
            wobble = self.noise.at(distance) * chord / distance
            crease = behind - chord > max(CREASE_SIGMAS * wobble, relief)
            if crease and behind - chord < LONE_CREASE_SIGMAS * wobble:
                before = (
                    normal_x * samples.points[deepest - 1, 0]
                    + normal_y * samples.points[deepest - 1, 1]
                )
                after = (
                    normal_x * samples.points[deepest + 1, 0]
                    + normal_y * samples.points[deepest + 1, 1]
                )
                crease = max(before, after) - chord > (CREASE_SIGMAS - 1) * wobble
            if not crease:
                distance = samples.ranges[foremost]
                wobble = self.noise.at(distance) * chord / distance
                if chord - ahead <= max(BULGE_SIGMAS * wobble, relief):
                    return

        vertex = deepest if crease else foremost
        self.split_at_creases(first, vertex, depth + 1)
        if crease:
            # The sample in the crease could be either object's, so neither gets it.
            self.emit(vertex)
            self.start = vertex + 1
        self.split_at_creases(vertex, last, depth + 1)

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
