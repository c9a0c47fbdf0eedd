"""Finds a shape among many stray points, roughly, for the optimiser to start from.

A guess from all the points is useless here. So guesses are made from points that crowd together,
from those that line up or, in a small set, from a few at a time. Each is then made again from
the points nearest to it.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from heapq import nlargest

import numpy as np
from numpy.typing import NDArray
from scipy.special import digamma

from circle_fit_ros.shapes.distances import SMALLEST_SCALE, nearest_on, project
from circle_fit_ros.shapes.likelihood import MOST_STRAYS, Cloud, chords_needed
from circle_fit_ros.shapes.shape import Mask, Points, Reals, Shape

Indices = NDArray[np.intp]

NEIGHBOUR = 4  # the distance to this neighbour tells how crowded a point's place is
CROWDS = (0.5, 0.7)  # the shares of the points, the most crowded first, to guess from
NEIGHBOURHOOD, POINTS_PER_NEIGHBOUR = 6, 40  # it grows with the set, to stay longer than the noise
PROBES = 600  # points enough to find a start
SMALL_SET = 150  # among fewer points, strays may be as crowded as the shape's own
# Draws go on until the chance that each held a stray is MISSED, with this share of good points.
MISSED, GOOD_SHARE = 0.003, 0.6
FINALISTS = 4
MOST_ROUNDS = 12
MIXTURE_STEPS = 8  # of expectation-maximisation
BAND = 3.0  # sigmas from the curve within which a point beyond its end may belong to it
EXTENSION = 0.2  # of an open curve's length, at each end: how far it may grow in a round


@dataclass(frozen=True)
class Start:
    """A guess with its sigma, its share of strays, and a rough log likelihood."""

    parameters: Reals
    sigma: float
    share: float
    score: float
    distances: Reals
    explained: Mask


def crowding(cloud: Cloud) -> Reals:
    """Return each point's distance to a near neighbour."""
    return np.asarray(cloud.tree.query(cloud.tree.data, [NEIGHBOUR + 1])[0][:, 0])


def attainable(cloud: Cloud) -> float:
    """Return about the log likelihood that the points' true density would give.

    This is the entropy estimate of Kozachenko and Leonenko. It is too low for a thin, sparse curve.
    """
    count, areas = len(cloud.points), np.pi * np.maximum(crowding(cloud), SMALLEST_SCALE) ** 2
    return float(count * (digamma(NEIGHBOUR) - digamma(count)) - np.log(areas).sum())


def start_among_strays(shape: Shape, cloud: Cloud, sigma: float | None) -> Start | None:
    """Return the best start, if the points allow any guess."""
    # In an order of their own, so that the draws do not depend on the order in which they came.
    order = np.argsort(np.abs(cloud.points - cloud.points.mean()))[
        :: 1 + len(cloud.points) // PROBES
    ]
    finder = _Finder(shape, cloud.points[order], cloud.area, sigma)
    ranked = np.argsort(crowding(cloud)[order], kind="stable")
    found = [finder.guess(ranked[: round(share * len(ranked))]) for share in CROWDS]
    found.append(finder.guess(np.argsort(_width(cloud, order))[: len(order) // 2]))
    starts = [start for start in found if start]
    if len(ranked) < SMALL_SET:
        drawn = filter(None, map(finder.guess, _draws(len(ranked), shape.minimum_points)))
        starts += nlargest(FINALISTS, drawn, key=_score)
    return max(map(finder.polish, starts), key=_score, default=None)


def _width(cloud: Cloud, chosen: Indices) -> Reals:
    """Return how wide each point's neighbourhood is for its length: a clump is round."""
    count = min(NEIGHBOURHOOD + len(cloud.points) // POINTS_PER_NEIGHBOUR, len(cloud.points))
    offsets = cloud.points[cloud.tree.query(cloud.tree.data[chosen], count)[1]]
    offsets -= offsets.mean(axis=1, keepdims=True)
    return np.asarray(
        1 - np.abs((offsets**2).sum(axis=1)) / (np.abs(offsets) ** 2 + 1e-30).sum(axis=1)
    )


def _score(start: Start) -> float:
    return start.score


def _draws(count: int, fewest: int) -> Iterator[Indices]:
    size, rng = fewest + 1, np.random.default_rng(0)
    for _ in range(round(np.log(MISSED) / np.log1p(-(GOOD_SHARE**size)))):
        yield rng.choice(count, size, replace=False)


@dataclass(frozen=True)
class _Finder:
    shape: Shape
    points: Points
    area: float
    sigma: float | None

    def guess(self, subset: Mask | Indices) -> Start | None:
        """Return the best of the shape's guesses from these points, if they give any."""
        points = self.points[subset]
        starts: list[Start] = []
        if len(np.unique(points)) >= self.shape.minimum_points:
            with suppress(ValueError):  # such as collinear points for a round shape
                starts += map(self._judge, self.shape.guesses(points, self.sigma))
        return max(starts, key=_score, default=None)

    def polish(self, start: Start) -> Start:
        """Guess again from the nearest half and from all that it explains, while that helps."""
        for _ in range(MOST_ROUNDS):
            nearest = start.distances <= np.median(start.distances)
            again = [self.guess(subset) for subset in (nearest, self._grown(start))]
            best = max(filter(None, [start, *again]), key=_score)
            if best.score < start.score + 0.5:
                return best
            start = best
        return start

    def _judge(self, parameters: Reals) -> Start:
        """Score a guess by a mixture of strays and of Gaussian noise across the curve."""
        distances, length = nearest_on(self.shape, parameters, self.points, 0.5)
        smallest = self.sigma or SMALLEST_SCALE
        sigma, share = max(float(np.median(distances)), smallest), MOST_STRAYS / 2
        for _ in range(MIXTURE_STEPS):
            across = np.exp(-0.5 * np.minimum((distances / sigma) ** 2, 200)) / sigma
            own = (1 - share) * across / (np.sqrt(2 * np.pi) * length + 2 * np.pi * sigma)
            density = own + share / self.area
            weights = own / density
            sigma = max(np.sqrt(weights @ distances**2 / weights.sum()), smallest)
            share = np.clip(1 - weights.mean(), 1 / len(weights), MOST_STRAYS)
        return Start(parameters, sigma, share, np.log(density).sum(), distances, weights > 0.5)

    def _grown(self, start: Start) -> Mask:
        """Return the points that it explains, and those that carry on from an open curve's ends."""
        shape, grown = self.shape, start.explained.copy()
        vertices = shape.outline(
            start.parameters, chords_needed(shape, start.parameters, start.sigma)
        )
        length = np.abs(np.diff(vertices)).sum()
        if abs(vertices[-1] - vertices[0]) < 1e-6 * length or not grown.any():
            return grown
        rate = grown.sum() / length
        stray_rate = start.share * len(grown) / self.area * 2 * BAND * start.sigma
        rest = np.flatnonzero(~grown)
        for side in (-1, 1):
            beyond = _continuation(shape, start.parameters, vertices, side)
            distances, along = project(self.points[rest], beyond)
            near = np.flatnonzero(distances < BAND * start.sigma)
            near = near[np.argsort(along[near])]
            # The gain in log likelihood from ending the curve at each of them in turn.
            gains = np.arange(1, len(near) + 1) * np.log1p(rate / stray_rate) - rate * along[near]
            grown[rest[near[: np.append(0, gains).argmax()]]] = True
        return grown


def _continuation(shape: Shape, parameters: Reals, vertices: Points, side: int) -> Points:
    """Return a polyline that carries the curve on from its start (-1) or its end (1)."""
    if shape.smooth:
        u = side * np.linspace(1, 1 + 2 * EXTENSION, 2 + len(vertices) // 4)
        return shape.curve(parameters[:, None], u)
    before, end = vertices[::side][-2:]
    return np.array([end, end + (end - before)])
