"""Follows one idea of where the robot is, for as long as the scans bear it out."""

from __future__ import annotations

import math

from circle_fit_ros.localisation.belief import Belief
from circle_fit_ros.localisation.filter import PoseFilter
from circle_fit_ros.localisation.matching import Matcher
from circle_fit_ros.localisation.view import View
from circle_fit_ros.localisation.witness import FIRM, PLENTY, Witness

SLACK = 0.005, 0.002  # m and rad, added to the pose's standard deviations for matching
SLIP = 0.15, 0.08  # likewise, for a second try when most posts fail to match
VAGUEST = 2.0, 0.4  # m and rad, the standard deviations at which a pose is given up
DOUBT_TIME = 5.0  # s for which a doubted pose may still prove right
RECENT = 0.25  # s for which one lidar's matches stand while another sees no post
UNCONFIRMED = "checking a pose that fits"


class Follower:
    """`doubt` says why the pose is not to be believed, and is empty while it is.

    A pose that a search has found is UNCONFIRMED until it has matched posts in `owed` scans. One
    that the user gives owes none, but `is_proven` only once it has matched plenty.
    """

    def __init__(self, matcher: Matcher, start: Belief, owed: int = 0) -> None:
        self.filter, self.belief = PoseFilter(matcher.posts, start), start
        self.doubt, self.is_proven = UNCONFIRMED if owed else "", owed > 0
        self.matches, self.has_matched, self.is_tracking = 0, False, False
        self._matcher, self._witness, self._owed = matcher, Witness(matcher), owed
        self._doubted_for, self._unmatched_for, self._last_to_match = 0.0, math.inf, 0

    @property
    def is_hopeless(self) -> bool:
        xx, _, _, _, yy, _, _, _, var_yaw = self.belief.covariance()
        slack = 1 if self.has_matched else 2  # a pose may be given more vaguely than that
        is_sharp = max(xx, yy) < (slack * VAGUEST[0]) ** 2 and var_yaw < (slack * VAGUEST[1]) ** 2
        return self._doubted_for > DOUBT_TIME or not is_sharp

    def follow(self, view: View) -> None:
        prior = self.filter.predict(view)
        prior.loosen(*SLACK)
        matches = self._associate(prior, view)
        self.belief = self._matcher.best.belief.copy()
        is_hearsay = not (self.is_proven or self.has_matched)
        objection = self._witness.objection(view, self.belief, matches, is_hearsay)
        if objection or not self._may_use(view, matches):
            self.doubt, self.belief, matches = objection or self.doubt, prior, 0
            view.unmatch()
        elif self.doubt:
            self._owed -= 1
            self.doubt = self.doubt if self._owed > 0 else ""
        self.filter.correct(view, self.belief)
        self._record(view, self.filter.matches)

    def _associate(self, prior: Belief, view: View) -> int:
        associate = self._matcher.associate
        matches, before = associate(prior, view.spots), self._witness.matches_before(view)
        if before >= FIRM and 2 * matches < before and len(view.spots) >= FIRM:
            wide = prior.copy()
            wide.loosen(*SLIP)
            slipped = associate(wide, view.spots)
            if slipped >= FIRM and 2 * slipped >= before:
                return slipped
            associate(prior, view.spots)
        return matches

    def _may_use(self, view: View, matches: int) -> bool:
        """A pose that has been contradicted needs more matches than chance would give it."""
        if self.doubt in ("", UNCONFIRMED) or matches >= PLENTY:
            return matches > 0
        return matches * (FIRM if matches >= FIRM else 1) > view.unexplained()

    def _record(self, view: View, matches: int) -> None:
        self.matches, sensor, seconds = matches, view.step.sensor, view.step.seconds
        self._doubted_for = self._doubted_for + seconds if self.doubt else 0.0
        self._unmatched_for += seconds
        if matches:
            self.has_matched, self._last_to_match, self._unmatched_for = True, sensor, 0.0
            self.is_proven |= matches >= PLENTY
        is_helped = sensor != self._last_to_match and self._unmatched_for < RECENT
        self.is_tracking = matches > 0 or is_helped
