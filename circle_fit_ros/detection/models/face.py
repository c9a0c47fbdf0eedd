"""A straight face, and the price of its extent: what lines, corners and clutter are made of."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import sqrt

    from circle_fit_ros.detection.segments.ends import BLOCKED, DIM, SILENT, End
    from circle_fit_ros.detection.segments.segment import Segment
    from circle_fit_ros.geometry.gaussian import ROOT_TAU, normal_density
else:
    from cython.cimports.circle_fit_ros.detection.segments.ends import BLOCKED, DIM, SILENT
    from cython.cimports.circle_fit_ros.geometry.gaussian import ROOT_TAU, normal_density
    from cython.cimports.libc.math import sqrt

# Things that are not round adjoin something this many times as often as they stand clear, where
# to adjoin is to have the next return within about this distance (m).
ADJOINING_ODDS, ADJOINING = 1.4, 0.019
# The median length of a face (m). Many are far longer.
FACE_LENGTH = 0.12


class Face:
    """A line of gradient `rise` through (across, height) of a profile; `slope` in the plane."""

    across: float
    height: float
    height_variance: float
    rise: float
    rise_variance: float
    slope: float
    length: float

    def cover(self, segment: "Segment") -> None:
        """Become the line through a whole segment."""
        profile = segment.profile
        self.across, self.height, self.height_variance = profile.middle, profile.level, profile.unit
        self.rise, self.rise_variance = profile.slope, profile.slope_variance
        self.place(segment, 2 * segment.half_width)

    def place(self, segment: "Segment", width: float) -> None:
        nearness = 1 - (self.height - self.rise * self.across) / segment.distance
        self.slope = self.rise / max(nearness, 0.1)
        self.secant = sqrt(1 + self.slope * self.slope)
        self.length = width * self.secant

    def height_at(self, across: float) -> float:
        return self.height + self.rise * (across - self.across)

    def variance_at(self, across: float) -> float:
        return self.height_variance + self.rise_variance * (across - self.across) ** 2

    def direction_variance(self) -> float:
        return min(self.rise_variance / (1 + self.slope * self.slope) ** 2, 1.5)

    def volume(self) -> float:
        """The posterior's volume in offset and direction, times the density of its length."""
        volume = ROOT_TAU**2 * sqrt(self.height_variance * self.direction_variance()) / self.secant
        return volume * FACE_LENGTH / (self.length + FACE_LENGTH) ** 2

    def end(self, segment: "Segment", end: "End") -> float:
        """The range of lengths that one end allows (m): the face stops, is hidden, or goes on."""
        stops = end.openness * end.gap * segment.distance * self.secant
        longer = self.length + FACE_LENGTH
        if end.kind == SILENT or end.kind == DIM or end.kind == BLOCKED:
            return stops + end.hidden * longer
        # An unrelated surface would put the next return anywhere within about a metre, and the
        # one after that beside it.
        next_on = self.density(segment, end.neighbour)
        second = segment.samples.beside(end.neighbour, end.side)
        if next_on > 1e-3 and second >= 0:
            longer *= min(self.density(segment, second) * ADJOINING, 1.0)
        adjoins = 1 + ADJOINING_ODDS / (1 + (end.step / ADJOINING) ** 2)
        return stops * adjoins + next_on * (stops + longer)

    def density(self, segment: "Segment", index: int) -> float:
        """The density of another sample's range, if the face goes on to it (1/m)."""
        profile = segment.profile
        depth = profile.depth(segment.samples, index)
        if not depth > 0.1:
            return 0.0
        nearness, stretch = segment.distance / depth, 1 / (depth * depth)
        across = profile.aside(segment.samples, index) * nearness
        offset = segment.distance - nearness - self.height_at(across)
        variance = (segment.noise * stretch) ** 2 + (segment.sway * self.rise) ** 2
        variance += self.variance_at(across)
        return normal_density(offset, variance) * stretch
