"""How the robot moved from one scan to the next, and where the lidar sat on it."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import atan2, cos, sin

    from circle_fit_ros.geometry.pose import Pose, make_pose
else:
    from cython.cimports.circle_fit_ros.geometry.pose import Pose, make_pose
    from cython.cimports.libc.math import atan2, cos, sin


def planar(x: float, y: float, yaw: float) -> Pose:
    return make_pose(x, y, 0, 0, 0, sin(yaw / 2), cos(yaw / 2))


def yaw_of(pose: Pose) -> float:
    x, y, _ = pose.rotate(1, 0, 0)
    return atan2(y, x)


class Step:
    """One scan's place in the drive. The body is the frame whose pose is sought.

    `mount` is the lidar in the body at the newest stamp, which this scan is `late` for by some
    seconds that the odometry does not account for. `sensor` numbers the lidar. With odometry,
    `odom` is the body's pose in it, (dx, dy, turn) its motion over the last `seconds`, and
    (vx, vy, spin) its velocity; without, these are None and zeros.
    """

    odom: Pose | None

    def __init__(self, mount: Pose, sensor: int = 0, seconds: float = 0, late: float = 0) -> None:
        self.mount, self.sensor, self.seconds, self.late = mount, sensor, seconds, late
        self.odom = None
        self.dx = self.dy = self.turn = self.vx = self.vy = self.spin = 0.0

    def set_motion(self, before: Pose, after: Pose) -> None:
        moved = before.inverse().compose(after)
        self.odom, self.dx, self.dy, self.turn = after, moved.x, moved.y, yaw_of(moved)

    def set_velocity(self, before: Pose, after: Pose, seconds: float) -> None:
        moved = before.inverse().compose(after)
        turn = yaw_of(moved)
        # Along an arc, the chord points as the body did half way.
        x, y, _ = planar(0, 0, -turn / 2).rotate(moved.x, moved.y, 0)
        self.vx, self.vy, self.spin = x / seconds, y / seconds, turn / seconds
