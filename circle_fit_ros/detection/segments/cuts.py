"""Cuts a scan into spans of samples that could each be one convex object."""

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from math import fabs, sqrt

    from circle_fit_ros.detection.segments.brightness import Brightness
    from circle_fit_ros.detection.segments.chord import CREASE_SIGMAS, DEEPEST_FOLD, Chord
    from circle_fit_ros.detection.segments.protrusion import Protrusion
    from circle_fit_ros.detection.segments.samples import Samples
    from circle_fit_ros.detection.sensor.model import SensorModel
else:
    from cython.cimports.circle_fit_ros.detection.segments.chord import CREASE_SIGMAS, DEEPEST_FOLD
    from cython.cimports.libc.math import fabs, sqrt

# Glare puts a notch in the face of a tube up to this wide (m). Two legs that touch are wider.
WIDEST_NOTCHED = 0.12
# Rooms need about ten levels of creases. The limit keeps the time on zigzags linear.
MAX_DEPTH = 24


class Cuts:
    """Cuts at jumps in range, beside reflectors, and at creases, where two things touch.

    Span i runs from `starts[i]` to `stops[i]`, and `faded[i]` says that intensity drew its edges.
    """

    count: int
    start: int

    def __init__(self) -> None:
        self.chord, self.protrusion = Chord(), Protrusion()
        self.starts = self.stops = self.faded = np.empty(0, np.intp)

    def cut(
        self,
        samples: "Samples",
        brightness: "Brightness",
        sensor: "SensorModel",
        largest: float,
        sought: float,
    ) -> None:
        """Find the spans, for circles up to the `largest` radius, and of one `sought` if not 0.

        Lone spikes are dropped from the samples.
        """
        self.samples, self.sensor, self.sought = samples, sensor, sought
        if samples.count > len(self.starts):
            self.starts, self.stops, self.faded = np.empty((3, len(samples.ranges)), np.intp)
        # The step is greatest at a circle's edge: the root of twice radius times width.
        self.steepest = 2 * min(largest, 1.0)
        self.drop_spikes(brightness)
        self.count = self.joinable = first = 0
        for last in range(samples.count):
            if last + 1 == samples.count or self.jumps(last, last + 1):
                while brightness.known and brightness.find_reflector(first, last):
                    self.cut_run(first, brightness.start - 1)
                    self.record(brightness.start, brightness.stop, True)
                    first, self.joinable = brightness.stop, self.count
                self.cut_run(first, last)
                first = last + 1

    def drop_spikes(self, brightness: "Brightness") -> None:
        """Remove lone dim spikes from surfaces: dust, crosstalk, or a wire in front."""
        samples = self.samples
        kept = 1
        for i in range(1, samples.count):
            if i + 1 < samples.count:
                before, after = samples.ranges[kept - 1], samples.ranges[i + 1]
                spike = fabs(samples.ranges[i] - (before + after) / 2) - 1.5 * fabs(before - after)
                if spike > DEEPEST_FOLD:
                    spike -= 1.5 * before * (samples.bearings[i + 1] - samples.bearings[kept - 1])
                    if (
                        spike > max(DEEPEST_FOLD, CREASE_SIGMAS * self.sensor.noise.at(before))
                        and not self.jumps(kept - 1, i + 1)
                        and not brightness.at(i) > brightness.level
                    ):
                        continue
            if kept < i:
                samples.move(i, kept)
            kept += 1
        samples.count = min(kept, samples.count)

    def jumps(self, first: int, second: int) -> bool:
        """Whether two neighbouring samples are too far apart to be on one circle."""
        distance = self.samples.ranges[first]
        angle = self.samples.bearings[second] - self.samples.bearings[first]
        width = angle * distance
        # Fine scans lose several beams in a row, so a hole as narrow as a fold is bridged.
        if angle > self.samples.bridged and width > DEEPEST_FOLD:
            return True
        reach = self.steepest * width
        step = fabs(self.samples.ranges[second] - distance)
        if step * step <= reach:
            return False
        noise = self.sensor.noise.at(distance)
        return step > max(sqrt(reach), 3 * noise) + CREASE_SIGMAS * noise

    def cut_run(self, first: int, last: int) -> None:
        post = self.protrusion
        while self.sought > 0 and post.find(
            self.samples, self.sensor.noise, first, last, self.sought
        ):
            self.cut_surface(first, post.start - 1)
            self.record(post.start, post.stop, False)
            first, self.joinable = post.stop, self.count
        self.cut_surface(first, last)

    def cut_surface(self, first: int, last: int) -> None:
        self.start = first
        self.cut_at_creases(first, last, 0)
        self.end_piece(last + 1)

    def cut_at_creases(self, first: int, last: int, depth: int) -> None:
        """Cut at each dent, which no convex object has, looking also beside each bulge."""
        if last - first < 2 or depth > MAX_DEPTH:
            return
        # A chord tells front from back only over less than half a turn.
        if self.samples.bearings[last] - self.samples.bearings[first] > 2.9:
            vertex, crease = self.farthest(first, last), True
        else:
            self.chord.measure(self.samples, self.sensor, first, last)
            crease = self.chord.dented
            if not (crease or self.chord.bulges):
                return
            vertex = self.chord.deepest if crease else self.chord.foremost
        self.cut_at_creases(first, vertex, depth + 1)
        if crease:
            # The sample in the crease could be either object's, so neither gets it.
            self.end_piece(vertex)
            self.start = vertex + 1
        self.cut_at_creases(vertex, last, depth + 1)

    def farthest(self, first: int, last: int) -> int:
        """The farthest sample that is well between two others."""
        samples, margin, farthest = self.samples, (last - first) // 8, (first + last) // 2
        for i in range(first + 1 + margin, last - margin):
            if samples.ranges[i] > samples.ranges[farthest]:
                farthest = i
        return farthest

    def end_piece(self, stop: int) -> None:
        """Record the piece up to a crease, or join it to the last if they are a notched face."""
        if self.start >= stop:
            return
        samples, earliest = self.samples, self.count
        while earliest > max(self.joinable, self.count - 4):
            start = self.starts[earliest - 1]
            angle = samples.bearings[stop - 1] - samples.bearings[start]
            if angle * samples.ranges[stop - 1] > WIDEST_NOTCHED:
                break
            earliest -= 1
        for span in range(earliest, self.count):
            if self.is_notched(self.starts[span], stop):
                self.count, self.stops[span] = span + 1, stop
                return
        self.record(self.start, stop, False)

    def is_notched(self, start: int, stop: int) -> bool:
        """Whether a span is unbroken, its halves come equally near, and its middle is shallow."""
        samples, middle = self.samples, (start + stop) // 2
        front = samples.nearest(start, middle)
        if fabs(front - samples.nearest(middle, stop)) > DEEPEST_FOLD:
            return False
        width = (samples.bearings[stop - 1] - samples.bearings[start]) * front
        for i in range(start + 1, stop):
            if samples.bearings[i] - samples.bearings[i - 1] > samples.bridged:
                return False
            if i < stop - 1 and samples.ranges[i] > front + width:
                return False
        return True

    def record(self, start: int, stop: int, faded: bool) -> None:
        self.starts[self.count], self.stops[self.count], self.faded[self.count] = start, stop, faded
        self.count += 1
