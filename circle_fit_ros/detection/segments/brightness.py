"""A scan's intensities: which samples are bright, and where a bright thing really ends."""

from typing import TYPE_CHECKING

import numpy as np

from circle_fit_ros.detection.scan import ScanError

if TYPE_CHECKING:
    from math import fabs, isfinite

    from circle_fit_ros.detection.scan import Scan
    from circle_fit_ros.detection.segments.samples import Samples
else:
    from cython.cimports.libc.math import fabs, isfinite

# A reflector is at least this many times as bright as the scan's usual return.
CONTRAST = 3.0
# At a reflector's true edge, this share is left of what its peak has over the usual return,
# and a rim that keeps to the round face may fade to this share.
EDGE_LEVEL, RIM_LEVEL = 0.37, 0.22
# Light scattered in the sensor gives dim returns up to this far beside a reflector (rad).
WIDEST_HALO = 0.1


class Brightness:
    """Samples over `level` are bright. It is inf if the scan has no intensities to tell by."""

    level: float
    usual: float
    known: bool
    start: int
    stop: int

    def load(self, scan: "Scan", samples: "Samples", min_intensity: float) -> None:
        """Raises ScanError if `min_intensity` is set and the scan has no intensities."""
        self.samples, self.level, self.known = samples, float("inf"), False
        count, self.sought = 0, min_intensity > 0
        if scan.intensities is not None and len(scan.intensities):  # type: ignore[arg-type]
            given = np.ascontiguousarray(scan.intensities, np.float32)
            count = given.size
            self.known = given.ndim == 1 and count == len(scan.values)
            if self.known:
                self.intensities = given
                self.usual = self.mean_below(2 * self.mean_below(self.level))
                self.level = CONTRAST * self.usual
        if min_intensity > 0 and not self.known:
            detail = f"min_intensity is set, but {len(scan.ranges)} ranges have {count}"
            raise ScanError("no intensities", detail)

    def mean_below(self, limit: float) -> float:
        """The mean intensity of a few samples from all over the scan, leaving out the brighter."""
        stride, count, total = self.samples.count // 48 + 1, 1e-9, 0.0
        for step in range(self.samples.count // stride):
            value = self.at(step * stride)
            if value <= limit:
                count, total = count + 1, total + value
        return total / count

    def at(self, index: int) -> float:
        value: float = self.intensities[self.samples.beam[index]] if self.known else 0.0
        return value if isfinite(value) else 0.0

    def peak(self, start: int, stop: int) -> float:
        peak = 0.0
        if self.known:
            for i in range(start, stop):
                if self.at(i) > peak:
                    peak = self.at(i)
        return peak

    def is_reflector(self, start: int, stop: int) -> bool:
        """Whether these samples are bright in their middle, and those well beside them are not.

        Intensities that are mirrored against the ranges seldom fall so.
        """
        quarter = (stop - start) // 4
        if not self.peak(start + quarter, stop - quarter) > self.level:
            return False
        before, after = start - 2 - quarter, stop + 1 + quarter
        return not (self.glows(start, before) or self.glows(stop - 1, after))

    def glows(self, end: int, beside: int) -> bool:
        """Whether the brightness runs on, unbroken, from one sample to another."""
        if (
            not 0 <= beside < self.samples.count
            or fabs(self.samples.bearings[beside] - self.samples.bearings[end])
            > 2 * fabs(beside - end) * self.samples.spacing
        ):
            return False
        return self.reach(end, beside, 1 if beside > end else -1, self.level) == beside

    def find_reflector(self, first: int, last: int) -> bool:
        """Set `start` and `stop` to the next bright thing in a run that has a halo or a trail."""
        if not self.usual > 0:
            return False
        index = first
        while index <= last:
            if self.at(index) > self.level:
                top = index
                while top < last and self.at(top + 1) > self.level:
                    top += 1
                self.rise = self.peak(index, top + 1) - self.usual
                edge = self.usual + EDGE_LEVEL * self.rise
                low, high = self.reach(index, first, -1, edge), self.reach(top, last, 1, edge)
                if self.stands_out(low, high, first, last):
                    return True
                index = max(top, high)
            index += 1
        return False

    def reach(self, index: int, limit: int, side: int, edge: float) -> int:
        """The last sample on one side that is brighter than `edge`."""
        while index != limit and self.at(index + side) > edge:
            index += side
        return index

    def stands_out(self, low: int, high: int, first: int, last: int) -> bool:
        """Whether bright samples are an object, and not a glint or a patch on a larger one."""
        # A return of no intensity is from a sensor that only flags reflectors, and not all beams.
        if self.at(max(low - 1, first)) == 0 or self.at(min(high + 1, last)) == 0:
            return False
        count, width = high - low + 1, self.samples.apart(low, high)
        below, above = self.halo(low, first, -1, width), self.halo(high, last, 1, width)
        widest = WIDEST_HALO / self.samples.spacing
        if max(below, above) > widest:
            # Only where the user asks for bright things may one adjoin a surface on one side.
            if not (self.sought and min(below, above) < min(widest, count)):
                return False
        elif below + above > (4 * count + 4 if self.sought else 2 * count):
            return False
        self.start = self.rim(low, first, -1, below, count)
        self.stop = self.rim(high, last, 1, above, count) + 1
        return self.start > first or self.stop <= last

    def rim(self, index: int, limit: int, side: int, halo: int, count: int) -> int:
        """The object's last sample. Without a halo, its own rim fades for a few beams more."""
        if side * (limit - index) <= (count + 7) // 10:
            return limit
        if 2 * halo > count:
            return index
        samples, last = self.samples, index + side * halo
        while index != last and self.at(index + side) > self.usual + RIM_LEVEL * self.rise:
            step = samples.ranges[index + side] - samples.ranges[index]
            if not fabs(step) < 2 * samples.ranges[index] * samples.spacing:
                break  # a trail falls back more steeply
            index += side
        return index

    def halo(self, index: int, limit: int, side: int, width: float) -> int:
        """How many samples beside a bright one keep to its range, or slant off as a wall may."""
        samples, count, here = self.samples, 0, self.samples.ranges[index]
        while index + side * count != limit and count * samples.spacing <= WIDEST_HALO:
            depth = max(width / 2, 0.04) + 1.5 * count * samples.spacing * here
            if fabs(samples.ranges[index + side * (count + 1)] - here) > depth:
                break
            count += 1
        return count
