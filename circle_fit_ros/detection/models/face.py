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
ADJOINING_ODDS, ADJOINING = 1.6, 0.06


class Face:
    """A line of gradient `rise` through (across, height) of a profile; `slope` in the scan's plane.

    Faces have a median length of `usual_length` (m), and many are far longer.
    """

    across: float
    height: float
    height_variance: float
    rise: float
    rise_variance: float
    slope: float
    length: float
    usual_length: float

    def cover(self, segment: "Segment", usual_length: float) -> None:
        """Become the line through a whole segment."""
        profile = segment.profile
        self.across, self.height, self.height_variance = profile.middle, profile.level, profile.unit
        self.rise, self.rise_variance = profile.slope, profile.slope_variance
        self.place(segment, 2 * segment.half_width, usual_length)

    def place(self, segment: "Segment", width: float, usual_length: float) -> None:
        nearness = 1 - (self.height - self.rise * self.across) / segment.distance
        self.slope = self.rise / max(nearness, 0.1)
        self.secant = sqrt(1 + self.slope * self.slope)
        self.length, self.usual_length = width * self.secant, usual_length

    def direction_variance(self) -> float:
        return min(self.rise_variance / self.secant**4, 1.5)

    def volume(self) -> float:
        """The posterior's volume in offset and direction, times the density of its length."""
        volume = ROOT_TAU**2 * sqrt(self.height_variance * self.direction_variance()) / self.secant
        return volume * self.usual_length / (self.length + self.usual_length) ** 2

    def end(self, segment: "Segment", end: "End") -> float:
        """The range of lengths that one end allows (m): the face stops, is hidden, or goes on."""
        stops = end.openness * end.gap * segment.distance * self.secant
        unseen = end.hidden
        if end.kind != SILENT and end.kind != DIM and end.kind != BLOCKED:
            stops *= 1 + ADJOINING_ODDS / (1 + (end.step / ADJOINING) ** 2)
            # An unrelated surface would put the next return anywhere within about a metre.
            unseen += self.density(segment, end.neighbour)
        return stops + unseen * (self.length + self.usual_length)

    def density(self, segment: "Segment", index: int) -> float:
        """The density of another sample's range, if the face goes on to it (1/m)."""
        profile = segment.profile
        depth = profile.depth(segment.samples, index)
        if not depth > 0.1:
            return 0.0
        nearness, stretch = segment.distance / depth, 1 / (depth * depth)
        lever = profile.aside(segment.samples, index) * nearness - self.across
        offset = segment.distance - nearness - self.height - self.rise * lever
        variance = (segment.noise * stretch) ** 2 + (segment.sway * self.rise) ** 2
        variance += self.height_variance + lever * lever * self.rise_variance
        return normal_density(offset, variance) * stretch
