"""What the order of a curve's points reveals: their noise, their strays and their jumps."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.ndimage import median_filter, uniform_filter1d

from circle_fit_ros.shapes.shape import Mask, Points, Reals, as_pairs

MEDIAN_OF_HALF_NORMAL = 0.6745
# This many points are in no order if neighbours' ranks, in x and in y, correlate less than this.
ENOUGH_TO_JUDGE_ORDER, LEAST_CORRELATION = 50, 0.2
# Noise lies one way if the mean of its doubled directions is longer than this: axes of 2 to 1.
ONE_WAY = 1 / 3
# Blocks of points grow until their means lie this many of their standard errors apart.
MEANS_APART, FEWEST_MEANS = 2.4, 24
JUMP = 5.0  # times the usual step from one point to the next
WIDEST_SPIKE = 3  # points; more in a row are part of the curve
MOST_JUMPS = 100
# A point is out of order if, of this many before it and after it, at most one lies within
# that many times the usual distance.
COMPANIONS, APART = 6, 2.5
NOISE_REACH = 4.0  # sigmas, if the noise lies one way and so packs the points closely
SPARSEST = 0.08  # of the set's extent: the usual gap among strays alone is three times this
ORDER_ROUNDS = 3
FEWEST_KEPT = 0.35  # the share of a stretch that is in order, unless all of it is strays
GENTLE = 0.9  # the cosine of a bend; strays hardly ever make three gentler ones in a row


def average_one_way_noise(points: Points, sigma: float | None) -> tuple[Points, float] | None:
    """Return the means of blocks of neighbours and their sigma, if the noise lies one way.

    A series has noise in its height alone. The likelihood expects as much along the curve, and
    would shorten each run by about sigma to make room for it. Means have little noise either way.
    """
    _check_order(points)
    if not _is_one_way(points):
        return None
    sigma = sigma or roughness(points)
    points = without_spikes(points, sigma)
    stretches = np.split(points, jumps(points))
    averaged, block = None, 2
    while len(points) >= FEWEST_MEANS * block:
        means = np.concatenate([_block_means(stretch, block) for stretch in stretches])
        error = sigma / np.sqrt(block)
        if np.median(np.abs(np.diff(means))) > MEANS_APART * error:
            break
        averaged, block = (means, error), block + 1 + block // 4
    return averaged


def _is_one_way(points: Points) -> bool:
    return bool(abs(np.exp(2j * np.angle(np.diff(points, 2))).mean()) >= ONE_WAY)


def _block_means(points: Points, block: int) -> Points:
    # A short stretch gets smaller blocks, since a few means would pass for strays.
    count = max(len(points) // block, min(len(points) // 2, 2 * WIDEST_SPIKE), 1)
    bounds = np.linspace(0, len(points), count + 1).astype(int)
    return np.asarray(np.add.reduceat(points, bounds[:-1]) / np.diff(bounds))


def jumps(points: Points) -> list[int]:
    """Return the indices of the points that follow the longest steps, if those stand out."""
    step = np.abs(np.diff(points))
    longest = np.argsort(step)[-MOST_JUMPS:]
    return sorted((1 + longest[step[longest] > JUMP * np.median(step)]).tolist())


def roughness(points: Points) -> float:
    """Estimate sigma from second differences across the curve, which uneven spacing leaves be."""
    index, wobble = np.arange(1, len(points) - 1), np.median(np.abs(np.diff(points, 2)))
    # The heading is taken over enough points that the noise does not turn it.
    for reach in 2 ** np.arange(int(np.log2(len(points)))):
        heading = points.take(index + reach, mode="clip") - points.take(index - reach, mode="clip")
        if np.median(np.abs(heading)) > 4 * wobble:
            break
    across = (np.diff(points, 2) * np.exp(-1j * np.angle(heading))).imag
    return max(float(np.median(np.abs(across))) / (MEDIAN_OF_HALF_NORMAL * np.sqrt(6)), 1e-6)


def without_spikes(points: Points, sigma: float) -> Points:
    """Leave out each few points that lie far from two neighbours that are close to one another."""
    far = max(4 * sigma, JUMP * np.median(np.abs(np.diff(points))))
    for width in range(1, min(WIDEST_SPIKE, len(points) // 6) + 1):
        # Each end borrows the neighbour that it lacks from further in.
        padded = np.concatenate([points[[width + 3]], points, points[[-width - 4]]])
        step, across = np.abs(np.diff(padded)), np.abs(padded[width + 1 :] - padded[: -width - 1])
        first = np.flatnonzero(np.minimum(step[:-width], step[width:]) > 2 * across + far)
        points = np.delete(points, first[:, None] + np.arange(width))
    return points


def in_order(points: Points) -> Mask:
    """Return which points keep to the order: near their companions, or in a smooth, sparse run."""
    gaps = _companion_gaps(points)
    reach = _reach(points, gaps)
    kept = gaps <= reach
    # Among many strays in a row, some lie near one another by chance, but few stay in company.
    for _ in range(ORDER_ROUNDS):
        kept &= uniform_filter1d(kept.astype(float), 4 * COMPANIONS + 1) > FEWEST_KEPT
        kept &= _companion_gaps(points, kept) <= reach
    # Nor are they near the middle of the points that remain around them.
    middles = median_filter(as_pairs(points[kept]), (2 * WIDEST_SPIKE + 1, 1), mode="mirror")
    kept[kept] = np.abs(points[kept] - middles @ [1, 1j]) <= 1.5 * reach[kept]

    headings = np.exp(1j * np.angle(np.diff(points)))
    bends = (headings[1:] / headings[:-1]).real
    gentle = bends > GENTLE
    kept |= np.convolve(gentle[:-2] & gentle[1:-1] & gentle[2:], np.ones(5)) > 0
    # The path turns back at a stray, and not at a point that only has a gap beside it.
    are_strays = np.sum(~kept) > WIDEST_SPIKE and np.mean(bends[~kept[1:-1]]) < GENTLE / 2
    return np.asarray(kept | (not are_strays))


def _reach(points: Points, gaps: Reals) -> Reals:
    """Return how far from its companions each point may be."""
    # The points may be sparser in places, but not so sparse as in a stretch of strays alone.
    local = median_filter(gaps, 6 * COMPANIONS + 1)
    extent = np.ptp(np.quantile(as_pairs(points), [0.05, 0.95], axis=0), axis=0).max()
    reach = APART * np.maximum(np.median(gaps), np.where(local < SPARSEST * extent, local, 0))
    near = points[gaps <= reach]
    return np.asarray(np.maximum(reach, NOISE_REACH * roughness(near) if _is_one_way(near) else 0))


def _companion_gaps(points: Points, among: Mask | bool = True) -> Reals:
    """Return each point's distance to the second nearest of those just before and after it."""
    padded = np.pad(np.where(among, points, np.inf), COMPANIONS, constant_values=np.inf)
    windows = sliding_window_view(padded, 2 * COMPANIONS + 1)
    return np.asarray(np.sort(np.abs(windows - points[:, None]), axis=1)[:, 2])


def _check_order(points: Points) -> None:
    ranks = as_pairs(points).argsort(axis=0).argsort(axis=0) - (len(points) - 1) / 2
    correlation = (ranks[1:] * ranks[:-1]).sum(axis=0) / (ranks**2).sum(axis=0)
    if len(points) >= ENOUGH_TO_JUDGE_ORDER and correlation.max() < LEAST_CORRELATION:
        raise ValueError("the points of a curve must come in their order along it; these do not")
