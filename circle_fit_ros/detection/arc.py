"""The segment under examination: its samples, its noise and its two ends."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import exp, fabs, sqrt

    from circle_fit_ros.detection.footprint import Footprint
    from circle_fit_ros.detection.noise import NoiseModel
    from circle_fit_ros.detection.samples import BRIDGED_BEAMS, Samples
    from circle_fit_ros.detection.segmentation import Segmenter
    from circle_fit_ros.detection.silhouette import (
        BEHIND,
        BLOCKED,
        DIM,
        MASK_EDGES,
        MIXED,
        SILENT,
        End,
    )
    from circle_fit_ros.geometry.gaussian import Gaussian
else:
    from cython.cimports.circle_fit_ros.detection.samples import BRIDGED_BEAMS
    from cython.cimports.circle_fit_ros.detection.silhouette import (
        BEHIND,
        BLOCKED,
        DIM,
        MASK_EDGES,
        MIXED,
        SILENT,
    )
    from cython.cimports.libc.math import exp, fabs, sqrt

MIN_SAMPLES = 3
# The error of a bearing, from the beam's footprint and the motor (rad).
POINTING_ERROR = 0.0005
# The rest of a resampled bearing's error is shared with its neighbours, and only turns the arc.
JITTER_SHARE = 0.55
# How far a beam that passes an object usually flies on, indoors (m).
FREE_PATH = 1.5
ENDLESS = 1e9


class Arc:
    """Samples `start` to `stop`, with range `noise`, sideways `sway` and beam `spacing` (m)."""

    start: int
    stop: int
    distance: float
    noise: float
    sway: float
    spacing: float
    dim_below: float

    def __init__(self, segmenter: "Segmenter") -> None:
        self.segmenter = segmenter
        self.samples: Samples = self.segmenter.samples
        self.sensor: NoiseModel = self.segmenter.noise
        self.footprint = Footprint()
        self.lower, self.upper = End(-1), End(1)

    def select(self, start: int, stop: int) -> None:
        samples, brightness = self.samples, self.segmenter.brightness
        self.start, self.stop = start, stop
        quarter = (stop - start) // 4
        self.distance = (samples.ranges[start + quarter] + samples.ranges[stop - 1 - quarter]) / 2
        self.noise = self.sensor.at(self.distance)
        self.spacing = self.distance * samples.increment
        # A sensor with no range noise is a simulator, whose beams point true.
        pointing = min(POINTING_ERROR * self.distance, self.noise)
        self.sway = sqrt(pointing**2 + (JITTER_SHARE * self.sensor.jitter() * self.distance) ** 2)
        self.dim_below = brightness.threshold(start, stop) if brightness.minimum else 0
        self.read_end(self.lower, start)
        self.read_end(self.upper, stop - 1)
        self.trim_trail(self.lower)
        self.trim_trail(self.upper)

    def open_ends(self) -> int:
        return (0 if self.lower.kind == BLOCKED else 1) + (0 if self.upper.kind == BLOCKED else 1)

    def chord(self) -> float:
        return self.samples.apart(self.start, self.stop - 1)

    def outline(self, circle: "Gaussian", less_lower: float, less_upper: float) -> bool:
        """Set the circle that would fill the arc's width, less an angle at each end."""
        lower, upper = self.lower, self.upper
        low, high = lower.reach - less_lower, upper.reach - less_upper
        x = lower.cos + upper.cos + low * lower.outward_x + high * upper.outward_x
        y = lower.sin + upper.sin + low * lower.outward_y + high * upper.outward_y
        length = sqrt(x * x + y * y)
        sine = (lower.cos * upper.sin - lower.sin * upper.cos) / length + (low + high) / 2
        # `distance` is taken halfway out, where the face is 0.87 radii before the centre.
        centre = self.distance / (1 - 0.87 * min(sine, 0.9))
        circle.x, circle.y, circle.radius = centre * x / length, centre * y / length, centre * sine
        return sine > 0

    def read_end(self, end: "End", index: int) -> None:
        """Record what happened to the beam beside sample `index`."""
        samples, footprint = self.samples, self.footprint
        end.index, end.cos, end.sin = index, samples.cos[index], samples.sin[index]
        end.outward_x, end.outward_y = -end.side * end.sin, end.side * end.cos
        end.neighbour = samples.beside(index, end.side)
        end.gap = samples.gap(index, end.neighbour, end.side)
        end.openness, end.hidden, end.beyond = 1.0, 0.0, ENDLESS
        end.bounds = end.seen = end.sharp = False
        here = samples.ranges[index]
        if end.gap > BRIDGED_BEAMS * samples.increment:
            # Open space out to the sensor's limit, unless this is a masked sector.
            end.kind, end.beyond = SILENT, samples.scan.limit
            end.gap = samples.increment / (1 - self.sensor.repeated)
            end.openness = max(self.sensor.silent**2, exp((here - end.beyond) / FREE_PATH))
            end.hidden = MASK_EDGES * end.gap
        elif end.neighbour < 0:
            end.kind = BLOCKED
        elif (
            self.dim_below > 0 and not self.segmenter.brightness.at(end.neighbour) >= self.dim_below
        ):
            in_front = samples.ranges[end.neighbour] < here - 6 * self.noise
            end.kind, end.hidden = BLOCKED if in_front else DIM, MASK_EDGES * end.gap
        else:
            end.beyond = samples.ranges[end.neighbour]
            end.kind = BEHIND if end.beyond > here + 2 * self.noise else BLOCKED
        end.reach, end.softness = end.gap / 2 + footprint.open.offset, footprint.open.softness
        end.filled = 0
        if end.kind == BEHIND:
            self.read_mixing(end)

    def read_mixing(self, end: "End") -> None:
        """If the neighbour stops short of what the next two beams hit, the edge runs through it."""
        samples, law = self.samples, self.footprint.mixed
        second = samples.beside(end.neighbour, end.side)
        third = samples.beside(second, end.side) if second >= 0 else -1
        if third < 0:
            return
        if samples.gap(end.neighbour, third, end.side) > BRIDGED_BEAMS * samples.increment:
            return
        behind = samples.ranges[second]
        short = behind - end.beyond - 1.5 * fabs(samples.ranges[third] - behind)
        if short > 4 * self.sensor.at(behind) + self.spacing:
            end.kind, end.softness = MIXED, law.softness
            end.filled = (behind - end.beyond) / (behind - samples.ranges[end.index]) - 0.5
            end.reach = end.gap + law.offset + law.stretch * end.filled
            end.gap = end.gap / 2

    def trim(self, end: "End") -> bool:
        """Drop the sample at one end, if enough are left."""
        if self.stop - self.start <= MIN_SAMPLES:
            return False
        if end.side < 0:
            self.start += 1
        else:
            self.stop -= 1
        self.read_end(end, end.index - end.side)
        return True

    def trim_trail(self, end: "End") -> None:
        """Drop mixed returns that trail back more steeply than a circle this wide can."""
        samples = self.samples
        span = self.distance * (samples.bearings[self.stop - 1] - samples.bearings[self.start])
        while self.stop - self.start > MIN_SAMPLES:
            inner = end.index - end.side
            width = self.distance * samples.gap(inner, end.index, end.side)
            step = samples.ranges[end.index] - samples.ranges[inner] - 4 * self.noise
            if step < 0 or step * step < 2 * span * width:
                return
            self.trim(end)
