"""Gathers lessons into a posterior over the order of the beams, the offset and its steadiness."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from circle_fit_ros.frames.orders import PARTS, Orders
from circle_fit_ros.frames.timing import Timing
from circle_fit_ros.frames.trails import Floats

# How far the offset strays from lesson to lesson, as a standard deviation in revolutions: hardly,
# with loose odometry or a slow drift, and as when a timer stamps whichever sweep came last.
WANDERS = np.array([0.015, 0.07, 0.3])
WANDER_PRIOR = np.array([0.5, 0.2, 0.3])
# A slow drift is farthest from its mean just now, so it needs more allowance than its spread.
ALLOWANCES = WANDERS * [1, 2, 1]
MISLED = 0.003  # the likelihood of a timing that a lesson rules out, since wheels slip
OVERLAP = 0.5  # a lesson's weight: each scan takes part in two
MEMORY = 0.97  # the share of the evidence that outlasts the next lesson
FEWEST_LESSONS = 2
VAGUEST = 0.5  # revolutions; a timing with more doubt is no better than none


class Likeliest(NamedTuple):
    """A direction (1, -1 or 0) and a starting place, with the sweep's length and offset."""

    direction: int
    start: float
    length: float
    offset: float
    wanders: bool


class Belief:
    """The evidence so far, over wanders, orders and offsets."""

    def __init__(self, orders: Orders) -> None:
        self.orders = orders
        self.lessons = 0
        self._evidence = np.zeros((len(WANDERS), *orders.log_prior.shape))
        widths = np.maximum(WANDERS * orders.revolution, orders.step / 2)[:, None, None]
        kernels = np.exp(
            -0.5 * np.minimum(((orders.offsets[:, None] - orders.offsets) / widths) ** 2, 200)
        )
        self._kernels = kernels / kernels.sum(axis=1, keepdims=True)

    def take(self, log_likelihood: Floats) -> None:
        likelihood = np.exp(np.maximum(log_likelihood - log_likelihood.max(), -100))
        self._evidence *= MEMORY
        self._evidence += OVERLAP * np.log(likelihood @ self._kernels + MISLED)
        self.lessons += 1

    def timing(self, jitter: float) -> Timing | None:
        """The posterior mean and doubt of every lag, or None while they say too little."""
        orders, posterior = self.orders, self._posterior()
        joint = posterior.sum(axis=0)
        chances = joint.sum(axis=1) + 1e-300
        offsets = joint @ orders.offsets / chances
        shared = joint.sum(axis=0) @ orders.offsets**2 - chances @ offsets**2
        shared += posterior.sum(axis=(1, 2)) @ (ALLOWANCES * orders.revolution) ** 2 + jitter**2

        ends = (np.arange(PARTS)[:, None] + [1e-6, 1 - 1e-6]).reshape(1, -1) / PARTS
        lags = offsets[:, None] + orders.times(ends)
        means = chances @ lags
        variances = shared + (chances @ (lags - means) ** 2).reshape(PARTS, 2).mean(axis=1)
        if self.lessons < FEWEST_LESSONS or variances.mean() > (VAGUEST * orders.revolution) ** 2:
            return None
        return Timing(means.reshape(PARTS, 2), np.sqrt(variances), float(np.sqrt(variances.min())))

    def likeliest(self) -> Likeliest:
        orders, posterior = self.orders, self._posterior()
        joint = posterior.sum(axis=0)
        row = joint.sum(axis=1).argmax()
        offset = joint[row] @ orders.offsets / joint[row].sum()
        wanders = bool(posterior[-1].sum() > 0.5)
        return Likeliest(
            int(orders.directions[row]), orders.starts[row], orders.lengths[row], offset, wanders
        )

    def _posterior(self) -> Floats:
        scores = self._evidence + self.orders.log_prior + np.log(WANDER_PRIOR)[:, None, None]
        posterior = np.exp(np.maximum(scores - scores.max(), -100))
        return np.asarray(posterior / posterior.sum())
