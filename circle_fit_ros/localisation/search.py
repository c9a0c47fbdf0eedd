"""Looks for the pose on the whole map, and says whether what it finds is beyond doubt."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from circle_fit_ros.localisation.belief import Belief
from circle_fit_ros.localisation.matching import Matcher
from circle_fit_ros.localisation.pairs import PairTrials
from circle_fit_ros.localisation.sketch import Sketch
from circle_fit_ros.localisation.view import Spot, View

MAX_SPOTS = 32
NEIGHBOURS = 4  # from which the density of clutter about a circle is judged
SHORTEST_PAIR = 0.25  # m; a shorter one hardly gives a heading
LEAST_PAIRS, PAIRS_TIMES_POSTS = 40, 20_000  # small maps afford more pairs
CONFIRMING_PAIRS = 3  # pairs of the best's own circles, which show any pose as good as it
MOST_WORK = 150_000_000
# Log odds over chance. Three posts alone cannot give the most, so it is the least if the posts
# and the credible circles all match each other, and rises with each that is left over.
LEAST_PROOF, PROOF_BY_LEFTOVER, MOST_PROOF = 4.0, 1.5, 9.2
LEAD = 7.0  # log odds over the next pose, which is forgiven its misfit
MISSING = math.log(0.2)  # the chance that a post of the map is not there
TOO_FEW = "fewer than three circles have been seen"
NO_FIT = "the circles fit no part of the map well enough"
AMBIGUOUS = "ambiguous: the circles fit the map in several places or ways; give an initial pose"


class Found(NamedTuple):
    """A pose, and the log odds that it has beyond those needed."""

    belief: Belief
    surplus: float


class Search:
    """One search, for the pose at the scan `view`. It may take several calls of `advance`."""

    def __init__(self, matcher: Matcher, sketch: Sketch, view: View, order: int | None) -> None:
        """`order` is a guess at that of the beams, as in `Mark.frozen`."""
        self._matcher, self._view = matcher, view
        self._spots: list[Spot] = [mark.frozen(order) for mark in sketch.best(MAX_SPOTS)]
        places = np.array([complex(spot.x, spot.y) for spot in self._spots])
        distances = np.abs(places - places[:, None])
        _set_clutter(self._spots, distances)
        posts = matcher.posts
        self._pairs = _pairs(distances, max(LEAST_PAIRS, PAIRS_TIMES_POSTS // posts.count))
        self._tried = self.work = 0
        self._trials = PairTrials(matcher, self._spots)
        reach = float(np.median(np.abs(places))) + 1
        area = (posts.width + reach) * (posts.height + reach)
        self._log_poses = math.log(math.tau * min(area, posts.count * math.pi * reach**2))

    def advance(self, budget: int) -> Found | str | None:
        """Does that much work. Returns the pose or the reason for none, or None if unfinished."""
        posts = self._matcher.posts
        start = posts.work
        while self._tried < len(self._pairs) and not (
            self._is_convincing() and self._is_confirmed()
        ):
            if not self._trials.try_pair(*self._pairs[self._tried], start + budget):
                self.work += posts.work - start
                return self._verdict() if self.work > MOST_WORK else None
            self._tried += 1
            if self._is_convincing():  # all that remains is to look for rivals
                self._pairs[self._tried :] = sorted(
                    self._pairs[self._tried :], key=self._is_foreign
                )
        self.work += posts.work - start
        return self._verdict()

    @property
    def looks_ambiguous(self) -> bool:
        """Whether two poses so far fit about equally well, and far better than chance."""
        trials = self._trials
        return trials.rival > max(trials.best.score - LEAD, self._log_poses + 2 * MOST_PROOF)

    def _is_convincing(self) -> bool:
        return self._trials.best.score - self._log_poses > 2 * MOST_PROOF

    def _is_foreign(self, pair: tuple[int, int]) -> bool:
        """Whether the best explanation takes one of the two for clutter."""
        return min(map(self._trials.best.post_of, pair)) < 0

    def _is_confirmed(self) -> bool:
        own = self._tried - sum(map(self._is_foreign, self._pairs[: self._tried]))
        return own >= CONFIRMING_PAIRS or self._tried == len(self._pairs)

    def _verdict(self) -> Found | str:
        best = self._trials.best
        matched = [spot for index, spot in enumerate(self._spots) if best.post_of(index) >= 0]
        if not matched:
            return NO_FIT
        credible = min(spot.probability for spot in matched) / 2
        circles = sum(spot.probability >= credible for spot in self._spots)
        leftovers = self._matcher.posts.count + circles - 2 * best.count
        proof = min(LEAST_PROOF + PROOF_BY_LEFTOVER * leftovers, MOST_PROOF)
        reach = max(spot.range for spot in matched)
        radius = min(spot.radius for spot in matched)
        missing = self._matcher.missing(best.belief, self._view, reach, radius, True)
        odds, lead = best.score - self._log_poses, best.score - self._trials.rival
        odds += MISSING * len(missing)
        if odds > proof and lead < min(LEAD, proof):
            return AMBIGUOUS
        surplus = min(odds - proof, lead - min(LEAD, proof))
        return Found(best.belief, surplus) if surplus > 0 and self._is_confirmed() else NO_FIT


def _set_clutter(spots: list[Spot], distances: NDArray[np.float64]) -> None:
    """Gives each spot the density about it of those that are at least half as credible."""
    credits = np.array([spot.probability for spot in spots])
    neighbours = min(NEIGHBOURS, len(spots) - 1)
    least = np.minimum(credits / 2, np.sort(credits)[-neighbours - 1])
    reach = np.sort(np.where(credits >= least[:, None], distances, np.inf))[:, neighbours]
    densities = neighbours / (math.pi * np.maximum(reach, SHORTEST_PAIR) ** 2)
    for spot, density in zip(spots, densities.tolist(), strict=True):
        spot.log_clutter = math.log(density)


def _pairs(distances: NDArray[np.float64], count: int) -> list[tuple[int, int]]:
    """Each spot with its nearest, then with its second nearest: short pairs are the quickest."""
    apart = np.where(distances < SHORTEST_PAIR, np.inf, distances)
    pairs = {
        (min(first, second), max(first, second)): None
        for rank in np.argsort(apart, kind="stable").T[: 2 * count // len(apart) + 2].tolist()
        for first, second in enumerate(rank)
        if apart[first, second] < math.inf
    }
    return list(pairs)[:count]
