"""What the order of a curve's points reveals: their noise, their strays and their jumps."""

import numpy as np

from circle_fit_ros.shapes.shape import Points, as_pairs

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


def average_one_way_noise(points: Points, sigma: float | None) -> tuple[Points, float] | None:
    """Return the means of blocks of neighbours and their sigma, if the noise lies one way.

    A series has noise in its height alone. The likelihood expects as much along the curve, and
    would shorten each run by about sigma to make room for it. Means have little noise either way.
    """
    _check_order(points)
    if abs(np.exp(2j * np.angle(np.diff(points, 2))).mean()) < ONE_WAY:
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


def _check_order(points: Points) -> None:
    ranks = as_pairs(points).argsort(axis=0).argsort(axis=0) - (len(points) - 1) / 2
    correlation = (ranks[1:] * ranks[:-1]).sum(axis=0) / (ranks**2).sum(axis=0)
    if len(points) >= ENOUGH_TO_JUDGE_ORDER and correlation.max() < LEAST_CORRELATION:
        raise ValueError("the points of a curve must come in their order along it; these do not")
