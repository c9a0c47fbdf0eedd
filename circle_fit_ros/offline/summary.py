"""What a run found, in a few lines."""

from collections import Counter
from collections.abc import Iterable

from circle_fit_ros.offline.job import Job
from circle_fit_ros.pipeline import Notice, Pipeline, Result, Skip
from circle_fit_ros.tracking.results import Landmark

Fact = tuple[str, str, str]  # a name, a value and the words that follow it

_REASONS_SHOWN = 4
_TIMINGS_SHOWN = 4
_NOISE_RANGES = (1, 3)  # m; within the reach of the smallest lidars


class Summary:
    def __init__(self, job: Job, pipeline: Pipeline) -> None:
        self.job = job
        self.statistics = pipeline.statistics
        self.duration = 0.0
        self.skips: dict[str, str] = {}  # The last detail of each cause.
        self.inventory: dict[int, list[Landmark]] | None = None  # by lap
        self.frames: dict[str, int] = {}  # The number of live tracks in each frame of the results.
        self._pipeline = pipeline
        self._topics = Counter(dict.fromkeys(job.topics, 0))
        self._laps: Counter[int] = Counter()
        self._notices: dict[str, str] = {}  # The last detail of each kind.
        self._ids: set[int] = set()  # of this lap's tracks
        self._earlier_tracks = 0
        self._states: Counter[str] = Counter()
        self._poses = self._docks = 0
        self._no_pose = ""  # The last reason for having none.

    @property
    def damage(self) -> str:
        return "; ".join(self.job.recording.damage)

    def add(self, result: Result) -> None:
        self._topics[result.topic] += 1
        self._laps[result.lap] += 1
        if result.restarted:
            self._earlier_tracks += len(self._ids)
            self._ids.clear()
            self.frames = dict.fromkeys(self.frames, 0)
        self.frames[result.frame] = result.tracked.count if result.tracked else 0
        if result.tracked:
            self._ids.update([track.id for track in result.tracked.changed])
        if fix := result.fix:
            self._states[fix.state] += 1
            self._poses += fix.pose is not None
            self._no_pose = self._no_pose if fix.pose else fix.reason
        self._docks += result.dock is not None

    def skip(self, skip: Skip) -> None:
        self.skips[skip.cause] = skip.detail

    def note(self, notices: Iterable[Notice]) -> None:
        for notice in notices:
            self._notices[notice.kind] = notice.detail

    def facts(self) -> list[Fact]:
        """The headline figures."""
        statistics = self.statistics
        near, far = (f"{1000 * statistics.noise_at(each):.1f} mm" for each in _NOISE_RANGES)
        topics = f" ({_counted(self._topics, '{count:,} on {name}')})" * (len(self._topics) > 1)
        average = statistics.circles / statistics.scans
        skipped = f"({_counted(statistics.skipped)})" if statistics.skipped else "scans"
        facts = [
            ("Scans", f"{statistics.scans:,}", f"in {self.duration:,.1f} s{topics}"),
            ("Circles", f"{statistics.circles:,}", f"({average:.2f} a scan)"),
            *self._findings(),
            ("Noise", near, f"at {_NOISE_RANGES[0]} m, {far} at {_NOISE_RANGES[1]} m"),
            ("Skipped", f"{statistics.skipped.total():,}", skipped),
        ]
        if dropped := +statistics.dropped:
            limits = _counted(dropped, "{count:,} by the limit on {name}")
            facts.append(("Dropped", f"{dropped.total():,}", f"({limits})"))
        return facts

    def warnings(self) -> list[str]:
        """What the figures do not explain."""
        lines = [*self.skips.values(), *self._notices.values()]
        lines += [f"{topic} gave no result" for topic, count in self._topics.items() if not count]
        if repeats := self.job.recording.repeats:
            lines.append(f"{repeats:,} scans were in more than one bag, and were used once")
        if self._no_pose and 2 * self._poses < self.statistics.scans:
            lines.append(f"no pose: {self._no_pose}")
        return lines

    def timings(self) -> list[str]:
        """When each lidar's beams are measured. It shows only in a fixed frame."""
        config, sensors = self.job.config, self._pipeline.sensors()
        if not (config.target_frame or config.landmark_map):
            return []
        lines = [
            f"{each.topic} in {each.frame}: " * (len(sensors) > 1) + each.timing
            for each in sensors
            if each.timing
        ]
        if len(lines) > _TIMINGS_SHOWN:
            lines[_TIMINGS_SHOWN:] = [f"and {len(lines) - _TIMINGS_SHOWN} more frames"]
        return lines

    def lines(self) -> list[str]:
        mark = " (PARTIAL)" if self.damage else ""
        rejections = self.statistics.rejections
        reasons = ", ".join(
            f"{reason} {count / rejections.total():.0%}"
            for reason, count in rejections.most_common(_REASONS_SHOWN)
        )
        rows = [(name, f"{value} {words}") for name, value, words in self.facts()]
        rows.append(("Rejected", f"{rejections.total():,} segments{': ' * bool(reasons)}{reasons}"))
        rows += [("Timing", line) for line in self.timings()]
        rows += [("Note", line) for line in self.warnings()]
        title = f"{', '.join(self.job.topics)} in {self.job.recording.name}{mark}"
        return [title, *(f"{name:<9} {text}" for name, text in rows)]

    def _findings(self) -> Iterable[Fact]:
        config, scans = self.job.config, self.statistics.scans
        if (laps := len(self._laps)) > 1:
            yield "Laps", f"{laps:,}", "(the stamps jumped back, and ids began again)"
        if config.track:
            tracks = self._earlier_tracks + len(self._ids)
            yield "Tracks", f"{tracks:,}", f"({sum(self.frames.values()):,} at the end)"
        if self.inventory is not None:
            count = sum(map(len, self.inventory.values()))
            over = ", over all laps" if laps > 1 else ""
            yield "Landmarks", f"{count:,}", f"in {', '.join(self.frames)}{over}"
        if config.landmark_map:
            share = f"{_percent(self._poses, scans)} of scans"
            yield "Poses", f"{self._poses:,}", f"({share}; {_counted(self._states)})"
        if config.dock_posts:
            yield "Dock", f"{self._docks:,}", f"({_percent(self._docks, scans)} of scans)"


def _counted(counts: Counter[str], form: str = "{count:,} {name}") -> str:
    return ", ".join(form.format(count=count, name=name) for name, count in counts.items())


def _percent(part: int, whole: int) -> str:
    """Rounded down, so that 100% means all."""
    return f"{100 * part // whole}%"
