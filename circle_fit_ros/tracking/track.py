"""One object followed over time, as a still landmark or as a mover. Times are in nanoseconds."""

from __future__ import annotations

from typing import TYPE_CHECKING

from circle_fit_ros.tracking.circle import Circle

if TYPE_CHECKING:
    from math import hypot, log, sqrt

    from circle_fit_ros.tracking.estimate import Estimate, Sighting, mahalanobis
    from circle_fit_ros.tracking.fusion import Fusion
    from circle_fit_ros.tracking.motion import Motion
else:
    from cython.cimports.circle_fit_ros.tracking.estimate import Estimate, Sighting, mahalanobis
    from cython.cimports.circle_fit_ros.tracking.fusion import Fusion
    from cython.cimports.circle_fit_ros.tracking.motion import Motion
    from cython.cimports.libc.math import hypot, log, sqrt

FINEST = 1e-4  # m; keeps the covariance of a noise-free or edge-on circle invertible
POSE_JITTER = 0.01  # m that a still object may seem to move, since TF has no covariance
STRAY = 14.0  # chi-square of two degrees, exceeded by chance once in a thousand
STRAYS_TO_MOVE = 2  # in a row; one is an outlier
SETTLING_TIME = 1.0  # seconds in one place that make a mover still
CREEP = 0.08  # m/s
COASTING_TIME = 1.5  # seconds
LOST = 0.4  # m, the standard deviation of a predicted position
# Matching allows for more than the covariances say: drift, a sudden start, a change of course.
SLACK = 0.05  # m
SWERVE = 0.2  # m²/s³
GATE = 16.0  # chi-square of three degrees, likewise once in a thousand
FARTHEST_JUMP = 1.0  # m


class Track:
    """Its `id` is 0 until it is confirmed."""

    def __init__(self, sighting: Sighting, time: int, sensor_x: float, sensor_y: float) -> None:
        seen = measured(sighting)
        self.id, self.hits = 0, 1
        self.born = self.time = self.rest_time = time
        self.misses = self.passes = self.unrecognised = self.strays = 0
        self.moving = self.covered = False
        self.source: object = None
        self.lag_x = self.lag_y = self.slack = 0.0
        self.last, self.predicted, self.rest = sighting, seen, seen
        self.fusion = Fusion(seen, sensor_x - seen.x, sensor_y - seen.y)
        self.motion = Motion(seen.x, seen.y, (seen.xx + seen.yy) / 2)

    def age(self, time: int) -> float:
        """Seconds since it was last seen."""
        return (time - self.time) * 1e-9

    def is_lost(self, time: int) -> bool:
        """Whether it has been coasting for too long, or too wildly, to say where it is."""
        age = max(self.age(time), 0.0)
        wild = self.id != 0 and self.misses > 0 and self.motion.variance_after(age) > LOST**2
        return age > COASTING_TIME or (self.moving and wild)

    def at(self, time: int, in_motion: bool) -> Estimate:
        estimate = self.fusion.estimate.copy()
        # A lag that the errors cannot explain is real, and is made up for.
        lag = mahalanobis(self.lag_x, self.lag_y, estimate.xx, estimate.xy, estimate.yy)
        if lag > STRAY:
            estimate.x += (1 - STRAY / lag) * self.lag_x
            estimate.y += (1 - STRAY / lag) * self.lag_y
        estimate.widen(self.lag_x, self.lag_y, 1)
        if in_motion:
            age = self.age(time)
            estimate.x = self.motion.x + self.motion.vx * age
            estimate.y = self.motion.y + self.motion.vy * age
            estimate.xx += self.motion.variance_after(max(age, 0.0))
            estimate.yy += self.motion.variance_after(max(age, 0.0))
        return estimate

    def predict(self, time: int) -> None:
        """Sets where to look for it. A landmark that has just strayed may be setting off."""
        if self.age(time) > SETTLING_TIME / 2 and hypot(self.motion.vx, self.motion.vy) < CREEP:
            self.moving = False  # it was hidden while it settled
        in_motion = self.moving or self.id == 0 or (self.strays > 0 and self.misses == 0)
        self.predicted = self.at(time, in_motion)
        self.slack = SLACK**2 + (SWERVE * max(self.age(time), 0.0) ** 3 / 3 if in_motion else 0.0)

    def reach(self, variance: float) -> float:
        """How far off a detection of that variance may be, and still match or overlap."""
        spread = self.predicted.xx + self.predicted.yy + self.slack + variance
        return min(sqrt(GATE * spread), FARTHEST_JUMP) + self.predicted.radius

    def affinity(self, seen: Estimate) -> float:
        """Twice the log-likelihood that a detection is of this object, over a floor; or else 0."""
        own = self.predicted
        dx, dy = seen.x - own.x, seen.y - own.y
        xx, xy, yy = own.xx + seen.xx + self.slack, own.xy + seen.xy, own.yy + seen.yy + self.slack
        # Legs and the like are not quite round, so their radius changes with the view.
        rr = own.rr + seen.rr + (0.01 + 0.1 * own.radius) ** 2
        distance = mahalanobis(dx, dy, xx, xy, yy) + (seen.radius - own.radius) ** 2 / rr
        if not (distance < GATE and dx * dx + dy * dy < FARTHEST_JUMP**2):
            return 0.0
        vagueness = log((xx * yy - xy * xy) / SLACK**4)
        # A confirmed track has the first claim.
        return max((1.5 * GATE if self.id else GATE) - distance - vagueness, 1 / (1 + distance))

    def update(self, sighting: Sighting, time: int, sensor_x: float, sensor_y: float) -> None:
        seen = measured(sighting)
        # Most of a centre's error comes from its radius, which the track knows better.
        steady = seen.copy()
        steady.assume_radius(self.fusion.estimate.radius, seen.rr / self.hits)
        self.motion.update(steady.x, steady.y, (steady.xx + steady.yy) / 2, self.age(time))

        self.judge_motion(seen, time)
        if self.moving:
            self.lag_x = self.lag_y = 0.0
            self.fusion.move_to(seen, sensor_x - seen.x, sensor_y - seen.y)
        if not self.strays:
            self.fusion.add(seen, sensor_x - seen.x, sensor_y - seen.y)
        # A better radius moves the earlier centres too, which is no velocity.
        growth = self.fusion.estimate.radius - steady.radius
        self.motion.x += steady.xr / steady.rr * growth
        self.motion.y += steady.yr / steady.rr * growth
        if not self.moving:
            # Creep and drift show as detections that keep to one side of the average.
            self.lag_x += 0.2 * (steady.x - self.fusion.estimate.x - self.lag_x)
            self.lag_y += 0.2 * (steady.y - self.fusion.estimate.y - self.lag_y)
        self.hits += 1
        self.misses = self.passes = 0
        self.last, self.time = sighting, max(time, self.time)

    def judge_motion(self, seen: Estimate, time: int) -> None:
        """Decides between still and moving, by whether detections stay in one place."""
        rest, jitter = self.rest if self.moving else self.fusion.estimate, POSE_JITTER**2
        xx, xy, yy = rest.xx + seen.xx + jitter, rest.xy + seen.xy, rest.yy + seen.yy + jitter
        if mahalanobis(seen.x - rest.x, seen.y - rest.y, xx, xy, yy) < STRAY:
            self.strays = 0
            self.moving = self.moving and (time - self.rest_time) * 1e-9 < SETTLING_TIME
        elif self.moving or not self.id or self.strays + 1 == STRAYS_TO_MOVE:
            self.moving, self.strays, self.rest, self.rest_time = True, 0, seen, time
        else:
            self.strays += 1

    def publish(self, time: int) -> Circle:
        vx, vy = (self.motion.vx, self.motion.vy) if self.moving else (0.0, 0.0)
        return self.last.publish(self.at(time, self.moving), self.id, vx, vy)


def measured(sighting: Sighting) -> Estimate:
    seen = sighting.estimate.copy()
    seen.pad(FINEST**2 + 1e-9 * seen.trace())
    return seen
