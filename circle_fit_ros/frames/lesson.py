"""What one change in the robot's rate of turn says about the timing.

If a beam's lag is taken wrongly, a still thing is misplaced by that error times the rate of turn.
At a steady rate this goes unseen, or looks like drifting odometry. When the rate changes, the
thing seems to move, and the right lag is the one that keeps it still.
"""

from __future__ import annotations

import numpy as np

from circle_fit_ros.frames.orders import Orders
from circle_fit_ros.frames.trails import NEAREST, Floats, Path, Points, Trails, centres

# Standard deviations of what else makes a still thing seem to move.
ODOMETRY_SCALE = 0.05  # a share of each turn and each step, which also covers a mount that is off
ODOMETRY_DRIFT = 0.004  # rad/s, as from a gyro's bias
ODOMETRY_SLIP = 0.003  # rad after turning by 1 rad or driving 1 m, growing as the root
BEARING_NOISE = 0.001  # rad, beyond the circle's own covariance
TIME_NOISE = 0.001  # seconds, beyond the stamps' own jitter
CENTRE_DOUBT = 0.5  # m, and 1 rad of bearing: in effect, the thing may be anywhere

RATE_REACH = 2  # steps of the path on each side over which a rate is taken, to smooth its noise
ITERATIONS = 3  # of Gauss-Newton; the misfit is nearly quadratic in the offset
ROUGHEST = 25.0  # times the expected misfit; beyond this at any timing, the thing has moved
MOVER = 0.01  # the likelihood of a timing that a trail rules out, since the thing may have moved


def likelihood(
    trails: Trails, stamps: Path, path: Path, orders: Orders, jitter: float
) -> Floats | None:
    """For each order and offset, 1 at its greatest. None if no trail is of a still thing."""
    places = centres(trails, stamps)
    weights = np.linalg.inv(_covariance(trails, stamps, places, jitter))
    # A bearing as the sensor measured it, and as the path says that it was at each step.
    measured = (np.angle(trails.rays) - stamps.headings)[:, None]
    expected = np.unwrap(np.angle(places - path.positions)) - path.headings
    lowest, highest = orders.offsets[0], orders.offsets[-1]

    # The arrays run over trails, orders and views.
    seen = trails.seen[:, None]
    times = stamps.times + orders.times(trails.places[:, None])
    offsets = np.tile(-orders.lengths / 2, (len(places), 1))
    for _ in range(ITERATIONS):
        offsets = offsets.clip(lowest, highest)
        bearings, rates = _sample(expected, path.times, times + offsets[..., None])
        errors = bearings - measured
        errors = (errors - 2 * np.pi * np.rint(errors / (2 * np.pi))) * seen
        slopes = rates * seen
        pulls = slopes @ weights
        information = (pulls * slopes).sum(axis=2) + 1e-9
        steps = -(pulls * errors).sum(axis=2) / information
        offsets = offsets + steps
    misfits = ((errors @ weights) * errors).sum(axis=2) - information * steps**2

    least = misfits.min(axis=1, keepdims=True)
    roughness = np.maximum(least / (seen.sum(axis=2) - 2), 1.0)
    still = roughness[:, 0] < ROUGHEST
    if not still.any():
        return None
    variances = (roughness / information + orders.step**2 / 2)[still, :, None]
    # All trails share odometry's errors, so many of them say little more of the offset than one,
    # nor of which order fits best. What they add is how the lag differs from one to the next.
    excess = ((misfits - least) / roughness)[still, :, None] / still.sum()
    blur = orders.blur(np.sqrt(np.median(variances) * (1 - 1 / still.sum())))
    scores = excess + (orders.offsets - offsets[still, :, None]) ** 2 / variances
    joint = (np.exp(-0.5 * np.minimum(scores, 50)) + MOVER).prod(axis=0) @ blur
    return np.asarray(joint / joint.max())


def _sample(table: Floats, times: Floats, moments: Floats) -> tuple[Floats, Floats]:
    """Each row's values and rates at its own `moments`. The columns are at evenly spaced times."""
    step, (rows, columns) = times[1] - times[0], table.shape
    where = ((moments - times[0]) / step).clip(RATE_REACH, columns - RATE_REACH - 1)
    whole = where.astype(np.intp)
    index = whole + columns * np.arange(rows)[:, None, None]
    before = table.take(index)
    values = before + (where - whole) * (table.take(index + 1) - before)
    rises = table.take(index + RATE_REACH) - table.take(index - RATE_REACH)
    return values, rises / (2 * RATE_REACH * step)


def _covariance(trails: Trails, stamps: Path, places: Points, jitter: float) -> Floats:
    """That of each trail's bearings, from all causes but the timing."""
    rays = places - stamps.positions
    # A step of the sensor or of the thing, times this, turns the bearing by its imaginary part.
    leverage = rays.conj() / np.maximum(np.abs(rays), NEAREST) ** 2
    causes = np.broadcast_arrays(
        1.0,
        CENTRE_DOUBT * leverage.real,
        CENTRE_DOUBT * leverage.imag,
        ODOMETRY_SCALE * (stamps.headings - stamps.headings[0]),
        ODOMETRY_SCALE * ((stamps.positions - stamps.positions[0]) * leverage).imag,
        ODOMETRY_DRIFT * stamps.times,
    )
    columns = np.stack(causes, axis=2)
    steps = np.abs(np.diff(stamps.headings)) + np.abs(np.diff(stamps.positions))
    moved = np.append(0, steps.cumsum())
    shared = columns @ columns.transpose(0, 2, 1)
    shared += ODOMETRY_SLIP**2 * np.minimum.outer(moved, moved)
    shared *= trails.seen[:, :, None] & trails.seen[:, None, :]
    turning = np.gradient(stamps.headings, stamps.times)
    own = trails.variances + BEARING_NOISE**2 + (TIME_NOISE**2 + jitter**2) * turning**2
    return np.asarray(shared + own[:, :, None] * np.eye(len(moved)))
