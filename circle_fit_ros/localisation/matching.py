"""Decides which circle is which post.

An explanation's `score` is the log of how much likelier its matched circles are as those posts
than as clutter. It grows greedily from a seed, and each match narrows the pose for the next.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from math import atan2, hypot, sqrt

    from circle_fit_ros.localisation.belief import Belief, Gate
    from circle_fit_ros.localisation.posts import Posts
    from circle_fit_ros.localisation.view import Spot, View
else:
    from cython.cimports.circle_fit_ros.localisation.belief import Belief, Gate
    from cython.cimports.circle_fit_ros.localisation.posts import Posts
    from cython.cimports.circle_fit_ros.localisation.view import Spot, View
    from cython.cimports.libc.math import atan2, hypot, sqrt

RADIUS_TOLERANCE = 0.25  # real posts read this share too wide or narrow, beyond their covariance
WRONG_RADIUS = 4.0  # the most that a radius counts against a match, since maps hold mistakes
MARGIN = 3.9  # log odds, 50 to 1, by which an explanation must beat the next while tracking
OTHER_POSE = 25.0  # the chi-square from which two poses are rivals
PLENTY = 6  # matches that leave no doubt about a pose that was roughly known
ROUGHLY = 0.3  # m, the reach of a gate that is unlikely to hold two posts
SEED_WORK = 100_000  # the work that one scan may spend on further seeds
WIDEST_GATE = 15.0  # m
HOPELESS = 12  # circles in a row that miss, after which a pair is given up
SPOT_WORK = 12  # trying a circle takes as long as this many steps of a look-up
LEAST_DOUBT = 0.05  # m, in where a post should show


class Explanation:
    """A pose, and for each spot its post or -1. `misfit` is what inexact fits cost the score."""

    score: float
    misfit: float
    count: int

    def __init__(self, capacity: int) -> None:
        self.belief = Belief.__new__(Belief)
        self.chosen = np.full(capacity, -1, np.intp)

    def begin(self, spots: int) -> None:
        self.score, self.misfit, self.count = 0, 0, 0
        for index in range(spots):
            self.chosen[index] = -1

    def become(self, other: Explanation, spots: int) -> None:
        self.belief.become(other.belief)
        self.score, self.misfit, self.count = other.score, other.misfit, other.count
        for index in range(spots):
            self.chosen[index] = other.chosen[index]

    def post_of(self, index: int) -> int:
        return int(self.chosen[index])


class Matcher:
    """Builds explanations in `trial`. `associate` leaves its answer in `best`."""

    def __init__(self, posts: Posts, capacity: int) -> None:
        self.posts, self.gate = posts, Gate()
        self.trial, self.best = Explanation(capacity), Explanation(capacity)
        self.taken = np.zeros(posts.count, np.int64)  # the last trial that used each post
        self.trials = 0

    def associate(self, prior: Belief, spots: list[Spot]) -> int:
        """Gives each spot its post under a known pose, and returns the number matched.

        None is matched if clutter or another pose would explain them nearly as well.
        """
        best = self.best
        self.begin(prior, spots)
        self.extend(spots, len(spots))
        best.become(self.trial, len(spots))
        rival = self.try_seeds(prior, spots)
        is_ambiguous = rival > 0 and best.score < rival + MARGIN
        # A match that hardly changes the pose can do little harm, and needs little proof.
        proof = min(MARGIN, prior.log_volume() - best.belief.log_volume())
        if is_ambiguous or best.score < proof:
            best.begin(len(spots))
            best.belief.become(prior)
        for index, spot in enumerate(spots):
            spot.post = best.chosen[index]
        return best.count

    def try_seeds(self, prior: Belief, spots: list[Spot]) -> float:
        """Starts from each match that `best` lacks. Returns the top score of another pose."""
        best, trial, posts, gate = self.best, self.trial, self.posts, self.gate
        rival, limit = 0.0, posts.work + SEED_WORK
        for index, spot in enumerate(spots):
            gate.open(prior, spot, False)
            if posts.work > limit or (best.count >= PLENTY and gate.reach < ROUGHLY):
                break
            seeds = []
            for place in range(posts.near(gate.x, gate.y, min(gate.reach, WIDEST_GATE))):
                post = posts.found[place]
                if post != best.chosen[index] and self.gain(spot, post) > -MARGIN:
                    seeds.append((-self.gain(spot, post), post))
            for _, post in sorted(seeds):
                if posts.work > limit:
                    break
                self.begin(prior, spots)
                gate.open(prior, spot, False)
                self.accept(index, spot, post)
                self.extend(spots, len(spots))
                if best.belief.distance_to(trial.belief) > OTHER_POSE:
                    rival = max(rival, min(best.score, trial.score))
                if trial.score > best.score:
                    best.become(trial, len(spots))
        return rival

    def from_pair(self, spots: list[Spot], first: int, second: int, post: int, other: int) -> None:
        """Explains the spots with no prior, given two of them as two posts.

        The score is for a prior density of 1 over x, y and yaw.
        """
        posts, belief = self.posts, self.trial.belief
        one, two = spots[first], spots[second]
        seen_x, seen_y = two.x - one.x, two.y - one.y
        true_x, true_y = posts.x[other] - posts.x[post], posts.y[other] - posts.y[post]
        belief.set_yaw(atan2(seen_x * true_y - seen_y * true_x, seen_x * true_x + seen_y * true_y))
        x, y = belief.rotate(one.x + seen_x / 2, one.y + seen_y / 2)
        belief.x, belief.y = posts.x[post] + true_x / 2 - x, posts.y[post] + true_y / 2 - y
        # A wide Gaussian about the answer stands in for the flat prior.
        belief.clear()
        belief.loosen(100, 10)
        self.begin(belief, spots)
        self.trial.score = belief.log_volume()
        self.gate.open(belief, one, True)
        self.accept(first, one, post)
        self.gate.open(belief, two, True)
        self.accept(second, two, other)
        self.extend(spots, HOPELESS)

    def begin(self, prior: Belief, spots: list[Spot]) -> None:
        self.trials += 1
        self.trial.belief.become(prior)
        self.trial.begin(len(spots))

    def extend(self, spots: list[Spot], patience: int) -> None:
        """Adds each spot that is likelier a post than clutter, unless the first few all miss."""
        trial, posts, gate = self.trial, self.posts, self.gate
        seeded = trial.count
        for index, spot in enumerate(spots):
            if index > patience and trial.count == seeded:
                return
            if trial.chosen[index] >= 0:
                continue
            posts.work += SPOT_WORK
            gate.open(trial.belief, spot, False)
            likeliest, most = -1, 0.0
            for place in range(posts.near(gate.x, gate.y, min(gate.reach, WIDEST_GATE))):
                post = posts.found[place]
                gain = self.gain(spot, post)
                if gain > most and self.taken[post] != self.trials:
                    likeliest, most = post, gain
            if likeliest >= 0:
                self.accept(index, spot, likeliest)

    def gain(self, spot: Spot, post: int) -> float:
        """The log odds that the spot, whose gate is open, is this post and not clutter."""
        posts = self.posts
        posts.work += SPOT_WORK // 2
        misfit = self.gate.misfit(posts.x[post], posts.y[post], posts.var_centre[post])
        gain = -misfit / 2 - self.gate.log_area(posts.var_centre[post]) - spot.log_clutter
        stated = posts.radii.stated[post]
        if stated > 0:
            variance = (
                spot.var_radius + (RADIUS_TOLERANCE * stated) ** 2 + posts.radii.variance[post]
            )
            gain -= min((spot.radius - stated) ** 2 / variance / 2, WRONG_RADIUS)
        return gain

    def accept(self, index: int, spot: Spot, post: int) -> None:
        trial, posts = self.trial, self.posts
        x, y, variance = posts.x[post], posts.y[post], posts.var_centre[post]
        trial.score += self.gain(spot, post)
        trial.misfit += self.gate.misfit(x, y, variance) / 2
        trial.count += 1
        trial.chosen[index], self.taken[post] = post, self.trials
        self.gate.close(trial.belief, x, y, variance)

    def missing(
        self, belief: Belief, view: View, reach: float, radius: float, silence: bool
    ) -> list[int]:
        """The posts within `reach` whose places the scan shows to be empty.

        `radius` serves for posts of unknown size, and `silence` is as in `View.is_empty`.
        """
        posts, step, missing = self.posts, view.step, []
        for place in range(posts.near(belief.x, belief.y, reach)):
            post = posts.found[place]
            x, y = belief.to_body(posts.x[post], posts.y[post])
            skew = view.untimed * hypot(step.vx - step.spin * y, step.vy + step.spin * x)
            doubt = 3 * sqrt(belief.spread_at(x, y) + posts.var_centre[post]) + skew + LEAST_DOUBT
            size = posts.radii.mean[post] or radius
            if hypot(x, y) < reach and view.is_empty(x, y, size, doubt, silence):
                missing.append(post)
        return missing
