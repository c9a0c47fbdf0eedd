"""Compares the sensors' clocks, so that one that is off does not disturb the others."""

from __future__ import annotations

from collections import deque
from statistics import median_low

from circle_fit_ros.frames.clock import MAX_UNSTAMPED_STEP, SECOND, ScanClock

# Drivers differ by a few tenths of a second in how long their scans take to arrive.
PLAIN_OFFSET = SECOND // 2
DRIFT = SECOND // 5  # an offset stays as it is, for the sweep timer's sake, until it is this wrong
RESOLUTION = SECOND // 100  # arrivals are no steadier, and a replay should give the same offset
COMPARISONS = 9  # an offset is their median, so that a pause or a hiccup leaves it alone


class ClockOffset:
    """By how many nanoseconds one sensor's stamps run `ahead` of the common time."""

    def __init__(self, clock: ScanClock) -> None:
        self.clock = clock
        self.ahead = 0
        self._leads: deque[int] = deque(maxlen=COMPARISONS)
        self._compared_with = -1

    @property
    def time(self) -> int:
        """The common time of this sensor's last scan."""
        return self.clock.time - self.ahead

    def compare(self, reference: ClockOffset) -> None:
        """Compares the scan just taken in with the reference's last, if that one is new."""
        theirs = reference.clock
        if theirs.scans == self._compared_with or not theirs.stamp:
            return
        self._compared_with = theirs.scans
        # A replay may be paused or slowed, and the stamps then fall behind the arrivals.
        longest = theirs.period or int(MAX_UNSTAMPED_STEP * SECOND)
        since = min(int((self.clock.arrival - theirs.arrival) * SECOND), longest)
        self._leads.append(self.clock.time - reference.time - since)
        lead = round(median_low(self._leads) / RESOLUTION) * RESOLUTION
        if not self.ahead:
            self.ahead = lead if abs(lead) > PLAIN_OFFSET else 0
        elif abs(lead) < PLAIN_OFFSET - DRIFT:
            self.ahead = 0
        elif abs(lead - self.ahead) > DRIFT or len(self._leads) < COMPARISONS:
            self.ahead = lead

    def restart(self, ahead: int) -> None:
        """Drops the comparisons so far, since this clock or the reference is another now."""
        self.ahead, self._compared_with = ahead, -1
        self._leads.clear()
