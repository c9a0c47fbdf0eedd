"""What the tracker remembers about one sensor."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import hypot

    from circle_fit_ros.detection.results import Detection
    from circle_fit_ros.frames.sweep import Sweep
    from circle_fit_ros.tracking.estimate import Estimate
    from circle_fit_ros.tracking.free_space import FreeSpace
    from circle_fit_ros.tracking.reckoning import Reckoning
    from circle_fit_ros.tracking.sighting import Sighting
    from circle_fit_ros.tracking.swelling import Swelling
else:
    from cython.cimports.libc.math import hypot

LONGEST_PERIOD = 10.0  # seconds between scans, which is assumed until a second one comes
FINEST = 1e-4  # m; keeps the covariance of a noise-free or edge-on circle invertible


class Viewer:
    """A sensor's place, pace, free space and beam.

    `farthest` is the distance of its farthest circle, and `travel` how far the robot has gone.
    Only a reflector answers the faint rim of a beam, so `bright` things swell more than `dull`.
    """

    def __init__(self) -> None:
        self.space, self.reckoning = FreeSpace(), Reckoning()
        self.heard, self.time, self.period = False, 0, LONGEST_PERIOD
        self.x = self.y = self.farthest = self.travel = 0.0
        self.dull, self.bright = Swelling(), Swelling()

    def begin(self, sweep: Sweep, time: int, travel: float) -> None:
        """Takes in the next scan. `travel` is how far any sensor knows the robot to have gone."""
        gap = (time - self.time) * 1e-9 if self.heard else 0.0
        if gap > 0:
            self.period = min(gap, 2 * self.period, LONGEST_PERIOD)  # one pause is no slow topic
        self.space.observe(sweep)
        self.reckoning.advance(sweep.pose, gap, self.heard)
        self.travel = max(self.travel + self.reckoning.step, travel)
        self.x, self.y, self.time, self.heard = sweep.pose.x, sweep.pose.y, time, True

    def patience(self, seconds: float, scans: float) -> float:
        """So many seconds, or so many of its scans if they take longer."""
        return max(seconds, scans * self.period)

    def swelling_of(self, detection: Detection) -> Swelling:
        return self.bright if detection.bright else self.dull

    def measure(self, sighting: Sighting) -> Estimate:
        """Where a sighting puts its object, without the swelling."""
        seen, detection = sighting.estimate.copy(), sighting.detection
        seen.pad(FINEST**2 + 1e-9 * seen.trace())
        distance = hypot(detection.x, detection.y)
        self.farthest = max(self.farthest, distance)
        # The radius follows the outline as far as the outline made it.
        seen.lever = distance * min(seen.rr / max(detection.var_half_width, FINEST**2), 1.0)
        return seen.deflated(self.swelling_of(detection).angle)
