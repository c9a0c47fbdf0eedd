"""What a drive shows of the errors of the circles, the map and the motion."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import exp
else:
    from cython.cimports.libc.math import exp

SURVEY = 0.02  # m, the map's error until the residuals show it
WORST_SURVEY = 0.1  # m
LEAST_GAIN, MOST_GAIN = 0.02, 25.0  # on the detector's variances
LEAST_MOTION, MOST_MOTION = 0.003, 100.0  # on the default variances of the motion
MEMORY = 200.0  # residuals that it takes to move an estimate most of the way
FASTEST = 0.3  # the most that one scan moves it
MOTION_RATE = 0.1


class Tally:
    """A weighted mean of squared residuals, each over what was expected of it."""

    weight: float
    total: float

    def add(self, weight: float, ratio: float) -> None:
        self.weight += weight
        self.total += weight * ratio

    def take(self) -> float:
        """The factor by which to change the variance that they speak of. Empties the tally."""
        factor = 1 + (self.total - self.weight) / max(MEMORY, self.weight / FASTEST)
        self.weight = self.total = 0
        return factor


class Errors:
    """A circle misses its post with the variance `gain * the detector's + var_survey`.

    `along` and `across` are those gains. The share `fresh` of the detector's part is new in each
    scan, and all else lasts. `shift` and `turn` are gains on the motion's noise.
    """

    def __init__(self) -> None:
        self.along = self.across = self.shift = self.turn = 1.0
        self.var_survey, self.fresh = SURVEY**2, 0.3
        self.tally_along, self.tally_across, self.tally_survey = Tally(), Tally(), Tally()
        self.tally_fresh = Tally()
        self.last_x = self.last_y = self.last_yaw = 0.0

    def hear(self, is_across: bool, share: float, ratio: float) -> None:
        """Takes a squared residual over its expectation, of which the detector gave that share."""
        if is_across:
            self.tally_across.add(share, ratio)
        else:
            self.tally_along.add(share, ratio)
        self.tally_survey.add(1 - share, ratio)

    def hear_again(self, share: float, change: float) -> None:
        """Takes the change of a post's residual between two scans, in standard deviations."""
        self.tally_fresh.add(share, change * change / (2 * share * self.fresh + 1e-9))

    def settle(self, posts_seen: int) -> None:
        """Moves the estimates to what was heard. A few posts cannot prove that a map is good."""
        self.along = min(max(self.along * self.tally_along.take(), LEAST_GAIN), MOST_GAIN)
        self.across = min(max(self.across * self.tally_across.take(), LEAST_GAIN), MOST_GAIN)
        least = (SURVEY / posts_seen) ** 2
        self.var_survey *= self.tally_survey.take()
        self.var_survey = min(max(self.var_survey, least), WORST_SURVEY**2)
        self.fresh = min(max(self.fresh * self.tally_fresh.take(), 0.01), 1.0)

    def hear_correction(self, x: float, y: float, yaw: float) -> None:
        """A filter that trusts the motion too much corrects the same way twice, and vice versa."""
        power = x * x + y * y + self.last_x**2 + self.last_y**2
        self.shift = adapted(self.shift, x * self.last_x + y * self.last_y, power)
        self.turn = adapted(self.turn, yaw * self.last_yaw, yaw * yaw + self.last_yaw**2)
        self.last_x, self.last_y, self.last_yaw = x, y, yaw


def adapted(gain: float, product: float, power: float) -> float:
    if power > 0:
        gain *= exp(MOTION_RATE * 2 * product / power)
    return min(max(gain, LEAST_MOTION), MOST_MOTION)
