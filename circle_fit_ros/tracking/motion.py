"""A constant-velocity Kalman filter that grows livelier when its object manoeuvres."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import exp

    from circle_fit_ros.geometry.pose import Pose
else:
    from cython.cimports.libc.math import exp

UNKNOWN_SPEED = 1.5  # m/s, the spread of a new object's velocity: a brisk walk
# Spectral densities of the acceleration in m²/s³, from a coasting cart to a swinging leg.
CALM = 0.01
LIVELIEST = 10.0
CALMING_TIME = 0.15  # seconds
# A leg at rest will swing again, so the liveliest moment is remembered for longer (seconds).
LIVELY_MEMORY = 2.0
UNKNOWN_AGILITY = 3.0  # m²/s³, feared of a new object until it has kept its course for a while
SURPRISE = 14.0  # chi-square of two degrees, exceeded by chance once in a thousand
WOBBLE = 0.007  # m; at 40 Hz a stray fit would otherwise pass for a violent swerve


class Motion:
    """Both axes share one covariance of position and velocity: `pp`, `pv` and `vv`.

    `agility` is how hard it manoeuvres now, and `temper` how hard it may once it is out of sight.
    """

    def __init__(self, x: float, y: float, variance: float) -> None:
        self.x, self.y, self.vx, self.vy = x, y, 0.0, 0.0
        self.pp, self.pv, self.vv = variance, 0.0, UNKNOWN_SPEED**2
        self.agility, self.temper, self.temper_time = CALM, UNKNOWN_AGILITY, CALMING_TIME

    def variance_after(self, seconds: float) -> float:
        """The variance of the predicted position, along either axis."""
        return self.pp + seconds * (2 * self.pv + seconds * (self.vv + seconds * self.agility / 3))

    def swerve_after(self, seconds: float) -> float:
        """What a change of course may add to that variance."""
        return max(self.temper - self.agility, 0.0) * seconds**3 / 3

    def update(self, x: float, y: float, variance: float, seconds: float) -> None:
        """Takes in a position measured `seconds` after the last: before it, if negative."""
        miss_x, miss_y = x - self.x - self.vx * seconds, y - self.y - self.vy * seconds
        seconds = max(seconds, 0.0)
        self.agility = max(self.agility * exp(-seconds / CALMING_TIME), CALM)
        miss, expected = miss_x**2 + miss_y**2, self.variance_after(seconds) + variance
        if seconds > 0 and miss > SURPRISE * (expected + WOBBLE**2):
            # Just enough acceleration to explain the miss.
            self.agility = min(self.agility + 3 * (miss / 2 - expected) / seconds**3, LIVELIEST)
        self.temper *= exp(-seconds / self.temper_time)
        if self.agility > max(self.temper, 10 * CALM):
            self.temper, self.temper_time = self.agility, LIVELY_MEMORY

        pp = self.variance_after(seconds)
        pv = self.pv + seconds * (self.vv + seconds * self.agility / 2)
        gain, velocity_gain = pp / (pp + variance), pv / (pp + variance)
        self.x += self.vx * seconds + gain * miss_x
        self.y += self.vy * seconds + gain * miss_y
        self.vx += velocity_gain * miss_x
        self.vy += velocity_gain * miss_y
        self.pp, self.pv = (1 - gain) * pp, (1 - gain) * pv
        self.vv += seconds * self.agility - velocity_gain * pv

    def carry(self, shift: Pose) -> None:
        """Moves it with the frame."""
        self.x, self.y, _ = shift.apply(self.x, self.y, 0)
        self.vx, self.vy, _ = shift.rotate(self.vx, self.vy, 0)
