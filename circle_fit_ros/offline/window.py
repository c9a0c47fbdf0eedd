"""The stretch of a recording that --start and --end select."""

import math
from typing import NamedTuple

from circle_fit_ros.offline.topics import Kind

_LEAD_IN = 10_000_000_000  # ns of transforms before the first scan: what tf2 would hold
_FIRST_DATE = 1e8  # s; no recording lasts three years, so a larger time is a date


class Window(NamedTuple):
    """Times of recording, in nanoseconds. Both ends belong to it."""

    start: float
    end: float
    last: float
    """The last scans may wait until then for their transforms."""

    def wants(self, time: int, kind: Kind) -> bool:
        """Whether a message that is no later than `last` is needed."""
        if kind is Kind.TF_STATIC:
            return True
        if kind is Kind.TF:
            return time >= self.start - _LEAD_IN
        return self.start <= time <= self.end


WHOLE = Window(-math.inf, math.inf, math.inf)


def window_of(origin: int, start: float | None, end: float | None, timeout: float) -> Window:
    """From seconds after the recording's `origin`, or since 1970."""

    def time(seconds: float) -> int:
        # To the microsecond, which is all that a float holds of a date.
        return 1000 * round(seconds * 1e6) + (origin if seconds < _FIRST_DATE else 0)

    until = WHOLE.end if end is None else time(end)
    return Window(WHOLE.start if start is None else time(start), until, until + timeout * 1e9)
