"""The intensity filter."""

from typing import TYPE_CHECKING

import numpy as np

from circle_fit_ros.detection.scan import ScanError

if TYPE_CHECKING:
    from circle_fit_ros.detection.samples import Samples
    from circle_fit_ros.detection.scan import Scan

# A matt cylinder fades to this share of its peak only in the last 6% of its width, so beams
# below `minimum` still belong to it down to there. Dimmer ones are glare, or another surface.
FADED = 1 / 3.0


class Brightness:
    """The samples' intensities, read only when `minimum` is set."""

    minimum: float

    def __init__(self, samples: "Samples") -> None:
        self.samples = samples

    def load(self, scan: "Scan") -> None:
        if self.minimum == 0:
            return
        given = np.ascontiguousarray(() if scan.intensities is None else scan.intensities, "f4")
        if given.shape != scan.ranges.shape:
            detail = f"min_intensity is set, but {len(scan.ranges)} ranges have {given.size}"
            raise ScanError("no intensities", detail)
        self.intensities = given

    def at(self, index: int) -> float:
        return float(self.intensities[self.samples.beam[index]])

    def peak(self, start: int, stop: int) -> float:
        peak = 0.0
        for i in range(start, stop):
            if self.at(i) > peak:
                peak = self.at(i)
        return peak

    def threshold(self, start: int, stop: int) -> float:
        """The intensity below which a sample is not part of the bright thing among these."""
        return min(self.minimum, FADED * self.peak(start, stop))

    def run_end(self, start: int, stop: int, threshold: float) -> int:
        """Where the bright or dim run at `start` ends. One dim sample does not end a bright run."""
        bright = self.at(start) >= threshold
        for i in range(start + 1, stop):
            flicker = bright and i + 1 < stop and self.at(i + 1) >= threshold
            if (self.at(i) >= threshold) != bright and not flicker:
                return i
        return stop
