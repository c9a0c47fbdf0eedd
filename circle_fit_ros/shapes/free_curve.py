"""The free curve: a polyline through ordered points, with as many vertices as they justify.

The prior charges each vertex the same, however sharply the curve turns there. A penalty on
curvature would rather spread one corner over many small bends.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from circle_fit_ros.shapes.order import (
    average_one_way_noise,
    in_order,
    jumps,
    roughness,
    without_spikes,
)
from circle_fit_ros.shapes.shape import Description, Points, Reals, Shape, as_pairs
from circle_fit_ros.shapes.straight import extreme_projections, polyline

MOST_PIECES = 100
# A break costs this many times log(n) / 2 nats: Schwarz's price for a line and where it starts.
BREAK_COST = 4.0


def _guess_curve(points: Points, sigma: float | None) -> Iterator[Reals]:
    sigma = sigma or roughness(points)
    points = without_spikes(points, sigma)
    price = BREAK_COST * np.log(len(points)) * sigma**2
    while len(breaks := _breaks(points, price)) > MOST_PIECES + 1:
        price *= 4
    # Sigma is rough, so a plainer curve gets its chance too.
    for cuts in (breaks, _breaks(points, 2.5 * price)):
        runs = np.split(points, cuts[1:-1])
        pieces = [extreme_projections(run, run.mean(), _travel(run)[-1]) for run in runs]
        vertices = [pieces[0][0]]
        for (before, after), index in zip(pairwise(pieces), cuts[1:-1], strict=True):
            vertices += _join(before, after, abs(points[index] - points[index - 1]), 3 * sigma)
        yield as_pairs(np.array([*vertices, pieces[-1][1]])).ravel()


def _breaks(points: Points, price: float) -> list[int]:
    """Cut the points into straight runs, where a cut saves more squared error than its price."""

    def cut(start: int, stop: int) -> list[int]:
        run = points[start:stop]
        if len(run) < 4:
            return []
        ahead, behind = _line_errors(run), _line_errors(run[::-1])[::-1]
        errors = ahead[1:-2] + behind[2:-1]
        return [start + 2 + int(errors.argmin())] if ahead[-1] - errors.min() > price else []

    # No single cut pays for itself at a narrow pulse, so the search starts from the jumps.
    breaks = [0, *jumps(points), len(points)]
    pending = list(pairwise(breaks))
    while pending:
        start, stop = pending.pop()
        for middle in cut(start, stop):
            breaks.append(middle)
            pending += [(start, middle), (middle, stop)]
    breaks.sort()
    # Early cuts were made blind to later ones, so move or drop each between its neighbours.
    for _ in range(3):
        kept = [0]
        for stop in breaks[2:]:
            kept += cut(kept[-1], stop)
        breaks = [*kept, len(points)]
    return breaks


def _travel(points: Points) -> Points:
    """Return the regression of the first 1, 2, ... points on their order.

    It points the way they go, and its squared size is the scatter that their order explains.
    """
    order = np.arange(len(points), dtype=float)
    moment = np.cumsum(order * points) - order / 2 * np.cumsum(points)
    return np.asarray(moment / np.sqrt(np.maximum(order * (order + 1) * (order + 2), 1) / 12))


def _line_errors(points: Points) -> Reals:
    """Return the squared error of the first 1, 2, ... points across the way they go."""
    points = points - points[0]
    total, count, travel = np.cumsum(points), np.arange(1, len(points) + 1), _travel(points)
    spread = np.cumsum(np.abs(points) ** 2) - np.abs(total) ** 2 / count
    stretch = np.cumsum(points**2) - total**2 / count
    across = (spread - (stretch * np.exp(-2j * np.angle(travel))).real) / 2
    # A run that is mostly noise is no line, even if that noise lies along one.
    noise = spread - np.abs(travel) ** 2
    widest = (noise + np.abs(stretch - travel**2)) / 2
    return np.asarray(np.where(noise > spread / 2, widest, across))


def _join(before: Points, after: Points, gap: float, blur: float) -> list[complex]:
    """Return the corner where two pieces meet or, if they do not, both ends of a step."""
    incoming, outgoing = np.exp(1j * np.angle([before[1] - before[0], after[1] - after[0]]))
    if turn := (outgoing / incoming).imag:
        # How far each piece must be extended to reach the other's line.
        onward = -((after[0] - before[1]) / outgoing).imag / turn
        backward = ((after[0] - before[1]) / incoming).imag / turn
        if all(-2 * blur < extension < gap + blur for extension in (onward, backward)):
            return [before[1] + onward * incoming]
    return [before[1], after[0]]


def _square_steps(parameters: Reals, points: Points, leeway: float) -> Reals:
    """Set each jump square to the runs beside it, if that moves its ends by less than the leeway.

    No points lie on a jump, so only noise decides so slight a slant.
    """
    vertices = parameters[0::2] + 1j * parameters[1::2]
    for index in range(1, len(vertices) - 2):
        runs = np.diff(vertices[index - 1 : index + 3])[::2]
        incoming, outgoing = np.exp(1j * np.angle(runs))
        start, end = vertices[index : index + 2]
        # It is a jump if two points in a row lie near its two ends.
        miss = np.min(np.abs(points[:-1] - start) + np.abs(points[1:] - end), initial=np.inf)
        if miss > 0.8 * abs(end - start) or (outgoing / incoming).real < 0:
            continue
        heading = np.exp(1j * np.angle(np.sum(runs * np.abs(runs) ** 2)))  # A long run is surer.
        slide = ((end - start) / heading).real / ((incoming + outgoing) / heading).real
        if abs(slide) < leeway:
            vertices[index : index + 2] = start + slide * incoming, end - slide * outgoing
    return as_pairs(vertices).ravel()


def _describe_curve(parameters: Reals) -> Description:
    return {"vertices": parameters[0::2] + 1j * parameters[1::2]}


CURVE = Shape(
    polyline,
    _guess_curve,
    _describe_curve,
    minimum_points=3,
    finish=_square_steps,
    average=average_one_way_noise,
    in_order=in_order,
)
