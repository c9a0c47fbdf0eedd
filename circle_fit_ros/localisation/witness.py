"""Judges whether a scan speaks against a pose."""

from __future__ import annotations

from circle_fit_ros.localisation.belief import Belief
from circle_fit_ros.localisation.matching import Matcher
from circle_fit_ros.localisation.view import View

FIRM = 3  # matches that check each other
PLENTY = 6  # matches that cannot be chance
WALLS_GONE = 0.15  # the share of a scan whose vanishing shows that the robot was moved
FIRST_REACH = 8.0  # m within which posts are looked for, until one matches from farther
FIRST_RADIUS = 0.03  # m, for posts of unknown size until one has matched


class Witness:
    """A wrong pose shows twice over: posts are absent, and circles appear that have no post.

    Either alone happens to a right pose too, since posts get removed and people walk by.
    """

    def __init__(self, matcher: Matcher) -> None:
        self._matcher = matcher
        self._before: dict[int, tuple[View, int]] = {}  # each lidar's last scan and its matches
        self._missing: set[int] = set()  # since the last match
        self._strangers = 0  # since the last scan that missed no post
        self._reach, self._radius = FIRST_REACH, FIRST_RADIUS

    def matches_before(self, view: View) -> int:
        """How many posts this lidar matched in its last scan."""
        return self._before.get(view.step.sensor, (None, 0))[1]

    def objection(self, view: View, belief: Belief, matches: int, is_hearsay: bool) -> str:
        """What speaks against the pose, or "". It `is_hearsay` if it was given and not checked."""
        earlier, before = self._before.get(view.step.sensor, (None, 0))
        self._before[view.step.sensor] = view, matches
        if matches >= PLENTY and not is_hearsay:
            self._missing.clear()
            self._strangers = 0
            return ""
        unexplained, strangers = view.unexplained(), view.strangers(earlier)
        missing = self._count_missing(view, belief, matches, unexplained)
        self._strangers = self._strangers + strangers if missing else 0
        is_borne_out = matches >= FIRM and 2 * missing <= matches
        if is_hearsay and not is_borne_out and unexplained + missing > 1:
            return "the circles do not single out a pose near the initial one"
        if missing >= 2 * matches + 2 and self._strangers > 1:
            return f"{missing} posts are not where this pose puts them"
        is_new_place = 2 * strangers > unexplained and strangers + min(missing, 1) > 1
        if is_new_place and 2 * matches < before and before + missing > 1:
            return "the circles have suddenly stopped fitting the map"
        if matches >= FIRM or not (earlier and earlier.step.odom and view.step.odom):
            return ""
        if view.sees_through(earlier) > WALLS_GONE:
            return "the surroundings have changed in a way that the odometry does not explain"
        return ""

    def _count_missing(self, view: View, belief: Belief, matches: int, unexplained: int) -> int:
        if matches:
            self._missing.clear()
            reach, self._radius = view.extent_of_matches()
            self._reach = max(reach, self._reach)
        # No return may be a covered lidar, unless circles show elsewhere.
        silence = unexplained > 1
        self._missing.update(
            self._matcher.missing(belief, view, self._reach, self._radius, silence)
        )
        return len(self._missing)
