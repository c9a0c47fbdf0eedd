"""One pass over a recording: messages into the pipeline, results into the outputs."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

from tqdm import tqdm

from circle_fit_ros import Config
from circle_fit_ros.offline.csv_writer import CsvWriter
from circle_fit_ros.offline.errors import CommandError, DamageError
from circle_fit_ros.offline.outputs import Output
from circle_fit_ros.offline.recording import Kind, Recording
from circle_fit_ros.offline.summary import Summary
from circle_fit_ros.pipeline import Pipeline, Result, Skip

_BAR = "{l_bar}{bar}| {remaining} left"


class Run:
    """Name the outputs, then `process`. `close` removes whatever is unfinished."""

    def __init__(self, recording: Recording, config: Config, inputs: Iterable[Path], force: bool):
        self._recording = recording
        self._pipeline = Pipeline(config)
        self._taken = [*recording.files, *inputs]
        self._force = force
        self.summary = Summary(recording, self._pipeline.statistics)
        self.outputs: list[Output] = []
        self._cleanup = ExitStack()
        self._listeners: list[Callable[[Result], None]] = [self.summary.add]
        self._finishers: list[Callable[[], None]] = []
        self._copy: Callable[[int, Kind, Any], None] | None = None

    def write_csv(self, path: Path) -> None:
        writer = self._cleanup.enter_context(closing(CsvWriter(self._reserve(path).draft)))
        self._listeners.append(writer.add)
        self._finishers.append(writer.close)

    def write_report(self, path: Path) -> None:
        from circle_fit_ros.offline.report import Report  # Jinja is slow to import.

        draft, report = self._reserve(path).draft, Report(self._pipeline.config)
        self._pipeline.explain = True
        self._listeners.append(report.add)
        self._finishers.append(lambda: report.write(draft, self.summary))

    def write_bag(self, path: Path) -> None:
        from circle_fit_ros.offline.bag_writer import BagWriter  # So are rosbags' writers.

        mcap = path.suffix == ".mcap"
        output = self._reserve(path, folder=not mcap)
        # rosbags names the file inside a bag after its folder.
        folder = output.draft / path.resolve().stem
        output.draft = folder / f"{folder.name}.mcap" if mcap else folder
        writer = BagWriter(folder, self._recording.topic, mcap)
        self._cleanup.callback(writer.close)
        self._copy = writer.copy
        self._listeners.append(writer.add)
        self._finishers.append(lambda: writer.finish(self.summary.damage))

    def process(self) -> None:
        """Read to the end or to a damaged spot, and keep the outputs."""
        summary = self.summary
        try:
            self._feed()
        except DamageError as error:
            summary.damage = str(error)
        self._deliver(self._pipeline.flush())
        if not summary.statistics.scans:
            causes = [summary.damage] if summary.damage else []
            causes += [f"every scan was skipped: {detail}" for detail in summary.skips.values()]
            raise CommandError("; ".join(causes) or f"{self._recording.topic} has no messages")
        for finish in self._finishers:
            finish()
        for output in self.outputs:
            output.keep(partial=bool(summary.damage))

    def close(self) -> None:
        self._cleanup.close()

    def _reserve(self, path: Path, folder: bool = False) -> Output:
        output = Output(path, self._force, self._taken, folder)
        self._cleanup.callback(output.close)
        self._taken.append(path)
        self.outputs.append(output)
        return output

    def _feed(self) -> None:
        pipeline, start = self._pipeline, None
        messages = self._recording.messages(bool(pipeline.config.target_frame or self._copy))
        bar = tqdm(total=1, bar_format=_BAR, leave=False, disable=None)  # None: only on a terminal
        with closing(messages), bar:
            for time, kind, message in messages:
                now = time / 1e9
                if kind is Kind.SCAN:
                    finished = pipeline.push(message, now)
                    start = now if start is None else start
                    self.summary.duration = now - start
                    bar.update(self._recording.progress - bar.n)
                else:
                    pipeline.add_transforms(message, static=kind is Kind.TF_STATIC)
                    finished = pipeline.poll(now)
                if self._copy:
                    self._copy(time, kind, message)
                self._deliver(finished)

    def _deliver(self, finished: Iterable[Result | Skip]) -> None:
        for result in finished:
            if isinstance(result, Skip):
                self.summary.skip(result)
            else:
                for listener in self._listeners:
                    listener(result)
