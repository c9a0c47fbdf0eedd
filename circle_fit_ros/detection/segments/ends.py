"""What the beam beside a segment says about the object's edge."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import fabs, sqrt

    from circle_fit_ros.detection.segments.samples import Samples
    from circle_fit_ros.detection.segments.trails import mixed_reach
    from circle_fit_ros.detection.sensor.model import SensorModel
else:
    from cython.cimports.circle_fit_ros.detection.segments.trails import mixed_reach
    from cython.cimports.libc.math import fabs, sqrt

# The neighbouring beam hit something nearer (or the view ends), passed behind, straddled the
# edge, gave no return, came back too dim to be the same object, or hit something that adjoins.
BLOCKED, BEHIND, MIXED, SILENT, DIM, TOUCHING = 0, 1, 2, 3, 4, 5
END_NAMES = ("blocked", "passed behind", "mixed return", "no return", "dim", "touching")

# The chance of no return beside an object, beyond the scan's own share of silent beams.
LOST_AT_EDGE = 0.069
# The chance that a surface at the limit of range falls silent between two beams.
RANGE_CUT = 0.15
# How many masked sectors begin in a radian.
# A silence under this width (rad) is half as often one.
MASK_EDGES, MASK_WIDTH = 0.76, 0.12


class End:
    """One end of a segment, on `side` -1 (clockwise) or 1, whose last beam points at (cos, sin).

    If the object stops here, its edge is `reach` past that beam, give or take a uniform `gap`
    and a normal `softness` (all rad). `openness` is the chance of such an end if it stops, and
    `hidden` the chance if it goes on unseen. `beyond` is the range that the neighbour reached,
    and `step` how far that is behind the last sample.
    """

    kind: int
    index: int
    neighbour: int
    cos: float
    sin: float
    outward_x: float
    outward_y: float
    gap: float
    reach: float
    softness: float
    openness: float
    hidden: float
    beyond: float
    step: float

    def __init__(self, side: int) -> None:
        self.side = side

    def read(self, samples: "Samples", sensor: "SensorModel", index: int, faded: bool) -> None:
        """Record what happened to the beam beside sample `index`."""
        side, here, footprint = self.side, samples.ranges[index], sensor.footprint
        self.index, self.neighbour = index, samples.beside(index, side)
        self.cos, self.sin = samples.directions[index, 0], samples.directions[index, 1]
        self.outward_x, self.outward_y = -side * self.sin, side * self.cos
        noise = sensor.noise.at(here)
        self.kind = self.classify(samples, noise, faded)
        self.openness, self.hidden, self.beyond = 1.0, 0.0, here
        if self.kind == SILENT or self.kind == DIM:
            self.hidden = MASK_EDGES * samples.spacing * (1.0 if self.gap > MASK_WIDTH else 0.5)
            self.gap, self.beyond = samples.spacing, 1e9
            if here + 3 * noise + 2 * here * self.gap > samples.scan.limit:
                self.hidden = RANGE_CUT
            if self.kind == SILENT:
                self.openness = min(LOST_AT_EDGE + sensor.rays.silent_share, 1.0)
        elif self.kind == BLOCKED:
            self.gap, self.openness, self.hidden = samples.spacing, 0.0, 1.0
            self.beyond = samples.ranges[self.neighbour] if self.neighbour >= 0 else 0.0
        else:
            self.beyond = samples.ranges[self.neighbour]
        self.step = self.beyond - here
        self.reach = self.gap / 2 - footprint.swelling
        self.softness = sqrt(footprint.softness**2 + sensor.rays.jitter**2)
        if self.kind == BEHIND:
            reach = mixed_reach(samples, index, side, sensor.noise.at(self.beyond), footprint.width)
            if reach > 0:
                self.kind, self.reach, self.gap = MIXED, reach, self.gap / 2

    def move_in(self, samples: "Samples", sensor: "SensorModel", index: int) -> None:
        """Read the end again, inside a trail. What lies past the trail is still in view."""
        beyond = self.beyond
        self.read(samples, sensor, index, False)
        self.beyond = max(self.beyond, beyond)
        self.step = self.beyond - samples.ranges[index]

    def classify(self, samples: "Samples", noise: float, faded: bool) -> int:
        self.gap = max(samples.gap(self.index, self.neighbour, self.side), samples.spacing / 4)
        if self.gap > samples.bridged:
            return SILENT
        if self.neighbour < 0:
            return BLOCKED
        here = samples.ranges[self.index]
        step = samples.ranges[self.neighbour] - here
        if faded and step < 0.1 + 2 * noise:
            return DIM
        crack = 3 * (noise + here * self.gap)
        if fabs(step) < crack:
            # A crease's own sample belongs to neither side, so the next one tells what is there.
            second = samples.beside(self.neighbour, self.side)
            if (
                second >= 0
                and samples.ranges[second] < here - 2 * crack
                and samples.gap(self.neighbour, second, self.side) < samples.bridged
            ):
                return BLOCKED
        if step > 2 * noise:
            return BEHIND
        return TOUCHING if step > -crack else BLOCKED

    def is_open(self) -> bool:
        """Whether the object could have gone on in plain view."""
        return self.kind != BLOCKED and self.kind != TOUCHING

    def is_seen(self) -> bool:
        """Whether the object surely stops here."""
        return self.kind == BEHIND or self.kind == MIXED or self.kind == DIM

    def shows_edge(self, radius: float) -> bool:
        """Whether the next beam went well past the rim of a circle of this radius."""
        return self.is_open() and self.step > radius / 2

    def could_mix(self) -> bool:
        """Whether a beam across this edge would show as a mixed return: its echoes must overlap."""
        return self.kind == MIXED or (self.kind == BEHIND and 0.2 < self.step < 1.5)

    def edge_variance(self) -> float:
        return self.gap * self.gap / 12 + self.softness * self.softness
