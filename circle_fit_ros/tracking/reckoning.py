"""Follows a sensor's path through the frame, to notice when the frame jumps under it."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import atan2, cos, fabs, hypot, pi, remainder, sin, sqrt

    from circle_fit_ros.geometry.pose import Pose, make_pose
else:
    from cython.cimports.circle_fit_ros.geometry.pose import make_pose
    from cython.cimports.libc.math import atan2, cos, fabs, hypot, pi, remainder, sin, sqrt

LEVER = 2.0  # m, the distance of a typical landmark, which turns an angle into a length
SMALLEST_LEAP = 0.03  # m
LEAP_MEMORY = 0.5  # seconds for which a leap waits for landmarks that can confirm it
AT_REST = 1e-5  # m a scan
DRIFT = 0.02  # the error of good odometry, as a share of the way gone
# Until landmarks show otherwise, a step may be off by this share, as if shown by a step this long.
USUAL_SLIP, SLIP_DOUBT = 0.1, 0.2
SLIP_MEMORY = 0.98  # at each step


class Reckoning:
    """`leap` takes the pose that the sensor was heading for to the one that it has, or is None.

    `step` is the length of its last move, and `rest` the seconds for which it has not moved.
    `slip` is the share by which a step is off, through the wheels or a badly timed transform.
    """

    def __init__(self) -> None:
        self.x = self.y = self.heading = self.step = self.leap_size = self.leap_age = 0.0
        self.rest, self.slip = 1e9, USUAL_SLIP
        self.errors, self.steps = (USUAL_SLIP * SLIP_DOUBT) ** 2, SLIP_DOUBT**2  # sums of squares
        self.speeds = self.earlier_speeds = (0.0, 0.0, 0.0)  # forward, left and turning
        self.leap: Pose | None = None

    def advance(self, pose: Pose, seconds: float, continued: bool) -> None:
        ahead_x, ahead_y, _ = pose.rotate(1, 0, 0)
        heading = atan2(ahead_y, ahead_x)
        dx, dy, turn = pose.x - self.x, pose.y - self.y, remainder(heading - self.heading, 2 * pi)
        self.step = hypot(dx, dy) + LEVER * fabs(turn) if continued else 0.0
        self.rest = self.rest + max(seconds, 0.0) if self.step < AT_REST else 0.0
        self.leap_age += fabs(seconds)
        if self.leap is None or self.leap_age > LEAP_MEMORY:
            self.leap = None
            if continued:
                self.notice_leap(dx, dy, turn, seconds)
        if seconds > 0:
            c, s = cos(self.heading + turn / 2) / seconds, sin(self.heading + turn / 2) / seconds
            self.speeds = (c * dx + s * dy, c * dy - s * dx, turn / seconds)
        self.x, self.y, self.heading = pose.x, pose.y, heading

    def notice_leap(self, dx: float, dy: float, turn: float, seconds: float) -> None:
        """Compares a move with the one that the last speeds would have made."""
        forward, left, turning = self.speeds
        midway = self.heading + turning * seconds / 2
        c, s = cos(midway) * seconds, sin(midway) * seconds
        due_x, due_y, angle = c * forward - s * left, s * forward + c * left, turning * seconds
        size = hypot(dx - due_x, dy - due_y) + LEVER * fabs(turn - angle)
        if size > SMALLEST_LEAP:
            x, y = self.x + due_x, self.y + due_y
            self.leap = turn_about(x, y, turn - angle, dx - due_x, dy - due_y)
            self.leap_size, self.leap_age, self.earlier_speeds = size, 0.0, self.speeds

    def settle(self, leapt: bool) -> None:
        """Takes the landmarks' word on whether it was the frame that leapt, or the robot."""
        if leapt and self.leap_age == 0:
            self.speeds = self.earlier_speeds
        self.leap = None

    def learn_slip(self, shift: Pose | None) -> None:
        """Takes in the shift of the landmarks over the last step, if they showed one."""
        if self.step < AT_REST:
            return
        error = 0.0
        if shift is not None:
            x, y, _ = shift.apply(self.x, self.y, 0)
            error = hypot(x - self.x, y - self.y) + LEVER * fabs(angle_of(shift))
        self.errors = SLIP_MEMORY * self.errors + error * error
        self.steps = SLIP_MEMORY * self.steps + self.step * self.step
        self.slip = min(max(sqrt(self.errors / self.steps), DRIFT), 1.0)


def turn_about(x: float, y: float, angle: float, dx: float, dy: float) -> Pose:
    """The level motion that turns about (x, y), and then moves by (dx, dy)."""
    c, s = cos(angle), sin(angle)
    shift_x, shift_y = x + dx - (c * x - s * y), y + dy - (s * x + c * y)
    return make_pose(shift_x, shift_y, 0, 0, 0, sin(angle / 2), cos(angle / 2))


def angle_of(shift: Pose) -> float:
    """The angle by which a level motion turns."""
    return 2 * atan2(shift.qz, shift.qw)
