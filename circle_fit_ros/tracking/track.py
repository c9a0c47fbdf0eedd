"""One object followed over time, as a still landmark or as a mover. Times are in nanoseconds."""

from __future__ import annotations

from typing import TYPE_CHECKING

from circle_fit_ros.tracking.circle import Circle

if TYPE_CHECKING:
    from math import hypot, log, sqrt

    from circle_fit_ros.geometry.pose import Pose
    from circle_fit_ros.tracking.estimate import Estimate, mahalanobis
    from circle_fit_ros.tracking.evidence import Evidence
    from circle_fit_ros.tracking.footing import STRAY, Footing, straying
    from circle_fit_ros.tracking.fusion import Fusion
    from circle_fit_ros.tracking.motion import Motion
    from circle_fit_ros.tracking.presence import Presence
    from circle_fit_ros.tracking.reckoning import angle_of, turn_about
    from circle_fit_ros.tracking.sighting import Sighting
    from circle_fit_ros.tracking.viewer import Viewer
else:
    from cython.cimports.circle_fit_ros.tracking.estimate import mahalanobis
    from cython.cimports.circle_fit_ros.tracking.footing import STRAY, straying
    from cython.cimports.circle_fit_ros.tracking.reckoning import angle_of, turn_about
    from cython.cimports.libc.math import hypot, log, sqrt

HITS_TO_CONFIRM = 3
CONFIRMING_TIME = 0.15  # seconds; three scans of a fast lidar are too brief to give a velocity
MOUNTING_ERROR = 0.03  # m by which two sensors may disagree on a place
STRAYS_TO_MOVE = 2.0  # in a row, or up to twice as many doubtful ones; one is an outlier
SETTLING_TIME = 1.0  # seconds in one place that make a mover still
CREEP = 0.08  # m/s
# Matching allows for more than the covariances say: drift, a sudden start, a change of course.
SLACK = 0.05  # m
SWERVE = 0.2  # m²/s³
GATE = 16.0  # chi-square of three degrees, likewise once in a thousand
FARTHEST_JUMP = 1.0  # m


class Track:
    """It is `confirmed` once it has lasted, and has an `id` once it has been `believed` round.

    `place` is where it stands if it is still, and `home` where it stood until it began to stir.
    """

    def __init__(self, sighting: Sighting, seen: Estimate, viewer: Viewer) -> None:
        self.begin(sighting, seen, viewer)  # only a declared method can read their typed fields

    def begin(self, sighting: Sighting, seen: Estimate, viewer: Viewer) -> None:
        self.id, self.hits, self.strays, self.first_seen = 0, 1, 0.0, sighting.stamp
        self.born = self.time = self.rest_time = viewer.time
        self.shared_time = self.ended_at = 0
        self.moving = self.confirmed = self.believed = self.ended = self.refused = False
        self.last, self.seen, self.slack = sighting, True, 0.0
        self.cell: tuple[float, float] | None = None
        self.first = self.place = self.predicted = self.rest = seen
        self.home: Estimate | None = None
        fusion = Fusion(seen, viewer.x - seen.x, viewer.y - seen.y)
        self.footing = Footing(fusion, viewer.swelling_of(sighting.detection), viewer.travel)
        self.motion = Motion(seen.x, seen.y, (seen.xx + seen.yy) / 2)
        self.evidence, self.presence = Evidence(), Presence(viewer)
        self.presence.see(sighting.detection, viewer)
        self.evidence.see(sighting.detection, viewer, seen, self.presence.clear, True)

    def age(self, time: int) -> float:
        """Seconds since it was last seen."""
        return (time - self.time) * 1e-9

    def is_settled(self) -> bool:
        return self.confirmed and not self.moving

    def is_overdue(self, time: int) -> bool:
        """Whether its sensor has missed it, or should have seen it again by now."""
        return self.presence.misses > 0 or self.age(time) > self.presence.viewer.patience(0.1, 1.5)

    def jitter(self) -> float:
        """The variance by which it seems to move while it stands still."""
        return self.footing.jitter() + self.disagreement()

    def disagreement(self) -> float:
        """The variance between its sensors, if it has lately had several."""
        shared = self.shared_time != 0 and self.age(self.shared_time) > -2 * SETTLING_TIME
        return MOUNTING_ERROR**2 if shared else 0.0

    def at(self, time: int, in_motion: bool) -> Estimate:
        if not in_motion:
            return self.place
        estimate, age = self.place.copy(), self.age(time)
        estimate.x = self.motion.x + self.motion.vx * age
        estimate.y = self.motion.y + self.motion.vy * age
        estimate.xx += self.motion.variance_after(max(age, 0.0))
        estimate.yy += self.motion.variance_after(max(age, 0.0))
        return estimate

    def predict(self, viewer: Viewer) -> None:
        """Sets where to look for it. A landmark that has just strayed may be setting off."""
        time, hidden = viewer.time, self.presence.misses > 0
        slow = self.moving and hypot(self.motion.vx, self.motion.vy) < CREEP
        if slow and hidden and self.age(time) > SETTLING_TIME / 2:
            self.moving = False  # it was hidden while it settled
        in_motion = not self.is_settled() or (self.strays > 0 and not hidden)
        self.predicted = self.at(time, in_motion)
        self.slack = SLACK**2 + min(viewer.reckoning.slip * viewer.reckoning.step, 2 * SLACK) ** 2
        if in_motion:
            age = max(self.age(time), 0.0)
            self.slack += SWERVE * age**3 / 3 + self.moving * self.motion.swerve_after(age) / 4

    def reach(self, variance: float) -> float:
        """How far off a detection of that variance may be, and still match or overlap."""
        spread = self.predicted.xx + self.predicted.yy + self.slack + variance
        return min(sqrt(GATE * spread), FARTHEST_JUMP) + self.predicted.radius

    def affinity(self, seen: Estimate) -> float:
        """Twice the log-likelihood that a detection is of this object, over a floor; or else 0."""
        own = self.predicted
        dx, dy = seen.x - own.x, seen.y - own.y
        xx, xy, yy = own.xx + seen.xx + self.slack, own.xy + seen.xy, own.yy + seen.yy + self.slack
        distance = mahalanobis(dx, dy, xx, xy, yy) + own.radius_misfit(seen)
        if not (distance < GATE and dx * dx + dy * dy < FARTHEST_JUMP**2):
            return 0.0
        vagueness = log((xx * yy - xy * xy) / SLACK**4)
        # A confirmed track has the first claim.
        return max((1.5 if self.confirmed else 1) * GATE - distance - vagueness, 1 / (1 + distance))

    def steadied(self, seen: Estimate) -> Estimate:
        """Most of a centre's error comes from its radius, which the track knows better."""
        steady = seen.copy()
        steady.assume_radius(self.footing.fusion.estimate.radius, seen.rr / min(self.hits, 4))
        return steady

    def update(self, sighting: Sighting, seen: Estimate, viewer: Viewer) -> None:
        time, detection = viewer.time, sighting.detection
        if viewer is not self.presence.viewer:
            if not self.confirmed and self.age(time) < CONFIRMING_TIME:
                self.hits += 1
                return  # what two sensors disagree by would pass for its first velocity
            self.shared_time = time
        self.footing.deflate(viewer.swelling_of(detection))
        seen = self.footing.tempered(seen) if self.confirmed else seen
        steady = self.steadied(seen)
        if self.is_settled():
            trust = detection.probability
            dx, dy = self.footing.drift_to(steady, trust, viewer.travel, self.jitter())
            if dx or dy:
                self.carry(turn_about(0, 0, 0, dx, dy))
        variance = (steady.xx + steady.yy) / 2 + self.disagreement()
        self.motion.update(steady.x, steady.y, variance, self.age(time))
        self.judge_motion(steady, time, detection.probability)
        self.fuse(seen, steady, viewer)

        self.presence.see(detection, viewer)
        fused = self.footing.fusion.estimate
        self.evidence.see(detection, viewer, fused, self.presence.clear, not self.moving)
        self.find_place()
        self.hits, self.seen, self.last = self.hits + 1, True, sighting
        self.time = max(time, self.time)
        self.confirmed |= self.hits >= HITS_TO_CONFIRM and -self.age(self.born) >= CONFIRMING_TIME

    def fuse(self, seen: Estimate, steady: Estimate, viewer: Viewer) -> None:
        footing, fusion = self.footing, self.footing.fusion
        footing.travel = viewer.travel
        if self.moving:
            footing.lag_x = footing.lag_y = 0.0
            fusion.move_to(seen, viewer.x - seen.x, viewer.y - seen.y)
        if self.moving or not self.strays:
            fusion.add(seen, viewer.x - seen.x, viewer.y - seen.y)
        # A better radius moves the earlier centres too, which is no velocity.
        growth = fusion.estimate.radius - steady.radius
        self.motion.x += steady.xr / steady.rr * growth
        self.motion.y += steady.yr / steady.rr * growth
        if not self.moving:
            footing.follow_creep(steady, self.age(viewer.time))

    def find_place(self) -> None:
        self.place = self.footing.place(None if self.moving else self.evidence.outline)

    def judge_motion(self, seen: Estimate, time: int, trust: float) -> None:
        """Decides between still and moving, by whether detections stay in one place."""
        rest = self.rest if self.moving else self.footing.fusion.estimate
        if straying(rest, seen, self.jitter() + self.footing.loose) < STRAY:
            self.strays = 0
            self.moving = self.moving and (time - self.rest_time) * 1e-9 < SETTLING_TIME
            return
        self.strays += min(max(2 * trust, 0.5), 1.0)
        if not self.confirmed or self.strays >= STRAYS_TO_MOVE:
            if self.is_settled():
                self.home = self.place
            self.moving, self.strays, self.rest, self.rest_time = True, 0, seen, time
        home = self.home
        if home is not None and hypot(seen.x - home.x, seen.y - home.y) > home.radius + 2 * SLACK:
            self.home = None

    def carry(self, shift: Pose) -> None:
        """Moves it with the frame, which is no motion of its own."""
        self.footing.carry(shift)
        self.motion.carry(shift)
        self.evidence.turned += angle_of(shift)
        self.first, self.rest = self.first.carried(shift), self.rest.carried(shift)
        self.home = None if self.home is None else self.home.carried(shift)
        self.find_place()
        self.predicted = self.predicted.carried(shift)

    def publish(self, time: int) -> Circle:
        vx, vy = (self.motion.vx, self.motion.vy) if self.moving else (0.0, 0.0)
        estimate = self.at(time, self.moving)
        return self.last.publish(estimate, self.id, vx, vy, self.evidence.probability())
