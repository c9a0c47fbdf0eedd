"""A progress bar, shown only on a terminal."""

import sys
import time

from circle_fit_ros.offline.recording import Recording

_WIDTH = 30
_PERIOD = 0.1  # s


class ProgressBar:
    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        self._due = 0.0 if sys.stderr.isatty() else float("inf")
        self._line = ""

    def update(self, scans: int) -> None:
        if (now := time.monotonic()) >= self._due:
            self._due = now + _PERIOD
            share = self._recording.progress
            self._line = f"[{'#' * round(share * _WIDTH):-<{_WIDTH}}] {share:4.0%}  {scans:,} scans"
            print(f"\r{self._line}", end="", file=sys.stderr, flush=True)

    def close(self) -> None:
        if self._line:
            print(f"\r{' ' * len(self._line)}\r", end="", file=sys.stderr, flush=True)
