"""One scan as the robot saw it: its circles, and the places that it shows to be empty."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from circle_fit_ros.frames.sweep import Sweep

if TYPE_CHECKING:
    from math import atan2, ceil, cos, fabs, floor, hypot, isfinite, log, pi, sin, sqrt

    from circle_fit_ros.detection.results import Detection
    from circle_fit_ros.detection.scan import Scan
    from circle_fit_ros.geometry.pose import Pose
    from circle_fit_ros.geometry.rays import passes_through
    from circle_fit_ros.localisation.motion import Step
else:
    from cython.cimports.circle_fit_ros.detection.results import Detection
    from cython.cimports.circle_fit_ros.detection.scan import Scan
    from cython.cimports.circle_fit_ros.geometry.pose import Pose
    from cython.cimports.circle_fit_ros.geometry.rays import passes_through
    from cython.cimports.circle_fit_ros.localisation.motion import Step
    from cython.cimports.libc.math import (
        atan2,
        ceil,
        cos,
        fabs,
        floor,
        hypot,
        isfinite,
        log,
        pi,
        sin,
        sqrt,
    )

MAX_SPOTS = 500
CREDIBLE = 0.5  # the probability from which a circle that matches no post needs explaining
LEAST_VARIANCE = 1e-8  # m², which keeps a noise-free simulation from dividing by zero
STILL = 0.15  # m within which a circle is the same as one in the scan before
SAMPLES = 48  # beams, by which two scans are compared
LEEWAY = 0.1  # rad, for errors of the odometry and of timing between two scans
BRIEF_SWEEP = 0.025  # s, no more than any driver's latency


def is_timed(sweep: Sweep) -> bool:
    """Whether to go by the sweep's own timing, which is stated or learnt.

    Learnt timing is rough. While it agrees that the stamp marks one end of the ranges and the
    start of the sweep, as it should, the map gives the rest more exactly.
    """
    if not (sweep.timed and sweep.lag_sigma and sweep.duration):
        return sweep.timed
    start = min(sweep.lag(0), sweep.lag(len(sweep.scan.ranges) - 1))
    return fabs(start) > 3 * sweep.lag_sigma


class Spot:
    """A circle in the body's frame. Its errors lie along its beam, (ux, uy), and across it.

    A larger radius would move the centre by `slope_along` and `slope_across` times as much.
    (raw_x, raw_y) is as measured, `lag` seconds after the stamp and `phase` of the way from the
    middle of the ranges; (x, y) allows for the robot's motion in that time.
    For matching, `gate_along` and `gate_across` are its variances about its post, `log_clutter`
    is the log density of other circles like it, and `post` the one that it matched, or -1.
    Once used, its radius has moved by `growth`, which is `pull` of the way to its post's, and the
    post lies `miss_along` and `miss_across` from it.
    """

    detection: Detection
    raw_x: float
    raw_y: float
    x: float
    y: float
    ux: float
    uy: float
    range: float
    var_along: float
    var_across: float
    radius: float
    var_radius: float
    slope_along: float
    slope_across: float
    probability: float
    lag: float
    phase: float
    gate_along: float
    gate_across: float
    log_clutter: float
    post: int
    hits: int
    pull: float
    growth: float
    miss_along: float
    miss_across: float

    def straighten(self, vx: float, vy: float, spin: float, lag: float) -> None:
        """Sets (x, y) to where it lay `lag` seconds before it was measured, at this velocity."""
        turn = spin * lag
        keep = 1 - turn * turn / 2
        self.x = keep * self.raw_x - turn * self.raw_y + lag * (vx - turn / 2 * vy)
        self.y = keep * self.raw_y + turn * self.raw_x + lag * (vy + turn / 2 * vx)

    def of_radius(self, radius: float, variance: float) -> Spot:
        """A twin ready for matching, given its radius and a further variance of its place."""
        twin, growth = Spot.__new__(Spot), radius - self.radius
        along, across = self.slope_along * growth, self.slope_across * growth
        twin.x = self.x + along * self.ux - across * self.uy
        twin.y = self.y + along * self.uy + across * self.ux
        twin.ux, twin.uy, twin.radius = self.ux, self.uy, radius
        twin.gate_along = self.var_along - self.slope_along**2 * self.var_radius + variance
        twin.gate_across = self.var_across - self.slope_across**2 * self.var_radius + variance
        # Clutter that is no circle at all is commoner by the odds against this being one.
        twin.log_clutter = growth**2 / (self.var_radius + variance) / 2 - log(
            max(self.probability, 1e-6)
        )
        return twin

    def squared_speed(self, vx: float, vy: float, spin: float) -> float:
        """How fast it passes a robot that moves at this velocity, squared."""
        return (vx - spin * self.raw_y) ** 2 + (vy + spin * self.raw_x) ** 2


class View:
    """A scan's `spots`, nearest first.

    `untimed` is the sweep's `duration` if the filter is to work out the order of its beams, and
    otherwise 0. `lag_sigma` is the doubt in the time of them all.
    """

    def __init__(self, detections: list[Detection], sweep: Sweep, step: Step) -> None:
        self.step, self.stamp = step, sweep.stamp
        self.scan: Scan = sweep.scan
        self.unmount = step.mount.inverse()
        self.duration = sweep.duration * 1e-9
        timed = is_timed(sweep)
        self.untimed, self.lag_sigma = (0.0 if timed else self.duration), sweep.lag_sigma
        if not timed:
            self.lag_sigma = min(self.lag_sigma, max(self.duration - BRIEF_SWEEP, 0.0) / 2)
        self.field = min(len(self.scan.values) * fabs(self.scan.angle_increment), 2 * pi)
        self.spots = self.spots_of(detections[:MAX_SPOTS], sweep if timed else None)

    def spots_of(self, detections: list[Detection], timed: Sweep | None) -> list[Spot]:
        spots = []
        for detection in detections:
            spot = self.spot_of(detection)
            if spot.range > 0 and isfinite(spot.var_along + spot.var_across + spot.var_radius):
                spot.lag = -self.step.late
                if timed is not None:
                    spot.lag += timed.lag(detection.beam)
                spots.append(spot)
        ranges = values = np.empty(len(spots))
        for index, spot in enumerate(spots):
            values[index] = spot.range
        return [spots[index] for index in ranges.argsort(kind="stable").tolist()]

    def spot_of(self, detection: Detection) -> Spot:
        mount, seen = self.step.mount, detection
        spot = Spot.__new__(Spot)
        spot.detection, spot.probability, spot.post, spot.hits = seen, seen.probability, -1, 1
        spot.phase = (seen.beam + 0.5) / len(self.scan.values) - 0.5
        x, y, _ = mount.rotate(seen.x, seen.y, 0)
        spot.range = sqrt(x * x + y * y)
        spot.ux, spot.uy = x / spot.range, y / spot.range
        spot.x = spot.raw_x = mount.x + x
        spot.y = spot.raw_y = mount.y + y
        along = seen.x**2 * seen.var_x + 2 * seen.x * seen.y * seen.cov_xy + seen.y**2 * seen.var_y
        along /= seen.x**2 + seen.y**2
        spot.var_along = along + LEAST_VARIANCE
        spot.var_across = max(seen.var_x + seen.var_y - along, 0.0) + LEAST_VARIANCE
        spot.radius, spot.var_radius = seen.radius, seen.var_r + LEAST_VARIANCE
        x, y, _ = mount.rotate(seen.cov_xr / spot.var_radius, seen.cov_yr / spot.var_radius, 0)
        spot.slope_along, spot.slope_across = x * spot.ux + y * spot.uy, y * spot.ux - x * spot.uy
        return spot

    def is_empty(self, x: float, y: float, radius: float, doubt: float, silence: bool) -> bool:
        """Whether the beams rule out a post within `doubt` of a place in the body's frame.

        With `silence`, a beam that gave no return is taken to have met nothing.
        """
        scan = self.scan
        x, y, _ = self.unmount.apply(x, y, self.step.mount.z)
        distance, spacing = hypot(x, y), fabs(scan.angle_increment)
        margin = radius + doubt
        if not scan.nearest + 2 * margin < distance < scan.limit - margin:
            return False
        if 2 * radius < distance * spacing:  # it could stand between two beams
            return False
        turns = (atan2(y, x) - scan.angle_min) / (2 * pi) * (1 if scan.angle_increment > 0 else -1)
        middle, half = (turns - floor(turns)) * 2 * pi / spacing, margin / distance / spacing
        first, last = int(floor(middle - half)), int(ceil(middle + half))
        if first < 0 or last >= len(scan.values):
            return False
        for beam in range(first, last + 1):
            if not scan.is_return(scan.values[beam]):
                if not silence:
                    return False
            elif not passes_through(scan.values[beam], distance + margin, 0, radius, 0):
                return False
        return True

    def unexplained(self) -> int:
        """How many credible spots have no post."""
        count = 0
        for spot in self.spots:
            count += spot.post < 0 and spot.probability >= CREDIBLE
        return count

    def strangers(self, earlier: View | None) -> int:
        """How many credible spots without a post were not there in this lidar's scan before."""
        if earlier is None:
            return self.unexplained()
        back, count = self.seen_from(earlier), 0
        for spot in self.spots:
            if spot.post < 0 and spot.probability >= CREDIBLE:
                x, y, _ = back.apply(spot.raw_x, spot.raw_y, 0)
                count += not earlier.has_spot_at(x, y, STILL**2 + 16 * spot.var_across)
        return count

    def seen_from(self, other: View) -> Pose:
        """The body at this scan, in the body at another. Without odometry, it has not moved."""
        if self.step.odom is None or other.step.odom is None:
            return Pose()
        return other.step.odom.inverse().compose(self.step.odom)

    def sees_through(self, earlier: View) -> float:
        """The share of an earlier scan's beams whose surfaces this one shows to be gone."""
        scan, onward = earlier.scan, earlier.seen_from(self).compose(earlier.step.mount)
        gone = 0.0
        for sample in range(SAMPLES):
            beam = sample * len(scan.values) // SAMPLES
            reach, angle = scan.values[beam], scan.angle_min + beam * scan.angle_increment
            if scan.is_return(reach):
                x, y, _ = onward.apply(reach * cos(angle), reach * sin(angle), 0)
                gone += self.is_empty(x, y, LEEWAY * reach, STILL, False)
        return gone / SAMPLES

    def has_spot_at(self, x: float, y: float, squared_reach: float) -> bool:
        for spot in self.spots:
            if (spot.raw_x - x) ** 2 + (spot.raw_y - y) ** 2 < squared_reach:
                return True
        return False

    def extent_of_matches(self) -> tuple[float, float]:
        """The range and radius of the farthest spot that has a post."""
        for spot in reversed(self.spots):
            if spot.post >= 0:
                return spot.range, spot.radius
        return 0, 0

    def unmatch(self) -> None:
        for spot in self.spots:
            spot.post = -1
