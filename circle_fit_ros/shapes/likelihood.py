"""The likelihood of points: the noise density, averaged over every source on the curve."""

from copy import copy
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from circle_fit_ros.shapes.noise import Noise
from circle_fit_ros.shapes.shape import Points, Reals, Shape, as_pairs

# The number of strays expected in a set, and the area they fall in (the set's size is 1).
# So few that they leave the fit of clean points unbiased, whatever the number of points.
EXPECTED_STRAYS = 0.1
STRAY_AREA = 25.0
FAR = 3.0  # times the distance from the middle within which nine points in ten lie
MOST_STRAYS = 0.5  # the share beyond which the shape is not what the points show
# A smooth curve is integrated over chords that leave it by this share of sigma at most.
CHORD_ERROR = 0.05
FEWEST_CHORDS, MOST_CHORDS = 16, 2048
DIFFERENCE_STEP = 1e-7
SHORTEST_EDGE = 1e-9
# The shares of a polygon's edges are settled when a step moves less than this of one point.
SETTLED_POINTS, MOST_SHARE_STEPS = 0.001, 100


class Cloud:
    """The points to fit, an index of them, and the even background that strays come from.

    That is faint, unless a `share` of the points is given to it.
    """

    def __init__(self, points: Points) -> None:
        self.points = points
        self.tree = KDTree(as_pairs(points))
        self.stray_density = EXPECTED_STRAYS / (len(points) * STRAY_AREA)
        self.share = 0.0

    @cached_property
    def extent(self) -> tuple[float, float]:
        """The length and width of a box about all but the farthest points."""
        near = self.points[np.abs(self.points) <= FAR * np.quantile(np.abs(self.points), 0.9)]
        offsets = near - near.mean()
        turned = as_pairs(offsets * np.exp(-0.5j * np.angle(np.sum(offsets**2))))
        width, length = np.sort(np.ptp(turned, axis=0))
        # Not thin, or the background could stand in for a straight shape.
        return float(length), float(max(width, length / 2))

    @property
    def area(self) -> float:
        return self.extent[0] * self.extent[1]

    def background(self, shape: Shape) -> float:
        """Return the density of points that fill the box, in the unit of the shape's own."""
        return 1 / (self.extent[1] if shape.endless else self.area)

    def with_strays(self, shape: Shape, share: float) -> "Cloud":
        littered = copy(self)
        littered.share = share
        littered.stray_density = share / (1 - share) * self.background(shape)
        return littered

    def strays(self, density: Reals) -> NDArray[np.bool_]:
        """Return which points are more likely strays than from the curve."""
        return density < 2 * self.stray_density


class Evaluation(NamedTuple):
    log_likelihood: float
    gradient: Reals  # by the parameters, then by the log of the scale
    density: Reals  # at each point, strays included


class Likelihood:
    """The likelihood near one curve and scale.

    Those fix the number of chords and pair each with the points in its reach, so the function
    is smooth and its cost is linear in the points. Far from them it falls short of the truth.
    """

    def __init__(
        self,
        shape: Shape,
        noise: Noise,
        cloud: Cloud,
        parameters: Reals,
        scale: float,
        edges: int = 0,
    ) -> None:
        self._shape, self._noise, self._cloud = shape, noise, cloud
        self.edges = max(edges, chords_needed(shape, parameters, scale * noise.sigma))
        self._closed_form = shape.closed_forms.get(noise)
        self._shares: Reals | None = None
        if self._closed_form is None:
            vertices = shape.outline(parameters, self.edges)
            near = cloud.tree.query_ball_point(
                as_pairs((vertices[:-1] + vertices[1:]) / 2),
                np.abs(np.diff(vertices)) / 2 + noise.reach * scale,
                return_sorted=False,
            )
            self._edge = np.repeat(np.arange(len(near)), [len(found) for found in near])
            self._point = np.fromiter(chain.from_iterable(near), np.intp, len(self._edge))
            if not shape.smooth and len(near) > 1:
                self._free_shares_if_uneven(parameters, scale, _edges(vertices)[1])

    def __call__(self, parameters: Reals, scale: float) -> Evaluation:
        if self._closed_form is None:
            density, gradient = self._integrate(parameters, scale)
        else:
            density, slopes = self._closed_form(parameters, self._cloud.points, self._noise, scale)
            density = density + self._cloud.stray_density
            gradient = (slopes / density).sum(axis=1)
        value = np.log(density).sum() + len(density) * np.log1p(-self._cloud.share)
        return Evaluation(float(value), gradient, density)

    def stiffness(self, parameters: Reals, scale: float) -> Reals:
        """Return a rough Hessian, over the parameters, of minus the log likelihood.

        Every point resists a move across the curve; only those near an end resist one along it.
        """
        vertices, motion = self._outline(parameters)
        direction, length = _edges(vertices)
        sigma, total = scale * self._noise.sigma, length.sum()
        weight = np.sqrt(len(self._cloud.points) * length / (2 * total)) / sigma
        near_an_end = sigma / (total + sigma) + 1 / len(self._cloud.points)
        moves = np.hstack([end * weight / direction for end in (motion[:, :-1], motion[:, 1:])])
        moves = np.hstack([moves.imag, moves.real * np.sqrt(near_an_end)])
        return np.asarray(moves @ moves.T)

    def _free_shares_if_uneven(self, parameters: Reals, scale: float, length: Reals) -> None:
        """Give each edge of a polygon its own share of the sources, if the points demand it.

        The far faces of a crate and the riser of a step yield no points, and must not shrink.
        """
        even = self(parameters, scale).log_likelihood
        self._shares = length / length.sum()
        price = (len(length) - 1) * np.log(len(self._cloud.points)) / 2
        if self(parameters, scale).log_likelihood < even + price:
            self._shares = None

    def _best_shares(self, shares: Reals, densities: Reals) -> Reals:
        """Climb to them by expectation-maximisation, given each pair's density at a share of 1."""
        count = len(self._cloud.points)
        for _ in range(MOST_SHARE_STEPS):
            parts = shares[self._edge] * densities
            totals = np.bincount(self._point, parts, count) + self._cloud.stray_density
            explained = np.bincount(self._edge, parts / totals[self._point], len(shares)) + 1e-12
            before, shares = shares, explained / explained.sum()
            if count * np.abs(shares - before).max() < SETTLED_POINTS:
                break
        return shares

    def _outline(self, parameters: Reals) -> tuple[Points, Points]:
        """Return the vertices, and a row of their derivatives for each parameter."""
        count = len(parameters)
        trials = parameters + DIFFERENCE_STEP * np.eye(count + 1, count, -1)
        outlines = self._shape.outline(trials, self.edges)
        return outlines[0], (outlines[1:] - outlines[0]) / DIFFERENCE_STEP

    def _integrate(self, parameters: Reals, scale: float) -> tuple[Reals, Reals]:
        """Return the density at each point, and the gradient of the log likelihood."""
        points, point, edge = self._cloud.points, self._point, self._edge
        vertices, motion = self._outline(parameters)
        direction, length = _edges(vertices)
        offset = (points[point] - vertices[edge]) * (direction.conj() / scale)[edge]
        along, across = np.stack([offset.real, offset.real - (length / scale)[edge]]), offset.imag
        value, at_ends, slope = self._noise.integrate(along, across)
        if self._shares is None:
            rate = np.full(len(length), 1 / length.sum())
        else:
            rate = self._best_shares(self._shares, value / (scale * length)[edge]) / length
        weight = (rate / scale)[edge]
        density = np.bincount(point, weight * value, len(points)) + self._cloud.stray_density

        # The gradient, as the forces with which the points pull on each edge's two ends.
        weight /= density[point]
        twist = (at_ends[0] - at_ends[1]) * across - slope * along[0]
        explained, pull_start, pull_end, push, torque = (
            np.bincount(edge, weight * term, len(length))
            for term in (value, *at_ends, slope, twist)
        )
        tension = explained.sum() / length.sum() if self._shares is None else explained / length
        turn = 1j * torque / length
        force = np.zeros_like(vertices)
        force[:-1] = direction * (tension - (pull_start + 1j * push) / scale - turn)
        force[1:] += direction * (pull_end / scale - tension + turn)
        swell = at_ends[1] * along[1] - at_ends[0] * along[0] - slope * across - value
        gradient = np.append((motion * force.conj()).real.sum(axis=1), (weight * swell).sum())
        return np.asarray(density, float), gradient


def _edges(vertices: Points) -> tuple[Points, Reals]:
    """Return the direction and length of each edge."""
    step = np.diff(vertices)
    step[np.abs(step) < SHORTEST_EDGE] = SHORTEST_EDGE
    length = np.abs(step)
    return step / length, length


def chords_needed(shape: Shape, parameters: Reals, sigma: float) -> int:
    if not shape.smooth:
        return 1
    sagitta = np.abs(np.diff(shape.outline(parameters, FEWEST_CHORDS), 2)).max() / 8
    needed = FEWEST_CHORDS * np.sqrt(sagitta / (CHORD_ERROR * sigma))
    return int(np.clip(needed, FEWEST_CHORDS, MOST_CHORDS))
