"""Chooses where the optimiser starts, so that strays and strong noise do not mislead it."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from circle_fit_ros.shapes.likelihood import CHORD_ERROR, Cloud, Likelihood, chords_needed
from circle_fit_ros.shapes.noise import GAUSSIAN, Noise
from circle_fit_ros.shapes.optimiser import SCALE_CHANGE, Estimate, maximise
from circle_fit_ros.shapes.shape import Points, Reals, Shape

Mask = NDArray[np.bool_]

# For points without noise, whose likelihood has no maximum. The set's size is 1.
SMALLEST_SCALE = 1e-6
# A point is lonely if its third neighbour is this many times further off than is usual, and
# not nearby, as the tails of the noise are.
LONELY, NEARBY = 8.0, 0.25
# Enough points to tell roughly how far they all lie from a guess.
PROBES = 200
# A closed curve may be seen in part if one of its sectors has under this share of its due.
SECTORS, SPARSE = 12, 0.4
# Points outside a disc have no pull on it, so it is fitted from a size this much too large.
DISC_MARGIN = 1.25


def search(shape: Shape, noise: Noise, cloud: Cloud, scale: float | None) -> Estimate:
    """Return the most probable fit, with the scale estimated if it is None."""
    scale = scale and max(scale, SMALLEST_SCALE)
    if shape.average and (averaged := shape.average(cloud.points, scale and scale * noise.sigma)):
        means, error = averaged  # Their noise is Gaussian, whatever the points' is.
        fit = _gaussian_fit(shape, Cloud(means), error)
        scale = scale or _scatter(shape, fit.parameters, cloud.points) / noise.sigma
        best = _estimate(shape, noise, cloud, fit.parameters, scale, fit.converged)
        leeway = 2 * error  # A run of means also stops half a block short.
    else:
        best = _fit(shape, noise, cloud, scale)
        leeway = best.scale * noise.sigma
    if shape.finish and not best.strays.all():
        finished = shape.finish(best.parameters, cloud.points[~best.strays], leeway)
        return _estimate(shape, noise, cloud, finished, best.scale, best.converged)
    return best


def _fit(shape: Shape, noise: Noise, cloud: Cloud, scale: float | None) -> Estimate:
    sigma = scale and scale * noise.sigma
    # Gaussian noise of a free scale draws a poor guess in, so every fit begins with it.
    best = _gaussian_fit(shape, cloud, sigma)
    if shape.part and _has_sparse_sector(shape, best.parameters, cloud.points):
        # A whole curve would shrink, so as not to pay for the side that gave no points.
        arc, as_whole = shape.part
        part = _gaussian_fit(arc, cloud, sigma)
        if _posterior(part) > _posterior(best):
            part = _with_noise(arc, noise, cloud, part, scale)
            return replace(part, parameters=as_whole(part.parameters))
    return _with_noise(shape, noise, cloud, best, scale)


def _gaussian_fit(shape: Shape, cloud: Cloud, sigma: float | None) -> Estimate:
    """Climb from the best guess, with a scale of at least sigma; try others if there are strays."""
    smallest = sigma or SMALLEST_SCALE

    def starts(subset: Mask) -> list[Estimate]:
        points = cloud.points[subset]
        if not subset.all() and len(np.unique(points)) < 2 * shape.minimum_points:
            return []
        return [
            _estimate(shape, GAUSSIAN, cloud, guess, max(_scatter(shape, guess, points), smallest))
            for guess in shape.guesses(points, sigma)
        ]

    def climb(candidates: list[Estimate]) -> Estimate:
        start = max(candidates, key=_posterior)
        return maximise(shape, GAUSSIAN, cloud, start.parameters, start.scale, (smallest, np.inf))

    crowd = _crowd(cloud)
    candidates = starts(np.ones_like(crowd)) + ([] if crowd.all() else starts(crowd))
    best = climb(candidates)
    if not best.strays.any():
        return best
    # Strays may have misled the guess, or the guess may have made strays of good points.
    close = [start for start in candidates if start.scale < SCALE_CHANGE * best.scale]
    fullest = sorted(close, key=lambda start: start.strays.sum())[:1]
    fuller = [start for start in fullest if start.strays.sum() < best.strays.sum()]
    others = [climb(group) for group in (starts(~best.strays), fuller) if group]
    return max([best, *others], key=_posterior)


def _with_noise(
    shape: Shape, noise: Noise, cloud: Cloud, start: Estimate, scale: float | None
) -> Estimate:
    """Carry a Gaussian fit of free scale over to the noise and scale that were asked for."""
    if noise is GAUSSIAN and not scale:
        return start

    def climb(parameters: Reals, fixed: float | None) -> Estimate:
        limits = (fixed, fixed) if fixed else (SMALLEST_SCALE, np.inf)
        wide = DISC_MARGIN * start.scale / noise.sigma
        return maximise(shape, noise, cloud, parameters, wide, limits)

    best = climb(start.parameters, scale)
    if scale and best.strays.sum() > start.strays.sum():
        again = climb(climb(start.parameters, DISC_MARGIN * scale).parameters, scale)
        return max(best, again, key=_posterior)
    return best


def _crowd(cloud: Cloud) -> Mask:
    """Return which points are not lonely."""
    spacing = cloud.tree.query(cloud.tree.data, [min(4, len(cloud.points))])[0][:, 0]
    return np.asarray(spacing <= max(LONELY * np.median(spacing), NEARBY))


def _estimate(
    shape: Shape,
    noise: Noise,
    cloud: Cloud,
    parameters: Reals,
    scale: float,
    converged: bool = False,
) -> Estimate:
    value, _, density = Likelihood(shape, noise, cloud, parameters, scale)(parameters, scale)
    return Estimate(parameters, scale, value, cloud.strays(density), converged)


def _scatter(shape: Shape, parameters: Reals, points: Points) -> float:
    """Return the RMS distance of the points from a curve, with the pull of far ones capped."""
    probes, sigma = points[:: 1 + len(points) // PROBES, None], 1.0
    # Coarse chords can only show that the scatter is below their own error: then look again.
    for _ in range(4):
        vertices = shape.outline(parameters, chords_needed(shape, parameters, sigma))
        offset, step = probes - vertices[:-1], np.diff(vertices)
        foot = np.clip((offset * step.conj()).real / (np.abs(step) ** 2 + 1e-30), 0, 1)
        distance = np.abs(offset - foot * step).min(axis=1)
        capped = np.minimum(distance, 3 * np.quantile(distance, 0.8))
        assumed, sigma = sigma, max(float(np.sqrt(np.mean(capped**2))), SMALLEST_SCALE)
        if sigma > CHORD_ERROR * assumed or not shape.smooth:
            break
    return sigma


def _has_sparse_sector(shape: Shape, parameters: Reals, points: Points) -> bool:
    sector = np.abs(points[:, None] - shape.sample(parameters, SECTORS + 1)[1:]).argmin(axis=1)
    return bool(np.bincount(sector, minlength=SECTORS).min() < SPARSE * len(points) / SECTORS)


def _posterior(estimate: Estimate) -> float:
    """Return the log likelihood less the prior's price for each parameter."""
    price = float(np.log(len(estimate.strays)))
    return estimate.log_likelihood - price * len(estimate.parameters)
