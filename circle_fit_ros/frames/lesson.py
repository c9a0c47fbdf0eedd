"""What one change in the robot's rate of turn says about the timing.

If a beam's lag is taken wrongly, a still thing is misplaced by that error times the rate of turn.
At a steady rate this goes unseen, or looks like drifting odometry. When the rate changes, the
thing seems to move, and the right lag is the one that keeps it still.
"""

from __future__ import annotations

import numpy as np

from circle_fit_ros.frames.orders import Orders
from circle_fit_ros.frames.trails import Floats, Path, Trails, centres

# Standard deviations of what else makes a still thing seem to move.
ODOMETRY_SCALE = 0.05  # a share of each turn and each step, which also covers a mount that is off
ODOMETRY_DRIFT = 0.004  # rad/s, as from a gyro's bias
ODOMETRY_SLIP = 0.004  # rad after turning by 1 rad, growing as the root
BEARING_NOISE = 0.001  # rad, beyond the circle's own covariance
TIME_NOISE = 0.001  # seconds, beyond the stamps' own jitter
CENTRE_DOUBT = 0.5  # m, and 1 rad of bearing: in effect, the thing may be anywhere

RATE_SPAN = 0.04  # seconds over which a rate is taken, so that noisy odometry does not rule it
ITERATIONS = 3  # of Gauss-Newton; the misfit is nearly quadratic in the offset
ROUGHEST = 25.0  # times the expected misfit; beyond this at any timing, the thing has moved
MOVER = 0.01  # the likelihood of a timing that a trail rules out, since the thing may have moved


def log_likelihood(
    trails: Trails, stamps: Path, path: Path, orders: Orders, jitter: float
) -> Floats | None:
    """For each order and offset. None if no trail is of a still thing."""
    rays = centres(trails, stamps) - stamps.positions
    rays = np.where(np.abs(rays) > 0.01, rays, 1.0)
    # A step of the sensor, times this, has the turn of the bearing as its imaginary part.
    leverage = 1 / rays
    weights = np.linalg.inv(_covariance(trails, stamps, leverage, jitter))
    fixed = np.angle(trails.rays / rays) - stamps.headings - (stamps.positions * leverage).imag
    rates = _rates(path)

    def bearings(along: Path, times: Floats) -> Floats:
        positions, headings = along.at(times)
        return np.asarray(headings + (positions * leverage[:, None]).imag)

    # The arrays run over trails, orders and views.
    seen = trails.seen[:, None]
    times = stamps.times + orders.times(trails.places[:, None])
    offsets = np.tile(-orders.lengths / 2, (len(rays), 1))
    for _ in range(ITERATIONS):
        offsets = offsets.clip(orders.offsets[0], orders.offsets[-1])
        moments = times + offsets[..., None]
        errors = (fixed[:, None] + bearings(path, moments)) * seen
        slopes = bearings(rates, moments) * seen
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
    excess = ((misfits - least) / roughness)[still, :, None]
    scores = excess + (orders.offsets - offsets[still, :, None]) ** 2 / variances
    return np.asarray(np.log(np.exp(-0.5 * np.minimum(scores, 50)) + MOVER).sum(axis=0))


def _rates(path: Path) -> Path:
    before, after = path.at(path.times - RATE_SPAN / 2), path.at(path.times + RATE_SPAN / 2)
    return Path(path.times, (after[0] - before[0]) / RATE_SPAN, (after[1] - before[1]) / RATE_SPAN)


def _covariance(trails: Trails, stamps: Path, leverage: Floats, jitter: float) -> Floats:
    """That of each trail's bearings, from all causes but the timing."""
    causes = np.broadcast_arrays(
        1.0,
        CENTRE_DOUBT * leverage.real,
        CENTRE_DOUBT * leverage.imag,
        ODOMETRY_SCALE * (stamps.headings - stamps.headings[0]),
        ODOMETRY_SCALE * ((stamps.positions - stamps.positions[0]) * leverage).imag,
        ODOMETRY_DRIFT * stamps.times,
    )
    columns = np.stack(causes, axis=2)
    turned = np.abs(np.diff(stamps.headings, prepend=stamps.headings[0])).cumsum()
    shared = columns @ columns.transpose(0, 2, 1)
    shared += ODOMETRY_SLIP**2 * np.minimum.outer(turned, turned)
    shared *= trails.seen[:, :, None] & trails.seen[:, None, :]
    turning = np.gradient(stamps.headings, stamps.times)
    own = trails.variances + BEARING_NOISE**2 + (TIME_NOISE**2 + jitter**2) * turning**2
    return np.asarray(shared + own[:, :, None] * np.eye(len(turned)))
