"""Tries pairs of circles as pairs of posts, a bounded amount at a time."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import fabs, hypot, sqrt

    from circle_fit_ros.localisation.matching import SPOT_WORK, Explanation, Matcher
    from circle_fit_ros.localisation.view import Spot
else:
    from cython.cimports.circle_fit_ros.localisation.matching import SPOT_WORK, Explanation, Matcher
    from cython.cimports.circle_fit_ros.localisation.view import Spot
    from cython.cimports.libc.math import fabs, hypot, sqrt

LEAST_MATCHES = 3  # any two circles fit some two posts
TOLERANCE = 3.5  # standard deviations, in the distance between the two of a pair
NOTHING = -1e300


class PairTrials:
    """`best` is the best explanation so far, and `rival` the top score of any with another pose.

    A rival is forgiven its misfit. In a regular layout, only noise tells equal poses apart.
    """

    def __init__(self, matcher: Matcher, spots: list[Spot]) -> None:
        self.matcher, self.spots = matcher, spots
        self.best = Explanation(len(spots))
        self.best.score = self.rival = NOTHING
        self.post = self.place = 0

    def try_pair(self, first: int, second: int, limit: int) -> bool:
        """Goes on until the posts' `work` reaches `limit`. Returns whether the pair is finished."""
        posts, one, two = self.matcher.posts, self.spots[first], self.spots[second]
        length = hypot(two.x - one.x, two.y - one.y)
        variance = max(one.gate_along, one.gate_across) + max(two.gate_along, two.gate_across)
        while self.post < posts.count:
            x, y = posts.x[self.post], posts.y[self.post]
            slack = TOLERANCE * sqrt(variance + 2 * posts.var_centre[self.post])
            others = []
            for place in range(posts.near(x, y, length + slack)):
                other = posts.found[place]
                apart = sqrt((posts.x[other] - x) ** 2 + (posts.y[other] - y) ** 2)
                if fabs(apart - length) < slack and other != self.post:
                    others.append(other)
            posts.work += SPOT_WORK
            while self.place < len(others) and posts.work < limit:
                self.matcher.from_pair(self.spots, first, second, self.post, others[self.place])
                self.consider(self.matcher.trial)
                self.place += 1
            if self.place < len(others):
                return False
            self.post, self.place = self.post + 1, 0
            if posts.work >= limit:
                return False
        self.post = 0
        return True

    def consider(self, trial: Explanation) -> None:
        if trial.count < LEAST_MATCHES:
            return
        best, shared = self.best, 0
        for index in range(len(self.spots)):
            shared += trial.chosen[index] >= 0 and trial.chosen[index] == best.chosen[index]
        if shared < 2:  # two matches fix a pose
            loser = best if trial.score > best.score else trial
            self.rival = max(self.rival, loser.score + loser.misfit)
        if trial.score > best.score:
            best.become(trial, len(self.spots))
