"""Learns when one sensor's beams are measured, from how still things move while the robot turns.

About once a second, if the rate of turn has changed: views -> trails -> a lesson -> the belief.
"""

from __future__ import annotations

from collections import deque
from itertools import pairwise
from math import tau
from statistics import median

import numpy as np

from circle_fit_ros.config import Config
from circle_fit_ros.detection.results import Detection
from circle_fit_ros.frames.belief import Belief
from circle_fit_ros.frames.buffer import Chain
from circle_fit_ros.frames.clock import RESTART_JUMP, SECOND
from circle_fit_ros.frames.lesson import likelihood
from circle_fit_ros.frames.orders import CLOCK_ERROR, Orders, Pace
from circle_fit_ros.frames.sweep import Sweep
from circle_fit_ros.frames.timing import Timing
from circle_fit_ros.frames.trails import FEWEST_SIGHTINGS, Floats, View, follow, sample_path

# A lesson looks at the views of this long a stretch, in which odometry drifts little.
STRETCH = 2 * SECOND
FEWEST_VIEWS, LONGEST_STRETCH = 8, 5 * SECOND  # for a slow topic
VIEW_SPACING = SECOND // 12  # the scans of a faster lidar add little but work
PATH_STEP = SECOND // 100  # as fine as most odometry
# After this many lessons with no surprise they only keep watch, and each pause is longer.
SETTLED, PAUSE_GROWTH, LONGEST_PAUSE = 10, 2 * SECOND, 20 * SECOND
LEAST_CHANGE = 0.2  # rad/s by which the rate of turn must change within a stretch
LEVEL = 0.8  # the cosine of the steepest tilt at which a turn still shows as one in the scan
RECENT = 48  # scans, which give the pace and hold a stretch's views
JITTER_PER_WOBBLE = 0.6  # a standard deviation, over the median change from step to step


class SweepTimer:
    """One for each sensor. `timing` is what it has learnt, or None."""

    def __init__(self) -> None:
        self.timing: Timing | None = None
        self._belief: Belief | None = None
        self._views: deque[View] = deque(maxlen=RECENT)
        self._moments: deque[int] = deque(maxlen=RECENT)
        self._durations: deque[int] = deque(maxlen=RECENT)
        self._next_look = self._pause_ends = 0
        self._sharpest = 0.0  # change in the rate of turn
        self._unsurprising = 0  # lessons in a row

    def learn(self, sweep: Sweep, detections: list[Detection], config: Config) -> None:
        """Takes in a scan's circles, once its sweep has been located."""
        if not sweep.located or sweep.stamp == 0 or config.sweep_direction != "unknown":
            return
        if self._belief is not None and self._belief.orders.stamp_marks != config.stamp_marks:
            self._forget()
        moment, views = sweep.moment, self._views
        if not views or moment < views[-1].moment - RESTART_JUMP:
            views.clear()
            self._next_look, self._pause_ends = moment + STRETCH // 2, 0
        self._moments.append(moment)
        self._durations.append(sweep.duration)
        if not views or moment >= views[-1].moment + VIEW_SPACING:
            views.append(View(moment, detections, len(sweep.scan.ranges)))
        if moment >= self._next_look:
            self._next_look = moment + STRETCH // 2
            if self._is_worth_a_lesson(sweep):
                self._study(sweep, config.stamp_marks)

    def describe(self, config: Config) -> str:
        """The timing in one line, for diagnostics."""
        if config.sweep_direction != "unknown":
            return f"stated: {config.sweep_direction}, stamped at the {config.stamp_marks}"
        if not self._views:
            return "not learnt: it needs scans that are placed in a fixed frame"
        if self._belief is None or self.timing is None:
            return "not learnt yet: turn to and fro near still circles"
        direction, start, length, offset, wanders, is_sure = self._belief.likeliest()
        doubt = f"{self.timing.shared_doubt * 1e3:.1f} ms"
        if not is_sure:
            return f"partly learnt: the direction is in doubt, and the time by {doubt}"
        order, mark, late = "all beams at once", "them", -offset
        if direction:
            beam = round(start * (self._views[-1].beams - 1))
            way = "with" if direction > 0 else "against"
            order = f"{way} time from beam {beam} in {length * 1e3:.0f} ms"
            mark, late = ("the end", late - length) if late > length / 2 else ("the start", late)
        when = f"{abs(late) * 1e3:.0f} ms {'before' if round(late * 1e3) < 0 else 'after'} {mark}"
        steadiness = "wandering by" if wanders else "give or take"
        return f"learnt: {order}, stamped {when}, {steadiness} {doubt}"

    def _forget(self) -> None:
        self._belief = self.timing = None
        self._unsurprising = self._pause_ends = 0

    def _is_worth_a_lesson(self, sweep: Sweep) -> bool:
        """A first look, which spares a robot that stands or cruises all other work."""
        step = STRETCH // 8
        poses = [sweep.chain.at(sweep.moment - index * step) for index in range(11)]
        turns = [one.inverse().compose(other).rotate(1, 0, 0)[1] for one, other in pairwise(poses)]
        change = (max(turns) - min(turns)) * SECOND / step
        if change > max(2 * self._sharpest, LEAST_CHANGE):
            # There is more to learn from this than from all before it.
            self._sharpest, self._unsurprising, self._pause_ends = change, 0, 0
        return (
            change > LEAST_CHANGE
            and sweep.moment >= self._pause_ends
            and abs(sweep.pose.rotate(0, 0, 1)[2]) > LEVEL
            and sum(bool(view.detections) for view in self._views) >= FEWEST_SIGHTINGS
        )

    def _study(self, sweep: Sweep, stamp_marks: str) -> None:
        steps = [(later - moment) / SECOND for moment, later in pairwise(self._moments)]
        pace = Pace(median(self._durations) / SECOND, median(steps), min(sweep.field / tau, 1.0))
        if self._belief is None or not self._belief.orders.pace.is_like(pace):
            self._forget()
            self._belief = Belief(Orders(pace, stamp_marks))
        orders = self._belief.orders
        # The beam turns steadily, so uneven stamps are errors, as far as a driver can make them.
        wobble = median(abs(later - step) for step, later in pairwise(steps))
        jitter = min(JITTER_PER_WOBBLE * wobble, orders.revolution / 3)

        lesson = self._lesson(sweep, orders, jitter)
        if lesson is not None:
            was_surprise = self._belief.take(lesson)
            self.timing = self._belief.timing(jitter)
            self._unsurprising = 0 if was_surprise else self._unsurprising + 1
            pause = min((self._unsurprising - SETTLED) * PAUSE_GROWTH, LONGEST_PAUSE)
            self._pause_ends = sweep.moment + pause

    def _lesson(self, sweep: Sweep, orders: Orders, jitter: float) -> Floats | None:
        """The likelihood from the last stretch, if the rate changed in it before still things."""
        chain, newest = sweep.chain, sweep.moment
        # A view needs transforms on both sides, and only those up to the newest stamp are sure.
        before = int((CLOCK_ERROR - orders.offsets[0]) * SECOND)
        after = int((orders.revolution + CLOCK_ERROR) * SECOND)
        views = self._stretch(chain, before, newest - after)
        if len(views) < FEWEST_VIEWS:
            return None
        stamps = sample_path(chain, [view.moment for view in views], newest)
        if np.ptp(np.diff(stamps.headings) / np.diff(stamps.times)) < LEAST_CHANGE:
            return None
        upside_down = sweep.pose.rotate(0, 0, 1)[2] < 0
        trails = follow(views, stamps, upside_down, orders.revolution)
        if not len(trails.seen):
            return None
        path = sample_path(chain, range(views[0].moment - before, newest + 1, PATH_STEP), newest)
        return likelihood(trails, stamps, path, orders, jitter)

    def _stretch(self, chain: Chain, before: int, end: int) -> list[View]:
        """The latest views up to `end` for which the transforms reach back by `before`."""
        views = [
            view
            for view in self._views
            if end - LONGEST_STRETCH <= view.moment <= end
            and not chain.lacking(view.moment - before, view.moment)
        ]
        recent = [view for view in views if view.moment >= end - STRETCH]
        return recent if len(recent) >= FEWEST_VIEWS else views[-FEWEST_VIEWS:]
