"""Chooses where the optimiser starts, so that strays and strong noise do not mislead it."""

from dataclasses import replace

import numpy as np

from circle_fit_ros.shapes.distances import SMALLEST_SCALE, scatter
from circle_fit_ros.shapes.likelihood import MOST_STRAYS, Cloud, Likelihood
from circle_fit_ros.shapes.noise import GAUSSIAN, Noise
from circle_fit_ros.shapes.optimiser import SCALE_CHANGE, Estimate, maximise
from circle_fit_ros.shapes.shape import FitError, Mask, Points, Reals, Shape
from circle_fit_ros.shapes.strays import NEIGHBOUR, attainable, start_among_strays

# A point is lonely if its third neighbour is this many times further off than is usual, and
# not nearby, as the tails of the noise are.
LONELY, NEARBY = 8.0, 0.25
# Strays may have misled a fit that falls this many nats a point short of what is attainable. A
# fit to few points must do better than that, by so many nats in all.
SHORTFALL, SMALL_SET_DOUBT = 0.15, 20.0
FEWEST_AMONG_STRAYS = 3  # times the fewest points of a shape; in less, any few lie on one
FEW_STRAYS = 0.04  # a smaller share is left to the faint background, which biases nothing
FEWEST_IN_ORDER = 20  # points, to tell strays by their order
SHARES = np.geomspace(FEW_STRAYS / 8, MOST_STRAYS, 40)  # the candidates for the share of strays
SHARE_ROUNDS = 4
# Nats a point short of what is attainable, which a lidar's uneven spacing does not come to.
CLUMPED, MANY_STRAYS = 0.6, 0.15
FRINGE = 0.02  # of the set's length; points this near the curve cannot mislead a fit by much
# A closed curve may be seen in part if one of its sectors has under this share of its due.
SECTORS, SPARSE = 12, 0.4
# Points outside a disc have no pull on it, so it is fitted from a size this much too large.
DISC_MARGIN = 1.25


def search(shape: Shape, noise: Noise, cloud: Cloud, scale: float | None) -> Estimate:
    """Return the most probable fit, with the scale estimated if it is None."""
    scale = scale and max(scale, SMALLEST_SCALE)
    if shape.in_order and len(cloud.points) >= FEWEST_IN_ORDER:
        # A free curve could take any stray for a corner, so only their order can tell them apart.
        kept = shape.in_order(cloud.points)
        share = float(np.mean(~kept))
        if share > MOST_STRAYS:
            raise FitError("the points must come in their order along the curve; most do not")
        if share:
            fit = _search(shape, noise, Cloud(cloud.points[kept]), scale)
            cloud = cloud.with_strays(shape, share) if share > FEW_STRAYS else cloud
            return _estimate(shape, noise, cloud, fit.parameters, fit.scale, fit.converged)
    return _search(shape, noise, cloud, scale)


def _search(shape: Shape, noise: Noise, cloud: Cloud, scale: float | None) -> Estimate:
    if shape.average and (averaged := shape.average(cloud.points, scale and scale * noise.sigma)):
        means, error = averaged  # Their noise is Gaussian, whatever the points' is.
        fit = _gaussian_fit(shape, Cloud(means), error)
        scale = scale or scatter(shape, fit.parameters, cloud.points) / noise.sigma
        best = _estimate(shape, noise, cloud, fit.parameters, scale, fit.converged)
        leeway = 2 * error  # A run of means also stops half a block short.
    else:
        best = _fit(shape, noise, cloud, scale)
        leeway = best.scale * noise.sigma
    if shape.finish and not best.strays.all():
        finished = shape.finish(best.parameters, cloud.points[~best.strays], leeway)
        return _estimate(shape, noise, best.cloud, finished, best.scale, best.converged)
    return best


def _fit(shape: Shape, noise: Noise, cloud: Cloud, scale: float | None) -> Estimate:
    sigma = scale and scale * noise.sigma
    # Gaussian noise of a free scale draws a poor guess in, so every fit begins with it.
    best = _gaussian_fit(shape, cloud, sigma)
    if shape.part and _has_sparse_sector(shape, best.parameters, cloud.points[~best.strays]):
        # A whole curve would shrink, so as not to pay for the side that gave no points.
        arc, as_whole = shape.part
        part = _gaussian_fit(arc, cloud, sigma)
        if _posterior(part) > _posterior(best):
            part = _with_noise(arc, noise, part, scale)
            return replace(part, parameters=as_whole(part.parameters))
    return _with_noise(shape, noise, best, scale)


def _gaussian_fit(shape: Shape, cloud: Cloud, sigma: float | None) -> Estimate:
    """Fit with few strays or, if the points demand it, with a share of their own for them."""
    best = _fit_with_few_strays(shape, cloud, sigma)
    fewest = max(FEWEST_AMONG_STRAYS * shape.minimum_points, 2 * NEIGHBOUR)
    if shape.in_order or len(cloud.points) < fewest or not _may_be_misled(shape, best):
        return best
    share = _best_share(shape, best)[0]
    fits = [_climb_among_strays(shape, cloud, best.parameters, best.scale, share, sigma)]
    if start := start_among_strays(shape, cloud, sigma):
        fits.append(
            _climb_among_strays(shape, cloud, start.parameters, start.sigma, start.share, sigma)
        )
    return max([best, *(fit for fit in fits if _strays_scatter(shape, fit))], key=_posterior)


def _strays_scatter(shape: Shape, fit: Estimate) -> bool:
    """Return whether its strays are more than a fringe, such as the next row of pixels."""
    strays = fit.cloud.points[fit.strays]
    return not len(strays) or scatter(shape, fit.parameters, strays) > FRINGE * fit.cloud.extent[0]


def _may_be_misled(shape: Shape, fit: Estimate) -> bool:
    """Return whether a share of strays would suit the fit, or the points crowd beyond it."""
    count, value = len(fit.density), fit.log_likelihood
    if shape.endless:
        value -= count * np.log(np.sqrt(12) * np.std(fit.cloud.points[~fit.strays]))
    falls_short = attainable(fit.cloud) - value > SHORTFALL * count - SMALL_SET_DOUBT
    share, mixed = _best_share(shape, fit)
    return bool(falls_short or (share > FEW_STRAYS and mixed > fit.log_likelihood + np.log(count)))


def rests_on_a_clump(shape: Shape, fit: Estimate) -> bool:
    """Return whether it leaves many points out, and those that it keeps crowd at one spot of it.

    Strays that lie close together look to the likelihood like a part of the shape.
    """
    kept = np.flatnonzero(~fit.strays)
    kept = kept[np.unique(fit.cloud.points[kept], return_index=True)[1]]
    if fit.strays.mean() < MANY_STRAYS or len(kept) <= 2 * NEIGHBOUR or shape.endless:
        return False
    shortfall = attainable(Cloud(fit.cloud.points[kept])) - np.log(fit.density[kept]).sum()
    return bool(shortfall > CLUMPED * len(kept))


def _best_share(shape: Shape, fit: Estimate) -> tuple[float, float]:
    """Return the share of strays that suits a fit best, and its log likelihood with that share."""
    own = np.maximum(fit.density - fit.cloud.stray_density, 0)
    mixed = np.outer(1 - SHARES, own) + SHARES[:, None] * fit.cloud.background(shape)
    values = np.log(mixed).sum(axis=1)
    return float(SHARES[values.argmax()]), float(values.max())


def _climb_among_strays(
    shape: Shape, cloud: Cloud, parameters: Reals, scale: float, share: float, sigma: float | None
) -> Estimate:
    """Climb in the curve and in the share of strays by turns."""
    limits = sigma or SMALLEST_SCALE, np.inf
    for _ in range(SHARE_ROUNDS):
        fit = maximise(shape, GAUSSIAN, cloud.with_strays(shape, share), parameters, scale, limits)
        (share, value), parameters, scale = _best_share(shape, fit), fit.parameters, fit.scale
        if value < fit.log_likelihood + 0.5:
            break
    return (
        fit if share > FEW_STRAYS else maximise(shape, GAUSSIAN, cloud, parameters, scale, limits)
    )


def _fit_with_few_strays(shape: Shape, cloud: Cloud, sigma: float | None) -> Estimate:
    """Climb from the best guess, with a scale of at least sigma; try others if there are strays."""
    smallest = sigma or SMALLEST_SCALE

    def starts(subset: Mask) -> list[Estimate]:
        points = cloud.points[subset]
        if not subset.all() and len(np.unique(points)) < 2 * shape.minimum_points:
            return []
        return [
            _estimate(shape, GAUSSIAN, cloud, guess, max(scatter(shape, guess, points), smallest))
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


def _with_noise(shape: Shape, noise: Noise, start: Estimate, scale: float | None) -> Estimate:
    """Carry a Gaussian fit of free scale over to the noise and scale that were asked for."""
    if noise is GAUSSIAN and not scale:
        return start

    def climb(parameters: Reals, fixed: float | None) -> Estimate:
        limits = (fixed, fixed) if fixed else (SMALLEST_SCALE, np.inf)
        wide = DISC_MARGIN * start.scale / noise.sigma
        return maximise(shape, noise, start.cloud, parameters, wide, limits)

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
    return Estimate(parameters, scale, value, cloud, density, converged)


def _has_sparse_sector(shape: Shape, parameters: Reals, points: Points) -> bool:
    sector = np.abs(points[:, None] - shape.sample(parameters, SECTORS + 1)[1:]).argmin(axis=1)
    return bool(np.bincount(sector, minlength=SECTORS).min() < SPARSE * len(points) / SECTORS)


def _posterior(estimate: Estimate) -> float:
    """Return the log likelihood less the prior's price for each parameter."""
    price = float(np.log(len(estimate.strays)))
    return estimate.log_likelihood - price * (len(estimate.parameters) + (estimate.cloud.share > 0))
