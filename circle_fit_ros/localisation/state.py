"""What the filter estimates, and how that changes as the robot moves.

After the pose come the body's velocity less the odometry's, then the odometry's steady errors,
then two numbers for each lidar. Without odometry, the velocity alone carries the pose on.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from math import cos, fabs, hypot, sin

    from circle_fit_ros.localisation.motion import Step
    from circle_fit_ros.localisation.view import Spot, View
else:
    from cython.cimports.circle_fit_ros.localisation.motion import Step
    from cython.cimports.circle_fit_ros.localisation.view import Spot, View
    from cython.cimports.libc.math import cos, fabs, hypot, sin

X, Y, YAW, VX, VY, SPIN = range(6)
# The errors in distance and sideways for each metre, and in yaw for each metre and each radian.
SCALE, SIDE, VEER, TURN = range(6, 10)
LIDARS = 10
# A lidar's two: how many sweeps later its last beam is measured than its first, and the error
# that all its ranges share.
SLOPE, OFFSET = range(2)

# Standard deviations at the start: from VX to TURN with odometry and without, and for a lidar.
WITH_ODOMETRY = (0.0, 0.0, 0.003, 0.03, 0.02, 0.01, 0.05)
WITHOUT_ODOMETRY = (1.5, 1.5, 1.0, 0.0, 0.0, 0.0, 0.0)
LIDAR = (0.8, 0.01)
# Noise, as the standard deviation that one metre, radian or second adds.
SHIFT_BY_METRE, SHIFT_BY_RADIAN, SHIFT_BY_SECOND = 0.02, 0.01, 0.003
TURN_BY_METRE, TURN_BY_RADIAN, TURN_BY_SECOND = 0.007, 0.02, 0.001
SPEED_BY_SECOND, SPIN_BY_SECOND = 0.5, 0.7  # without odometry
STEADY_FOR = 300.0  # metres or seconds, over which the steady errors change by their own size


class State:
    """The filter's `mean`. `move` also sets the step's `transition` matrix."""

    def __init__(self, x: float, y: float, yaw: float) -> None:
        self.size = 0
        self.array: NDArray[np.float64] = np.array([x, y, yaw])
        self.resize(LIDARS)
        self.sigmas = np.array(WITH_ODOMETRY)

    def resize(self, size: int) -> None:
        self.mean = self.array = np.pad(self.array, (0, size - len(self.array)))
        self.slopes = self.transition = np.eye(size)
        self.variances = np.zeros(size)
        self.size = size

    def lidar(self, step: Step) -> int:
        """Where the numbers of this step's lidar begin."""
        return LIDARS + 2 * step.sensor

    def velocity(self, step: Step) -> tuple[float, float, float]:
        return step.vx + self.mean[VX], step.vy + self.mean[VY], step.spin + self.mean[SPIN]

    def lag(self, view: View, spot: Spot) -> float:
        """How long after the newest stamp the spot was measured, if a stamp starts its sweep."""
        slope: float = self.mean[self.lidar(view.step) + SLOPE]
        return spot.lag + view.untimed * (fabs(slope) / 2 + slope * spot.phase)

    def move(self, step: Step) -> None:
        mean, slopes, seconds = self.mean, self.slopes, step.seconds
        dx = step.dx * (1 + mean[SCALE]) - step.dy * mean[SIDE] + mean[VX] * seconds
        dy = step.dy * (1 + mean[SCALE]) + step.dx * mean[SIDE] + mean[VY] * seconds
        extra = step.turn * mean[TURN] + step.dx * mean[VEER] + mean[SPIN] * seconds
        c, s = cos(mean[YAW] + extra / 2), sin(mean[YAW] + extra / 2)
        east, north = c * dx - s * dy, s * dx + c * dy
        mean[X] += east
        mean[Y] += north
        mean[YAW] += step.turn + extra

        slopes[X, YAW], slopes[Y, YAW] = -north, east
        self.set_shift(VX, c * seconds, s * seconds)
        self.set_shift(VY, -s * seconds, c * seconds)
        self.set_shift(SCALE, c * step.dx - s * step.dy, s * step.dx + c * step.dy)
        self.set_shift(SIDE, -slopes[Y, SCALE], slopes[X, SCALE])
        self.set_turn(SPIN, seconds)
        self.set_turn(VEER, step.dx)
        self.set_turn(TURN, step.turn)

    def set_shift(self, column: int, east: float, north: float) -> None:
        self.slopes[X, column], self.slopes[Y, column] = east, north

    def set_turn(self, column: int, turn: float) -> None:
        self.slopes[YAW, column] = turn
        self.set_shift(column, self.slopes[X, YAW] * turn / 2, self.slopes[Y, YAW] * turn / 2)

    def set_noise(self, step: Step, shift_gain: float, turn_gain: float) -> None:
        variances, seconds = self.variances, step.seconds
        self.variances[:] = 0
        if step.odom is None:
            variances[VX] = variances[VY] = shift_gain * SPEED_BY_SECOND**2 * seconds
            variances[SPIN] = turn_gain * SPIN_BY_SECOND**2 * seconds
            return
        metres, radians = hypot(step.dx, step.dy), fabs(step.turn)
        variances[X] = variances[Y] = shift_gain * (
            SHIFT_BY_METRE**2 * metres + SHIFT_BY_RADIAN**2 * radians + SHIFT_BY_SECOND**2 * seconds
        )
        variances[YAW] = turn_gain * (
            TURN_BY_METRE**2 * metres + TURN_BY_RADIAN**2 * radians + TURN_BY_SECOND**2 * seconds
        )
        for index in range(SPIN, LIDARS):
            passed = seconds if index == SPIN else metres + radians
            variances[index] = self.sigmas[index - VX] ** 2 * passed / STEADY_FOR
