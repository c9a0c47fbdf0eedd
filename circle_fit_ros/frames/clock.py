"""Makes sense of one sensor's stamps. Times are integer nanoseconds; `now` is in seconds."""

from __future__ import annotations

from collections import deque
from enum import Enum
from typing import Any

import numpy as np
from numpy.typing import NDArray

SECOND = 1_000_000_000
RESTART_JUMP = SECOND // 2  # a shorter step back is a message out of order
MAX_UNSTAMPED_STEP = 0.2  # seconds; a longer wait is a pause
SHORTEST_LAP = 3  # scans with rising stamps; fewer may be one message sent twice
PERIOD_STEPS = 5  # the period is their median, so that a gap or two leave it alone


def stamp_of(header: Any) -> int:
    stamp = header.stamp
    return int(stamp.sec * SECOND + stamp.nanosec)


class Jump(Enum):
    """How a stamp breaks with those before it."""

    BACK = "back"
    TO_START = "back to the first scan"
    AHEAD = "ahead"


class ScanClock:
    """Tells a jump from disorder, and keeps time when the stamps do not."""

    def __init__(self) -> None:
        self.stamp = 0
        """The last one that was not zero."""
        self.arrival = 0.0
        self.time = 0
        """The last scan's stamp or, if that was zero or stuck, the one before plus the wait."""
        self.scans = 0
        self._newest = self._second_newest = 0
        self._first: tuple[int, NDArray[np.float32]] | None = None
        self._steps: deque[int] = deque(maxlen=PERIOD_STEPS)

    @property
    def period(self) -> int:
        """The usual step between stamps; 0 until there has been one."""
        return sorted(self._steps)[(len(self._steps) - 1) // 2] if self._steps else 0

    @property
    def reached(self) -> int:
        """How far the stamps have come. One that stands far ahead of all others does not count."""
        alone = self._newest - self._second_newest > RESTART_JUMP
        return self._second_newest if alone else self._newest

    def jump(self, stamp: int, content: NDArray[np.float32], now: float) -> Jump | None:
        """How a scan breaks with this clock, if it does. `content` tells one scan from another."""
        if stamp > self.stamp:
            # A gap in the stamps is no jump if the scans really stayed away for as long.
            surplus = stamp - self.stamp - RESTART_JUMP
            leaps = surplus > 0 and 0 < self.period < surplus
            return Jump.AHEAD if leaps and surplus > (now - self.arrival) * SECOND else None
        # A lap that is very short, or begins at zero, shows only by its first scan coming again.
        if (
            self._first is not None
            and stamp == self._first[0]
            and len(self._steps) >= SHORTEST_LAP - 1
            and np.array_equal(content, self._first[1], equal_nan=True)
        ):
            return Jump.TO_START
        return Jump.BACK if 0 < stamp < self.reached - RESTART_JUMP else None

    def advance(self, stamp: int, content: NDArray[np.float32], now: float) -> None:
        """Takes in a scan whose stamp is believed."""
        if self._first is None:
            self._first, self.time = (stamp, content.copy()), stamp
        elif stamp in (0, self.stamp):
            self.time += int(min(max(now - self.arrival, 0), MAX_UNSTAMPED_STEP) * SECOND)
        else:
            self.time = stamp
            if stamp > self.stamp > 0:
                self._steps.append(stamp - self.stamp)
        if stamp > self._newest:
            self._newest, self._second_newest = stamp, self._newest
        elif self._second_newest < stamp < self._newest:
            self._second_newest = stamp
        self.stamp, self.arrival = stamp or self.stamp, now
        self.scans += 1

    def reset(self) -> None:
        """Forgets how far the stamps had come, since the sensor's clock has been set."""
        self.stamp = self._newest = self._second_newest = 0
