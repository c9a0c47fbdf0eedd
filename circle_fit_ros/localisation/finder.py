"""Runs searches beside the scans, and proves what they find on the scans that came meanwhile."""

from __future__ import annotations

from circle_fit_ros.localisation.belief import Belief
from circle_fit_ros.localisation.follower import UNCONFIRMED, Follower
from circle_fit_ros.localisation.matching import Matcher
from circle_fit_ros.localisation.search import AMBIGUOUS, NO_FIT, TOO_FEW, Found, Search
from circle_fit_ros.localisation.sketch import Sketch
from circle_fit_ros.localisation.view import View
from circle_fit_ros.localisation.witness import FIRM

# In steps of a look-up, of which a desktop does about 200 million a second.
WORK_BY_SECOND, WORK_BY_SCAN = 100_000_000, 3_000_000
REST = 3.0  # times as long as a search took, before the next
LONGEST_EXTRA_REST = 1.0  # s; the rest grows with each search that fails, by up to this
REST_WHILE_BELIEVED = 1.0  # s
MAX_BACKLOG = 200  # scans
OVERWHELMING = 8.0  # surplus log odds that need no further scans
OVERRULING = 5.0  # surplus log odds that it takes to contradict a pose that is believed
CONFIRMING_SCANS = 3
SAME_POSE = 25.0  # chi-square
# Searches take turns to leave the order of the beams open, and to guess it, which is sharper.
ORDERS = None, 1, 0, -1


class Finder:
    """`reason` says why no pose has been found yet."""

    def __init__(self, matcher: Matcher) -> None:
        self._matcher = matcher
        self.reset()

    def reset(self) -> None:
        self.reason = TOO_FEW
        self._searches = 0
        self._sketch = Sketch()
        self._search: Search | None = None
        self._backlog: list[View] = []  # the scans since the search began
        self._candidate: Follower | None = None
        self._since, self._rest = 0.0, 0.0  # seconds since the last search, and owed for it

    @property
    def has_candidate(self) -> bool:
        """Whether a pose other than the believed one is being checked."""
        return self._candidate is not None

    def offer(self, view: View, believed: Follower | None) -> Follower | None:
        """Takes a scan. Returns a follower that has used it and should replace the believed one."""
        self._sketch.add(view)
        self._since += view.step.seconds
        if self._candidate is not None:
            self._candidate.follow(view)
        else:
            self._go_on(view, believed)
        candidate = self._candidate
        if candidate is None:
            return None
        self.reason = UNCONFIRMED
        if candidate.doubt == UNCONFIRMED and not candidate.is_hopeless:
            return None
        self._candidate, self.reason = None, NO_FIT
        return None if candidate.doubt or _agree(believed, candidate.belief) else candidate

    def _go_on(self, view: View, believed: Follower | None) -> None:
        is_proven = believed is not None and believed.is_proven
        seconds = view.step.seconds if self._search else 1.0
        if self._search is None:
            rest = self._rest + REST_WHILE_BELIEVED * bool(believed and (is_proven or self._rest))
            if len(self._sketch.marks) < FIRM or self._since < rest:
                return
            order = ORDERS[self._searches % len(ORDERS)]
            self._search = Search(self._matcher, self._sketch, view, order)
        self._backlog.append(view)
        outcome = self._search.advance(int(min(WORK_BY_SECOND * seconds, WORK_BY_SCAN)))
        if outcome is None and len(self._backlog) < MAX_BACKLOG:
            if self._search.looks_ambiguous:
                self.reason = AMBIGUOUS
            elif self.reason == TOO_FEW:
                self.reason = "searching the map"
            return
        took = self._search.work / WORK_BY_SECOND
        self._since, self._rest = 0.0, REST * took + min(self._searches * took, LONGEST_EXTRA_REST)
        self._searches += 1
        if not isinstance(outcome, Found):
            self.reason = outcome or NO_FIT
            if believed and believed.matches >= FIRM and outcome == AMBIGUOUS:
                believed.is_proven = True  # no search can do better than the pose that was given
        elif believed and _agree(believed, outcome.belief):
            believed.is_proven = True
        elif outcome.surplus > OVERRULING or not is_proven:
            self._candidate = self._caught_up(outcome)
        self._search, self._backlog = None, []

    def _caught_up(self, found: Found) -> Follower:
        first, step = self._backlog[0], self._backlog[0].step
        start = found.belief.copy()
        # The search took its circles' errors as independent, and the sweep as instant.
        start.loosen(0.05 + first.untimed * abs(step.vx), 0.01 + first.untimed * abs(step.spin))
        owed = 1 if found.surplus > OVERWHELMING else CONFIRMING_SCANS
        follower = Follower(self._matcher, start, owed)
        for view in self._backlog:
            follower.follow(view)
        return follower


def _agree(believed: Follower | None, belief: Belief) -> bool:
    """Whether the believed follower matches posts at that very pose, and so needs no help."""
    return bool(believed and believed.matches and believed.belief.distance_to(belief) < SAME_POSE)
