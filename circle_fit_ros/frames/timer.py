"""Learns when one sensor's beams are measured, from how still things move while the robot turns."""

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
from circle_fit_ros.frames.lesson import log_likelihood
from circle_fit_ros.frames.orders import CLOCK_ERROR, Orders, Pace
from circle_fit_ros.frames.sweep import Sweep
from circle_fit_ros.frames.timing import Timing
from circle_fit_ros.frames.trails import PATH_STEP, View, follow, sample_path

# A lesson looks at the views of this long a stretch, in which odometry drifts little.
STRETCH = 2 * SECOND
FEWEST_VIEWS, LONGEST_STRETCH = 8, 5 * SECOND  # for a slow topic
VIEW_SPACING = SECOND // 16  # the scans of a faster lidar add little but work
SETTLED, SETTLED_PAUSE = 20, 5 * SECOND  # after so many as expected, lessons only keep watch
LEAST_CHANGE = 0.25  # rad/s by which the rate of turn must change within a stretch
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
        self._due = self._beams = 0

    def learn(self, sweep: Sweep, detections: list[Detection], config: Config) -> None:
        """Takes in a scan's circles, once its sweep has been located."""
        if not sweep.located or sweep.stamp == 0 or config.sweep_direction != "unknown":
            return
        if self._belief is not None and self._belief.orders.stamp_marks != config.stamp_marks:
            self._belief = self.timing = None
        moment, views = sweep.moment, self._views
        if not views or moment < views[-1].moment - RESTART_JUMP:
            views.clear()
            self._due = moment + STRETCH // 2
        self._moments.append(moment)
        self._durations.append(sweep.duration)
        if not views or moment >= views[-1].moment + VIEW_SPACING:
            views.append(View(moment, detections, len(sweep.scan.ranges)))
        if moment >= self._due:
            self._due = moment + STRETCH // 2
            self._study(sweep, config.stamp_marks)

    def describe(self, config: Config) -> str:
        """The timing in one line, for diagnostics."""
        if config.sweep_direction != "unknown":
            return f"stated: {config.sweep_direction}, stamped at the {config.stamp_marks}"
        if self._belief is None or self.timing is None:
            if not config.target_frame:
                return "not learnt: it needs a target_frame"
            return "not learnt yet: turn to and fro near still circles"
        direction, start, length, offset, wanders = self._belief.likeliest()
        order, mark, late = "all beams at once", "them", -offset
        if direction:
            beam = round(start * (self._beams - 1))
            way = "with" if direction > 0 else "against"
            order = f"{way} time from beam {beam} in {length * 1e3:.0f} ms"
            mark, late = ("the end", late - length) if late > length / 2 else ("the start", late)
        when = f"{abs(late) * 1e3:.0f} ms {'before' if late < -0.0005 else 'after'} {mark}"
        doubt = "wandering by" if wanders else "give or take"
        return f"learnt: {order}, stamped {when}, {doubt} {self.timing.shared_doubt * 1e3:.1f} ms"

    def _study(self, sweep: Sweep, stamp_marks: str) -> None:
        """Draws a lesson from the last stretch, if the rate of turn changed in it."""
        chain, newest = sweep.chain, sweep.moment
        if not _rate_changes(chain, newest):
            return
        upright = sweep.pose.rotate(0, 0, 1)[2]
        steps = [(later - moment) / SECOND for moment, later in pairwise(self._moments)]
        if abs(upright) < LEVEL or len(steps) < FEWEST_VIEWS:
            return
        pace = Pace(median(self._durations) / SECOND, median(steps), min(sweep.field / tau, 1.0))
        belief = self._belief
        if belief is None or not belief.orders.pace.is_like(pace):
            belief = self._belief = Belief(Orders(pace, stamp_marks))
            self.timing = None
        orders = belief.orders
        # The beam turns steadily, so uneven stamps are errors, as far as a driver can make them.
        wobble = median(abs(later - step) for step, later in pairwise(steps))
        jitter = min(JITTER_PER_WOBBLE * wobble, orders.revolution / 3)

        # Only transforms up to the newest stamp are sure to have come.
        before = int((CLOCK_ERROR - orders.offsets[0]) * SECOND)
        views = self._stretch(
            chain, before, newest - int((orders.revolution + CLOCK_ERROR) * SECOND)
        )
        if len(views) < FEWEST_VIEWS:
            return
        stamps = sample_path(chain, [view.moment for view in views], newest)
        if np.ptp(np.diff(stamps.headings) / np.diff(stamps.times)) < LEAST_CHANGE:
            return
        trails = follow(views, stamps, upright < 0, orders.revolution)
        if not len(trails.seen):
            return
        path = sample_path(chain, range(views[0].moment - before, newest + 1, PATH_STEP), newest)
        stamps = stamps._replace(headings=path.at(stamps.times)[1])
        lesson = log_likelihood(trails, stamps, path, orders, jitter)
        if lesson is not None:
            belief.take(lesson)
            self.timing, self._beams = belief.timing(jitter), len(sweep.scan.ranges)
            if belief.streak >= SETTLED:
                self._due = newest + SETTLED_PAUSE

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


def _rate_changes(chain: Chain, newest: int) -> bool:
    """A first look at the path, which spares a robot that stands or cruises all other work."""
    step = STRETCH // 8
    poses = [chain.at(newest - index * step) for index in range(11)]
    turns = [one.inverse().compose(other).rotate(1, 0, 0)[1] for one, other in pairwise(poses)]
    return (max(turns) - min(turns)) * SECOND / step > LEAST_CHANGE / 2
