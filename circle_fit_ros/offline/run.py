"""One pass over a recording: messages into the pipeline, results into the outputs."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING

from tqdm import tqdm

from circle_fit_ros.frames.buffer import frame_name
from circle_fit_ros.offline import csv_writer
from circle_fit_ros.offline.errors import CommandError
from circle_fit_ros.offline.job import Job
from circle_fit_ros.offline.outputs import Output
from circle_fit_ros.offline.summary import Summary
from circle_fit_ros.offline.topics import SENSOR_KINDS, Kind
from circle_fit_ros.offline.window import WHOLE
from circle_fit_ros.pipeline import Pipeline, Result, Skip

if TYPE_CHECKING:
    from circle_fit_ros.offline.bag_writer import BagWriter

_BAR = "{l_bar}{bar}| {remaining} left"


class Run:
    """Name the outputs, then `process`. `close` removes whatever is unfinished."""

    def __init__(self, job: Job, inputs: Iterable[Path], force: bool):
        self._job = job
        try:
            self._pipeline = Pipeline(job.config, keeps_inventory=job.needs_inventory)
        except ValueError as error:  # The map file or the dock's pattern.
            raise CommandError(str(error)) from None
        self._taken = [*job.recording.files, *inputs]
        if job.config.landmark_map:
            self._taken.append(Path(job.config.landmark_map).expanduser())
        self._force = force
        self.summary = Summary(job, self._pipeline)
        self.outputs: list[Output] = []
        self._cleanup = ExitStack()
        self._listeners: list[Callable[[Result], None]] = [self.summary.add]
        self._finishers: list[Callable[[], None]] = []
        self._bag: BagWriter | None = None
        self._prepare: Callable[[int], None] | None = None

    def write_csv(self, path: Path) -> None:
        self._write_rows(csv_writer.CircleWriter, path)

    def write_poses(self, path: Path) -> None:
        self._write_rows(csv_writer.PoseWriter, path)

    def write_docks(self, path: Path) -> None:
        self._write_rows(csv_writer.DockWriter, path)

    def write_landmarks(self, path: Path) -> None:
        draft, frame = self._reserve(path).draft, frame_name(self._job.config.target_frame)
        self._finishers.append(
            lambda: csv_writer.write_inventory(draft, frame, self.summary.inventory or {})
        )

    def write_report(self, path: Path) -> None:
        from circle_fit_ros.offline.report import Report  # Jinja is slow to import.

        draft, report = self._reserve(path).draft, Report(self._job, self._pipeline)
        self._prepare = report.prepare
        self._listeners.append(report.add)
        self._finishers.append(lambda: report.write(draft, self.summary))

    def write_bag(self, path: Path) -> None:
        from circle_fit_ros.offline.bag_writer import BagWriter  # So are rosbags' writers.

        mcap = path.suffix == ".mcap"
        output = self._reserve(path, folder=not mcap)
        # rosbags names the file inside a bag after its folder.
        folder = output.draft / path.resolve().stem
        output.draft = folder / f"{folder.name}.mcap" if mcap else folder
        self._bag = writer = BagWriter(folder, mcap, self._pipeline)
        self._cleanup.callback(writer.close)
        self._listeners.append(writer.add)
        self._finishers.append(lambda: writer.finish(self.summary.damage))

    def process(self) -> None:
        """Read to the end or to a damaged spot, and keep the outputs."""
        summary = self.summary
        self._feed()
        self._deliver(self._pipeline.flush())
        if not summary.statistics.scans:
            raise CommandError(self._why_nothing())
        if self._job.needs_inventory and self._job.config.track:
            summary.inventory = self._pipeline.inventory()
        for finish in self._finishers:
            finish()
        for output in self.outputs:
            output.keep(partial=bool(summary.damage))

    def close(self) -> None:
        self._cleanup.close()

    def _write_rows(self, kind: type[csv_writer.CsvWriter], path: Path) -> None:
        writer = self._cleanup.enter_context(closing(kind(self._reserve(path).draft)))
        self._listeners.append(writer.add)
        self._finishers.append(writer.close)

    def _reserve(self, path: Path, folder: bool = False) -> Output:
        output = Output(path, self._force, self._taken, folder)
        self._cleanup.callback(output.close)
        self._taken.append(path)
        self.outputs.append(output)
        return output

    def _feed(self) -> None:
        recording, topics, window, config, _ = self._job
        pipeline, first = self._pipeline, None
        needs_transforms = config.target_frame or config.landmark_map or config.dock_posts
        messages = recording.messages(topics, bool(needs_transforms or self._bag), window)
        bar = tqdm(total=1, bar_format=_BAR, leave=False, disable=None)  # None: only on a terminal
        with closing(messages), bar:
            for time, kind, topic, message in messages:
                now = time / 1e9
                if self._prepare:
                    self._prepare(time)
                if kind in SENSOR_KINDS:
                    message.recorded = time  # for the report, which gets it back in the result
                    finished = pipeline.push(message, now, topic)
                    first = now if first is None else first
                    self.summary.duration = now - first
                    if not bar.disable:
                        bar.update(recording.progress - bar.n)
                else:
                    pipeline.add_transforms(message, static=kind is Kind.TF_STATIC)
                    finished = pipeline.poll(now)
                if self._bag:
                    self._bag.copy(int(max(time, window.start)), kind, topic, message)
                self._deliver(finished)

    def _deliver(self, finished: Iterable[Result | Skip]) -> None:
        for result in finished:
            if isinstance(result, Skip):
                self.summary.skip(result)
            else:
                for listener in self._listeners:
                    listener(result)
        self.summary.note(self._pipeline.take_notices())

    def _why_nothing(self) -> str:
        causes = list(self._job.recording.damage)
        causes += [f"every scan was skipped: {detail}" for detail in self.summary.skips.values()]
        when = "" if self._job.window == WHOLE else " between --start and --end"
        return "; ".join(causes) or f"{', '.join(self._job.topics)} has no messages{when}"
