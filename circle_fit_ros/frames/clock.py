"""Makes sense of one sensor's stamps. Times are integer nanoseconds."""

from __future__ import annotations

from typing import Any

import numpy as np

SECOND = 1_000_000_000
RESTART_JUMP = SECOND // 2  # a shorter step back is a message out of order
MAX_UNSTAMPED_STEP = 0.2  # seconds; a longer wait is a pause
SHORTEST_LAP = 3  # scans with rising stamps; fewer may be one message sent twice


def stamp_of(header: Any) -> int:
    stamp = header.stamp
    return int(stamp.sec * SECOND + stamp.nanosec)


class ScanClock:
    """Tells a replay's new lap from disorder, and keeps time when the stamps do not."""

    def __init__(self) -> None:
        self.newest = 0
        self._time = 0
        self._stamp = 0
        self._arrival: float | None = None
        self._first: tuple[int, Any] | None = None
        self._advances = 0

    def is_restart(self, stamp: int, ranges: Any) -> bool:
        """Whether this scan begins a new lap."""
        if 0 < stamp < self.newest - RESTART_JUMP:
            return True
        # A lap that is very short, or begins at zero, shows by its first scan coming again.
        return (
            self._first is not None
            and stamp == self._first[0]
            and self._advances >= SHORTEST_LAP
            and np.array_equal(ranges, self._first[1], equal_nan=True)
        )

    def advance(self, stamp: int, ranges: Any, now: float) -> int:
        """The scan's time: its stamp or, if that is zero or stuck, the last plus the wait since."""
        if self._arrival is None:
            self._first, self._time = (stamp, ranges.copy()), stamp
        elif stamp in (0, self._stamp):
            self._time += int(min(max(now - self._arrival, 0), MAX_UNSTAMPED_STEP) * SECOND)
        else:
            self._time = stamp
        if stamp > self.newest:
            self.newest = stamp
            self._advances += 1
        self._stamp, self._arrival = stamp, now
        return self._time
