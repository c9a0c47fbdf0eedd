"""Which results are still current, among those of several sensors, layers or sectors."""

import math
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from circle_fit_ros.pipeline import Result

# A sector has stopped once it has missed MISSED_SWEEPS, within these bounds.
MISSED_SWEEPS = 2.5
LEAST_PATIENCE, MOST_PATIENCE = 300_000_000, 10_000_000_000  # ns
MAX_SCANS = 1024  # of other sectors, for stamps that stand still


class Sector(NamedTuple):
    source: str
    middle: float
    half_width: float

    def repeats(self, other: "Sector") -> bool:
        """Whether they share half of the narrower one: ends may wander, and neighbours touch."""
        apart = abs(math.remainder(self.middle - other.middle, math.tau))
        reach = self.half_width + other.half_width
        shared = reach - apart + max(reach - (math.tau - apart), 0)  # on both sides of the lidar
        return shared >= min(self.half_width, other.half_width)


def sector_of(result: "Result") -> Sector:
    scan = result.scan
    half_sweep = scan.angle_increment * (len(scan.ranges) - 1) / 2
    source = f"{result.topic} {result.scan_frame}"
    return Sector(source, scan.angle_min + half_sweep, abs(half_sweep))


class Entry(NamedTuple):
    """A sector's latest result, and the time and the count of scans at which it came."""

    sector: Sector
    result: "Result"
    time: int
    scans: int
    patience: float


class Sectors:
    """Keeps the latest result of each sector of each source."""

    def __init__(self) -> None:
        self.patience = 0.0
        """How long the latest sector may go unrenewed, in nanoseconds."""
        self._time = 0  # the newest stamp of any source, since their clocks may disagree
        self._count = 0
        self._latest: dict[str, list[Entry]] = {}

    def update(self, result: "Result", sector: Sector) -> None:
        if result.restarted:
            self._latest, self._time = {}, 0
        self._time, self._count = max(self._time, result.stamp), self._count + 1
        kept, period = [], 0
        for entry in self._latest.pop(sector.source, ()):
            if sector.repeats(entry.sector):
                period = result.stamp - entry.result.stamp
            elif self._is_current(entry):
                kept.append(entry)
        self.patience = min(max(MISSED_SWEEPS * period, LEAST_PATIENCE), MOST_PATIENCE)
        kept.append(Entry(sector, result, self._time, self._count, self.patience))
        self._latest[sector.source] = kept
        if len(self._latest) > MAX_SCANS:
            del self._latest[next(iter(self._latest))]

    def current(self) -> "list[Result]":
        """The results to show, ending with the latest."""
        entries = (entry for source in self._latest.values() for entry in source)
        return [entry.result for entry in entries if self._is_current(entry)]

    def _is_current(self, entry: Entry) -> bool:
        return self._time - entry.time <= entry.patience and self._count - entry.scans <= MAX_SCANS
