"""Follows one idea of where the robot is, and judges whether the scans bear it out."""

from __future__ import annotations

import math

from circle_fit_ros.localisation.belief import Belief
from circle_fit_ros.localisation.filter import PoseFilter
from circle_fit_ros.localisation.matching import Matcher
from circle_fit_ros.localisation.view import View

SLACK = 0.005, 0.002  # m and rad, added to the pose's standard deviations for matching
SLIP = 0.15, 0.08  # likewise, for a second try when most posts fail to match
FIRM = 3  # matches that check each other
PLENTY = 6  # matches that cannot be chance
VAGUEST = 2.0, 0.4  # m and rad, the standard deviations at which a pose is given up
DOUBT_TIME = 5.0  # s for which a doubted pose may still prove right
RECENT = 0.25  # s for which one lidar's matches stand while another sees no post
FIRST_REACH = 8.0  # m within which posts are expected to show, until one has matched
FIRST_RADIUS = 0.03  # m, likewise


class Follower:
    """`doubt` says why the pose is not to be believed, and is empty while it is.

    It is believed again after `owed` scans that each match `needed` posts and miss few.
    """

    def __init__(
        self, matcher: Matcher, start: Belief, doubt: str = "", owed: int = 0, needed: int = 1
    ) -> None:
        self.filter, self.belief = PoseFilter(matcher.posts, start), start
        self.doubt, self.doubted_for, self.matches, self.has_matched = doubt, 0.0, 0, False
        self.is_tracking, self._is_given = False, not doubt
        self._last_to_match, self._unmatched_for = 0, math.inf
        self._matcher, self._owed, self._needed = matcher, owed, needed
        self._before: dict[int, tuple[int, int]] = {}  # each lidar's matches and other circles
        self._missing: set[int] = set()
        self._reach, self._radius = FIRST_REACH, FIRST_RADIUS

    @property
    def is_hopeless(self) -> bool:
        xx, _, _, _, yy, _, _, _, var_yaw = self.belief.covariance()
        slack = 1 if self.has_matched else 2  # a pose may be given more vaguely than that
        vague = max(xx, yy) > (slack * VAGUEST[0]) ** 2 or var_yaw > (slack * VAGUEST[1]) ** 2
        return self.doubted_for > DOUBT_TIME or vague

    def follow(self, view: View) -> None:
        prior = self.filter.predict(view)
        prior.loosen(*SLACK)
        matches = self._associate(prior, view)
        self.belief = self._matcher.best.belief.copy()
        objection = "" if matches >= PLENTY else self._objection(view, matches)
        if objection:
            if not self.doubt:
                self._owed, self._needed = 1, 2
            self.doubt, self.belief, matches = objection, prior, 0
        elif self.doubt and matches >= self._needed:
            self._owed -= 1
            self.doubt = self.doubt if self._owed > 0 else ""
        elif self.doubt:
            self.belief, matches = prior, 0
        if not matches:
            view.unmatch()
        self.filter.correct(view, self.belief)
        self._record(view, matches)

    def _record(self, view: View, matches: int) -> None:
        self.matches, sensor = matches, view.step.sensor
        self._unmatched_for += view.step.seconds
        if matches:
            self.has_matched, self._last_to_match, self._unmatched_for = True, sensor, 0.0
        is_helped = sensor != self._last_to_match and self._unmatched_for < RECENT
        self.is_tracking = matches > 0 or is_helped
        self.doubted_for = self.doubted_for + view.step.seconds if self.doubt else 0.0
        self._before[sensor] = matches, view.unexplained()

    def _associate(self, prior: Belief, view: View) -> int:
        associate = self._matcher.associate
        matches = associate(prior, view.spots)
        before, _ = self._before.get(view.step.sensor, (0, 0))
        if before >= FIRM and 2 * matches < before and len(view.spots) >= FIRM:
            wide = prior.copy()
            wide.loosen(*SLIP)
            slipped = associate(wide, view.spots)
            if slipped >= FIRM and 2 * slipped >= before:
                return slipped
            associate(prior, view.spots)
        return matches

    def _objection(self, view: View, matches: int) -> str:
        """What speaks against the pose in this scan, if anything."""
        unexplained = view.unexplained()
        if self._is_given and not self.has_matched and matches < 2 and unexplained >= FIRM:
            return "the circles do not single out a pose near the initial one"
        before, others = self._before.get(view.step.sensor, (0, 0))
        if before >= FIRM and 3 * matches <= before - 1 and unexplained >= others + FIRM - 1:
            return "the circles have suddenly stopped fitting the map"
        if matches:
            self._missing.clear()
            reach, radius = view.extent_of_matches()
            self._reach, self._radius = max(reach, self._reach * self.has_matched), radius
        # No return may be a covered lidar, unless circles show elsewhere.
        self._missing.update(
            self._matcher.missing(self.belief, view, self._reach, self._radius, unexplained > 1)
        )
        if len(self._missing) >= 2 * matches + (2 if unexplained else 3):
            return f"{len(self._missing)} posts are not where this pose puts them"
        return ""
