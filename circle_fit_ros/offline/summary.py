"""What a run found, in a few lines."""

from circle_fit_ros.offline.recording import Recording
from circle_fit_ros.pipeline import Result, Skip, Statistics

_REASONS_SHOWN = 4
_NOISE_RANGES = (1, 3)  # m; within the reach of the smallest lidars


class Summary:
    def __init__(self, recording: Recording, statistics: Statistics) -> None:
        self.recording = recording
        self.statistics = statistics
        self.damage = ""
        self.duration = 0.0
        self.skips: dict[str, str] = {}  # The last detail of each cause.
        self._tracks = 0
        self._live: dict[str, set[int]] = {}  # The ids of the tracks in each frame.

    def add(self, result: Result) -> None:
        if result.restarted:
            self._live.clear()
        if result.tracks is not None:
            ids = {track.id for track in result.tracks}
            self._tracks += len(ids.difference(self._live.get(result.frame, ())))
            self._live[result.frame] = ids

    def skip(self, skip: Skip) -> None:
        self.skips[skip.cause] = skip.detail

    def facts(self) -> list[tuple[str, str, str]]:
        """The headline figures: each a name, a value and the words that follow it."""
        statistics = self.statistics
        near, far = (f"{1000 * statistics.noise_at(each):.1f} mm" for each in _NOISE_RANGES)
        skipped = ", ".join(f"{count:,} {cause}" for cause, count in statistics.skipped.items())
        average = statistics.circles / statistics.scans
        facts = [
            ("Scans", f"{statistics.scans:,}", f"in {self.duration:,.1f} s"),
            ("Circles", f"{statistics.circles:,}", f"({average:.2f} a scan)"),
            ("Noise", near, f"at {_NOISE_RANGES[0]} m, {far} at {_NOISE_RANGES[1]} m"),
            ("Skipped", f"{statistics.skipped.total():,}", f"({skipped})" if skipped else "scans"),
        ]
        if self._live:
            left = sum(map(len, self._live.values()))
            facts.insert(2, ("Tracks", f"{self._tracks:,}", f"({left:,} at the end)"))
        return facts

    def lines(self) -> list[str]:
        mark = " (PARTIAL)" if self.damage else ""
        rejections = self.statistics.rejections
        reasons = ", ".join(
            f"{reason} {count / rejections.total():.0%}"
            for reason, count in rejections.most_common(_REASONS_SHOWN)
        )
        return [
            f"{self.recording.topic} in {self.recording.name}{mark}",
            *(f"{name:<9} {value} {words}" for name, value, words in self.facts()),
            *(f"{'':<9} {detail}" for detail in self.skips.values()),
            f"{'Rejected':<9} {rejections.total():,} segments{': ' if reasons else ''}{reasons}",
        ]
