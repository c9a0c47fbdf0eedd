"""A span of samples and its two ends: all that a model gets to see of one object."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import fabs, sqrt

    from circle_fit_ros.detection.segments.brightness import Brightness
    from circle_fit_ros.detection.segments.ends import BLOCKED, End
    from circle_fit_ros.detection.segments.profile import Profile
    from circle_fit_ros.detection.segments.samples import Samples
    from circle_fit_ros.detection.segments.trails import leans_forward, trails_off
    from circle_fit_ros.detection.sensor.model import SensorModel
    from circle_fit_ros.geometry.gaussian import Gaussian
else:
    from cython.cimports.circle_fit_ros.detection.segments.ends import BLOCKED
    from cython.cimports.circle_fit_ros.detection.segments.trails import leans_forward, trails_off
    from cython.cimports.libc.math import fabs, sqrt

# The error of a bearing, from the beam's footprint and the motor (rad).
POINTING_ERROR = 0.0005
# Averaged over its beams, a circle's face lies this many radii before its centre.
FACE_DEPTH = 0.8


class Segment:
    """Samples `start` to `stop`, at `distance`, with range `noise` and sideways `sway` (m).

    `half_width` is that of the visible part (m), and `intensity` its peak. `select` and `measure`
    write a segment; the models only read it.
    """

    start: int
    stop: int
    count: int
    distance: float
    noise: float
    sway: float
    half_width: float
    intensity: float
    bright: bool

    def __init__(self) -> None:
        self.lower, self.upper, self.profile = End(-1), End(1), Profile()

    def select(
        self, samples: "Samples", sensor: "SensorModel", start: int, stop: int, faded: bool
    ) -> None:
        """Take a span, less its trails, and read its ends."""
        self.samples, self.start, self.stop = samples, start, stop
        self.lower.read(samples, sensor, start, faded)
        self.upper.read(samples, sensor, stop - 1, faded)
        if stop - start > 2 and not self.is_smooth_ended():
            self.peel(sensor)
        if self.start > start:
            self.lower.move_in(samples, sensor, self.start)
        if self.stop < stop:
            self.upper.move_in(samples, sensor, self.stop - 1)
        self.count = self.stop - self.start
        quarter = self.count // 4
        near, far = samples.ranges[self.start + quarter], samples.ranges[self.stop - 1 - quarter]
        self.distance = (near + far) / 2
        self.half_width = self.distance * self.angle() / 2

    def angle(self) -> float:
        first, last = self.samples.bearings[self.start], self.samples.bearings[self.stop - 1]
        return float(max(last - first, 0.0) + self.samples.spacing)

    def is_smooth_ended(self) -> bool:
        """Whether neither end steps by more than a spacing, so that there is nothing to peel."""
        samples, first, last = self.samples, self.start, self.stop - 1
        lower = fabs(samples.ranges[first] - samples.ranges[first + 1])
        upper = fabs(samples.ranges[last] - samples.ranges[last - 1])
        spacing: float = samples.ranges[first] * samples.spacing
        return max(lower, upper) < spacing

    def peel(self, sensor: "SensorModel") -> None:
        """Drop mixed returns from the ends, the deeper first."""
        samples = self.samples
        noise = sensor.noise.at(samples.ranges[(self.start + self.stop) // 2])
        if self.lower.kind == BLOCKED and leans_forward(samples, self.start, -1, noise):
            self.start += 1
        elif self.upper.kind == BLOCKED and leans_forward(samples, self.stop - 1, 1, noise):
            self.stop -= 1
        front = samples.nearest(self.start, self.stop)
        # Unless both ends are seen or fall well back, the object may be much wider than it looks.
        deep = front + front * self.angle() / 3
        whole = self.lower.is_seen() or samples.ranges[self.start] > deep
        whole = whole and (self.upper.is_seen() or samples.ranges[self.stop - 1] > deep)
        while self.stop - self.start > 2:
            sine = min(self.angle() / 2, 0.9)
            radius = front * sine / (1 - sine) * (1 if whole else 3)
            low = trails_off(samples, self.start, -1, radius, front + radius, noise)
            high = trails_off(samples, self.stop - 1, 1, radius, front + radius, noise)
            if low and not (high and samples.ranges[self.stop - 1] > samples.ranges[self.start]):
                self.start += 1
            elif high:
                self.stop -= 1
            else:
                return

    def light(self, brightness: "Brightness") -> None:
        self.intensity = brightness.peak(self.start, self.stop)
        self.bright = self.intensity > brightness.level and brightness.is_reflector(
            self.start, self.stop
        )

    def measure(self, sensor: "SensorModel") -> None:
        """Work out the errors and the profile, for a segment that is worth judging."""
        samples = self.samples
        self.noise = sensor.noise.at(self.distance)
        # A sensor with no range noise is a simulator, whose beams point true. Half the jitter of
        # a resampled bearing is shared with its neighbours, and only turns the arc.
        pointing = min(POINTING_ERROR * self.distance, self.noise)
        self.sway = sqrt(pointing**2 + (sensor.rays.jitter * self.distance) ** 2 / 3)
        sway_share = min(self.sway / (self.distance * samples.spacing), 1 / 3.0)
        self.profile.reserve(self.count)
        self.profile.weigh(samples, self.start, self.stop, self.noise, sway_share)
        self.profile.measure(samples, self.start, self.stop, self.distance)

    def open_ends(self) -> int:
        return (1 if self.lower.is_open() else 0) + (1 if self.upper.is_open() else 0)

    def is_flatter_than(self, radius: float, sensor: "SensorModel") -> bool:
        """Whether a wide segment's middle lies plainly nearer to its chord than an arc's would."""
        samples, first, last = self.samples, self.start + 1, self.stop - 2
        if self.count < 7 or self.half_width < 0.15:
            return False
        x, y, middle = samples.points[first, 0], samples.points[first, 1], (first + last) // 2
        chord_x, chord_y = samples.points[last, 0] - x, samples.points[last, 1] - y
        x, y = samples.points[middle, 0] - x, samples.points[middle, 1] - y
        length = sqrt(chord_x * chord_x + chord_y * chord_y)
        along, bulge = (x * chord_x + y * chord_y) / length, (y * chord_x - x * chord_y) / length
        doubt = 3 * sensor.noise.at(self.distance)
        arc: float = along * (length - along) / (2 * radius)
        return -doubt < float(bulge) < arc - doubt / 2

    def is_embedded(self) -> bool:
        """Whether a surface goes on, without a step, at both ends."""
        crack = 3 * (self.noise + self.distance * self.samples.spacing)
        return max(fabs(self.lower.step), fabs(self.upper.step)) < crack

    def outline(self, circle: "Gaussian", more_lower: float, more_upper: float) -> None:
        """Set the circle that fills the segment's width, and an angle more at each end."""
        lower, upper, profile = self.lower, self.upper, self.profile
        low, high = lower.reach + more_lower, upper.reach + more_upper
        x = lower.cos + upper.cos + low * lower.outward_x + high * upper.outward_x
        y = lower.sin + upper.sin + low * lower.outward_y + high * upper.outward_y
        length = sqrt(x * x + y * y)
        sine = (lower.cos * upper.sin - lower.sin * upper.cos) / length + (low + high) / 2
        sine = min(max(sine, self.samples.spacing / 8), 0.95)
        face = self.distance / (1 - profile.level / self.distance)
        centre = face / (1 - FACE_DEPTH * sine)
        circle.x, circle.y, circle.radius = centre * x / length, centre * y / length, centre * sine
