"""The ways in which a driver may time its beams, and how likely each is before any is seen.

A beam's lag is the offset, from the stamp to the start of the sweep, plus its time into the sweep.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from circle_fit_ros.frames.timing import ELAPSED_AT_STAMP
from circle_fit_ros.frames.trails import Floats

PARTS = 24  # of the array; a sweep may begin at the edge of any
OFFSETS = 160  # candidates, about a fiftieth of a revolution apart
SLOWEST, FASTEST = 0.25, 0.02  # seconds a revolution; scans any slower were thinned out
CLOCK_ERROR = 0.05  # seconds by which stamps may be off beyond what a driver's habits explain
UNLIKE = 0.15  # the share by which two durations differ before they are told apart

# Prior weights. Most drivers begin at an end of the array, a few at its middle.
FROM_END, FROM_MIDDLE, FROM_ELSEWHERE, AT_ONCE = 1.0, 0.25, 0.005, 0.5
DESPITE_MESSAGE = 0.05  # that the sweep fills the time between scans, whatever the message says
DESPITE_SILENCE = 1e-4  # the same, or an offset, where the message claims no duration at all
ON_THE_MARK = 0.5  # that the stamp marks just the start, the middle or the end


@dataclass(frozen=True)
class Pace:
    """A sensor's `claimed` sweep and the `period` of its stamps, in seconds, and its `share` of a
    whole turn."""

    claimed: float
    period: float
    share: float

    def revolutions(self) -> list[float]:
        """The seconds that one turn of the beam may take, the likelier first."""
        stamped = min(max(self.period, FASTEST), SLOWEST)
        if not self.claimed:
            return [stamped]
        claimed = min(self.claimed / self.share, max(self.claimed, SLOWEST))
        is_other = FASTEST <= self.period <= SLOWEST and abs(stamped / claimed - 1) > UNLIKE
        return [claimed, stamped] if is_other else [claimed]

    def is_like(self, other: Pace) -> bool:
        """Whether what was learnt at the one holds at the other."""
        ratio = self.revolutions()[0] / other.revolutions()[0]
        return abs(ratio - 1) < 2 * UNLIKE and abs(self.share - other.share) < UNLIKE


class Orders:
    """Every order of the beams, a row each, and the candidates for the offset.

    An order has a direction (1 with time, -1 against it, 0 all at once), a place in the array at
    which the sweep starts, and the seconds of a revolution. `prior` is over orders and offsets.
    """

    def __init__(self, pace: Pace, stamp_marks: str) -> None:
        self.pace, self.stamp_marks = pace, stamp_marks
        revolutions = pace.revolutions()
        self.revolution = max(*revolutions, FASTEST)
        rows = [(0.0, 0.0, 0.0, AT_ONCE)]
        for index, revolution in enumerate(revolutions):
            trust = DESPITE_MESSAGE**index if pace.claimed else DESPITE_SILENCE
            for part in range(PARTS):
                weight = {0: FROM_END, PARTS // 2: FROM_MIDDLE}.get(part, FROM_ELSEWHERE) * trust
                rows.append((1.0, part / PARTS, revolution, weight))
                rows.append((-1.0, 1 - part / PARTS, revolution, weight))
        self.directions, self.starts, self.revolutions, weights = np.array(rows).T
        self.lengths = self.revolutions * np.where(self.starts % 1 == 0, pace.share, 1.0)

        # A driver that stamps late may be up to two revolutions behind the start of its sweep.
        earliest, latest = -2 * self.revolution - CLOCK_ERROR, self.revolution / 4 + CLOCK_ERROR
        self.step = (latest - earliest) / OFFSETS
        self.offsets = (np.arange(OFFSETS) + round(earliest / self.step)) * self.step
        self.prior = weights[:, None] * self._offset_prior()

    def times(self, places: Floats) -> Floats:
        """The seconds into the sweep at (..., 1, n) places, as (..., orders, n)."""
        turns = self.directions[:, None] * (places - self.starts[:, None]) * self.pace.share
        return np.asarray(np.where(turns < 0, turns + 1, turns) * self.revolutions[:, None])

    def blur(self, width: float) -> Floats:
        """The matrix that smooths over the offsets with this standard deviation."""
        gaps = np.arange(OFFSETS)
        bell = np.exp(-0.5 * np.minimum((gaps * self.step / max(width, 1e-9)) ** 2, 200))
        matrix = bell[np.abs(gaps[:, None] - gaps)]
        return np.asarray(matrix / matrix.sum(axis=0))

    def _offset_prior(self) -> Floats:
        # "start" is the default, which every saved file holds, so only the others state anything.
        is_stated = self.stamp_marks != "start"
        marks = [ELAPSED_AT_STAMP[self.stamp_marks]] if is_stated else ELAPSED_AT_STAMP.values()
        misses = np.array([self.offsets + mark * self.lengths[:, None] for mark in marks])
        width = self.step / 4 if is_stated else self.step
        peaks = np.exp(-0.5 * (misses / width) ** 2).sum(axis=0) + 1e-30
        peaks /= peaks.sum(axis=1, keepdims=True)
        if is_stated:
            return np.asarray(peaks)
        # At an unusual starting place, a stamp is on the mark only by coincidence.
        is_usual = (2 * self.starts % 1 == 0)[:, None]
        elsewhere = np.where(is_usual, 1 - ON_THE_MARK if self.pace.claimed else DESPITE_SILENCE, 1)
        return np.asarray((1 - elsewhere) * peaks + elsewhere / OFFSETS)
