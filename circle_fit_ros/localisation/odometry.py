"""Reads the robot's motion and the lidars' mounts from TF, and does without what is not there."""

from __future__ import annotations

from circle_fit_ros.config import Config
from circle_fit_ros.frames.buffer import Chain, TransformBuffer, frame_name
from circle_fit_ros.frames.clock import SECOND
from circle_fit_ros.frames.sweep import Sweep
from circle_fit_ros.geometry.pose import Pose
from circle_fit_ros.localisation.motion import Step, planar, yaw_of

EXTRAPOLATION = SECOND // 10  # odometry that ends this much before a scan still serves it
VELOCITY_SPAN = SECOND // 20
LATEST = SECOND // 2  # a scan that is further behind the newest is not used
LONGEST_GAP = 2 * SECOND  # a stamp that leaps further is believed once the next bears it out
MAX_SENSORS = 4  # lidars whose timing and range offset are learnt apart


class UnusableScanError(ValueError):
    """A scan that cannot be placed in the drive."""


class Odometry:
    """Turns the scans of all lidars into steps of one `body`, in time that never runs back."""

    def __init__(self, config: Config) -> None:
        self._odom, self._base = frame_name(config.odom_frame), frame_name(config.base_frame)
        self.body = ""
        self.stamp = 0
        self.origin: Pose | None = None
        """The body in odom_frame, if TF links them."""
        self._has_begun = False
        self._time: int | None = None
        self._leap: int | None = None
        self._pose: Pose | None = None
        self._placed_frame = ""  # the lidar that the odometry last served
        self._sensors: dict[str, int] = {}

    def is_ready(self, transforms: TransformBuffer, frame: str, stamp: int) -> bool:
        """Whether the odometry has reached this scan, or is not expected to."""
        chain = transforms.chain(self._odom, frame)
        if chain is None:
            return self._has_begun
        return not (chain.lacking(stamp, stamp) and 0 < stamp - chain.latest() < LONGEST_GAP)

    def step(self, sweep: Sweep, transforms: TransformBuffer, frame: str, time: int) -> Step:
        """Raises UnusableScanError if the scan does not belong with the others."""
        frame, stamp, self._has_begun = frame_name(frame), sweep.stamp, True
        mount = self._mount(transforms, frame, stamp)
        elapsed = self._elapsed(time)
        chain = transforms.chain(self._odom, self.body)
        moment = _moment(chain, stamp)
        rivalled = self._pose is not None and frame != self._placed_frame
        if moment is None and rivalled and elapsed < LONGEST_GAP:
            raise UnusableScanError(f"the odometry does not cover the stamps of {frame!r}")
        if elapsed >= 0:
            self._time, self.stamp = time, max(self.stamp, stamp)
        sensor = self._sensors.setdefault(frame, len(self._sensors) % MAX_SENSORS)
        seconds = max(elapsed, 0) / SECOND
        if chain is None or moment is None:
            self._pose = None
            self.origin = _level(chain.at(0)) if chain and not chain.latest() else None
            return Step(mount, sensor, seconds, max(-elapsed, 0) / SECOND)

        pose = _level(chain.at(moment))
        before = self._pose or pose
        self._pose, self._placed_frame = pose if elapsed >= 0 else before, frame
        self.origin = self._pose
        if elapsed < 0:
            mount = before.inverse().compose(pose).compose(mount)
        step = Step(mount, sensor, seconds)
        step.set_motion(before, self._pose)
        if sweep.duration:
            read_velocity(step, chain, moment)
        return step

    def _mount(self, transforms: TransformBuffer, frame: str, stamp: int) -> Pose:
        """The lidar in the body: base_frame once TF links them, until then the first lidar."""
        chain = transforms.chain(self._base, frame)
        if chain is not None and self.body != self._base:
            self.body, self._pose = self._base, None
        elif chain is None:
            if transforms.chain(self._odom, self._base) is None:
                self.body = self.body or frame
            body = self.body or self._base
            chain = transforms.chain(body, frame)
            if chain is None:
                raise UnusableScanError(f"TF does not link {frame!r} to {body!r}")
        return chain.at(chain.latest() if chain.lacking(stamp, stamp) else stamp)

    def _elapsed(self, time: int) -> int:
        elapsed = 0 if self._time is None else time - self._time
        if elapsed < -LATEST:
            raise UnusableScanError(f"the scan is {-elapsed / SECOND:.1f} s older than the newest")
        leap, self._leap = self._leap, time if elapsed > LONGEST_GAP else None
        if self._leap is not None and (leap is None or time < leap - LATEST):
            raise UnusableScanError(f"the stamps leap ahead by {elapsed / SECOND:.1f} s")
        return elapsed


def read_velocity(step: Step, chain: Chain, moment: int) -> None:
    before, after = _level(chain.at(moment - VELOCITY_SPAN)), _level(chain.at(moment))
    step.set_velocity(before, after, VELOCITY_SPAN / SECOND)


def _moment(chain: Chain | None, stamp: int) -> int | None:
    """When to read the odometry for a scan, or None if it is not known then."""
    if chain is None or not chain.latest():  # a fixed transform is no odometry
        return None
    if not chain.lacking(stamp, stamp):
        return stamp
    if stamp == 0:  # as in tf2, the latest
        return chain.latest()
    near = stamp - EXTRAPOLATION, stamp + EXTRAPOLATION
    return None if all(chain.lacking(each, each) for each in near) else stamp


def _level(pose: Pose) -> Pose:
    return planar(pose.x, pose.y, yaw_of(pose))
