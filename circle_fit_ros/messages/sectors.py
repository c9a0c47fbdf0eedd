"""Which results are still current, for drivers that send one sweep in several messages."""

import math
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from circle_fit_ros.pipeline import Result

# A sector that is not sent again within either limit has stopped. The count serves equal stamps.
MAX_AGE = 300_000_000  # ns: a sweep of the slowest sector drivers, several times over
MAX_SCANS = 64


class Sector(NamedTuple):
    frame: str
    middle: float
    half_width: float

    def repeats(self, other: "Sector") -> bool:
        """Whether they share half of the narrower one: ends may wander, and neighbours touch."""
        apart = abs(math.remainder(self.middle - other.middle, math.tau))
        reach = self.half_width + other.half_width
        shared = reach - apart + max(reach - (math.tau - apart), 0)  # on both sides of the lidar
        return self.frame == other.frame and shared >= min(self.half_width, other.half_width)


def sector_of(result: "Result") -> Sector:
    scan = result.scan
    half_sweep = scan.angle_increment * (len(scan.ranges) - 1) / 2
    return Sector(result.scan_frame, scan.angle_min + half_sweep, abs(half_sweep))


class Sectors:
    """Keeps the latest result of each sector of each frame."""

    def __init__(self) -> None:
        self._count = 0
        self._latest: list[tuple[int, Sector, Result]] = []

    def update(self, result: "Result", sector: Sector) -> "list[Result]":
        """The results to show, ending with this one."""
        self._count += 1
        self._latest = [
            (count, other, kept)
            for count, other, kept in self._latest
            if not (result.restarted or sector.repeats(other))
            and abs(result.stamp - kept.stamp) <= MAX_AGE
            and self._count - count <= MAX_SCANS
        ]
        self._latest.append((self._count, sector, result))
        return [kept for _, _, kept in self._latest]
