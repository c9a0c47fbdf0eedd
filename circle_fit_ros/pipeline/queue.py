"""Holds each scan until its transforms have come, or its time is up."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable

from circle_fit_ros.pipeline.inputs import StampedCloud
from circle_fit_ros.pipeline.job import Job, Wait
from circle_fit_ros.pipeline.results import Result, Skip
from circle_fit_ros.pipeline.sensor import Sensor

# For each sensor: a second's worth of the fastest sector scanners, and of any 3D lidar.
MAX_WAITING, MAX_WAITING_CLOUDS = 200, 40

Attempt = Callable[[Job, bool], Result | Skip | Wait]
"""Tries to finish a job. If told that this is the last chance, it does not wait."""


class Queue:
    """Tries a job when it comes, and again only after something has changed."""

    def __init__(self) -> None:
        self._tried: deque[Job] = deque()
        self._untried: deque[Job] = deque()
        self._held_up: set[Sensor] = set()
        self._counts: Counter[Sensor] = Counter()

    def __len__(self) -> int:
        return len(self._tried) + len(self._untried)

    def add(self, job: Job) -> Skip | None:
        """Returns the sensor's oldest scan if that has had to make room."""
        sensor = job.sensor
        self._untried.append(job)
        self._counts[sensor] += 1
        limit = MAX_WAITING_CLOUDS if type(job.arrival.reading) is StampedCloud else MAX_WAITING
        if self._counts[sensor] <= limit:
            return None
        self.retry()
        oldest = next(each for each in self._untried if each.sensor is sensor)
        self._untried.remove(oldest)
        self._counts[sensor] -= 1
        return oldest.skip("queue full", f"over {limit} scans of {sensor} wait for a transform")

    def retry(self) -> None:
        """Says that a job which had to wait may now get on."""
        if self._tried:
            self._tried.extend(self._untried)
            self._untried, self._tried = self._tried, deque()
        self._held_up.clear()

    def release(self, attempt: Attempt, expired: float) -> list[Result | Skip]:
        """What can be finished now. Jobs that arrived by the time `expired` wait no longer."""
        finished: list[Result | Skip] = []
        while True:
            if self._tried and self._tried[0].arrival.now <= expired:
                job, was_waiting = self._tried.popleft(), True
            elif self._untried:
                job, was_waiting = self._untried.popleft(), False
            else:
                return finished
            last_chance = job.arrival.now <= expired
            if job.sensor in self._held_up and not last_chance:
                self._tried.append(job)
                continue
            self._counts[job.sensor] -= 1
            outcome = attempt(job, last_chance)
            if isinstance(outcome, Wait):
                self._tried.append(job)
                self._counts[job.sensor] += 1
                if outcome is Wait.WITH_LATER_SCANS:
                    self._held_up.add(job.sensor)
                continue
            finished.append(outcome)
            if not self._counts[job.sensor]:
                del self._counts[job.sensor]
                self._held_up.discard(job.sensor)
            if was_waiting and isinstance(outcome, Result):
                self.retry()
