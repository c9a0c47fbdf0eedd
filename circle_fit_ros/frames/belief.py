"""Gathers lessons into a posterior over the order of the beams, the offset and its steadiness."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from circle_fit_ros.frames.orders import DESPITE_SILENCE, PARTS, Orders
from circle_fit_ros.frames.timing import Timing
from circle_fit_ros.frames.trails import Floats

# How far the offset strays from lesson to lesson, as a standard deviation in revolutions: hardly,
# with loose odometry or a slow drift, and as when a timer stamps whichever sweep came last.
WANDERS = np.array([0.015, 0.07, 0.3])
WANDER_PRIOR = np.array([0.5, 0.2, 0.3])
LATE = 0.1  # revolutions after the end of the sweep, from which on a stamp may be a timer's
MISLED = 0.003  # the likelihood of a timing that a lesson rules out, since wheels slip
OVERLAP = 0.5  # a lesson's weight: each scan takes part in two
MEMORY = 0.97  # the share of the evidence that outlasts the next lesson
CHANGE = 1e-6  # the chance that the timing changes between lessons, as when a driver restarts
SURPRISE = 0.03  # a lesson whose likelihood was expected to be lower than this is a surprise
FEWEST_LESSONS = 2
SURE = 0.9  # the probability of one direction, from which on it is named
VAGUEST = 0.5  # revolutions; a timing with more doubt is no better than none


class Likeliest(NamedTuple):
    """A direction (1, -1 or 0) and a starting place, with the sweep's length and offset."""

    direction: int
    start: float
    length: float
    offset: float
    wanders: bool
    is_sure: bool


class Belief:
    """The posterior over wanders, orders and offsets."""

    def __init__(self, orders: Orders) -> None:
        self.orders = orders
        self.lessons = 0
        wanders = WANDER_PRIOR * (1 if orders.pace.claimed else [1, *[DESPITE_SILENCE] * 2])
        self._prior = self._posterior = _normalised(wanders[:, None, None] * orders.prior)
        widths = np.maximum(WANDERS * orders.revolution, orders.step / 2)
        self._kernels = np.array([orders.blur(width) for width in widths])
        self._allowances = _allowances(orders)

    def take(self, lesson: Floats) -> bool:
        """Takes in one lesson, over orders and offsets. Returns whether it was a surprise."""
        likelihood = lesson @ self._kernels + MISLED
        self.lessons += 1
        is_surprise = bool((likelihood * self._posterior).sum() < SURPRISE)
        before = _normalised(self._prior * (self._posterior / self._prior) ** MEMORY)
        self._posterior = _normalised((before + CHANGE * self._prior) * likelihood**OVERLAP)
        return is_surprise

    def timing(self, jitter: float) -> Timing | None:
        """The posterior mean and doubt of every lag, or None while they say too little."""
        orders, joint = self.orders, self._posterior.sum(axis=0)
        chances = joint.sum(axis=1)
        offsets = joint @ orders.offsets / chances
        shared = joint.sum(axis=0) @ orders.offsets**2 - chances @ offsets**2 + jitter**2
        shared += (self._posterior * self._allowances).sum()

        ends = (np.arange(PARTS)[:, None] + [1e-6, 1 - 1e-6]).reshape(1, -1) / PARTS
        lags = offsets[:, None] + orders.times(ends)
        means = chances @ lags
        variances = shared + (chances @ (lags - means) ** 2).reshape(PARTS, 2).mean(axis=1)
        is_vague = np.min(variances) > (VAGUEST * orders.revolution) ** 2
        if self.lessons < FEWEST_LESSONS or is_vague:
            return None
        return Timing(means.reshape(PARTS, 2), np.sqrt(variances), float(np.sqrt(variances.min())))

    def likeliest(self) -> Likeliest:
        orders, joint = self.orders, self._posterior.sum(axis=0)
        row = joint.sum(axis=1).argmax()
        offset = joint[row] @ orders.offsets / joint[row].sum()
        allowance = (self._posterior * self._allowances).sum()
        wanders = bool(allowance > (WANDERS[-1] * orders.revolution) ** 2 / 2)
        direction = int(orders.directions[row])
        is_sure = bool(joint[orders.directions == direction].sum() > SURE)
        start, length = orders.starts[row], orders.lengths[row]
        return Likeliest(direction, start, length, offset, wanders, is_sure)


def _allowances(orders: Orders) -> Floats:
    """The mean square by which the offset may be off just now, for each wander, order and offset.

    A timer's delay runs through a whole revolution and then jumps back, however slowly it drifts.
    So a late stamp that is not steady may be anywhere in that range at the next scan.
    """
    late = -(orders.offsets + orders.lengths[:, None]) / orders.revolution
    timer = np.where(late > LATE, WANDERS[-1] ** 2 + (np.minimum(late, 1) - 0.5) ** 2, 0.0)
    squares = np.maximum(WANDERS[:, None, None] ** 2, [0 * timer, timer, timer])
    return np.asarray(squares * orders.revolution**2)


def _normalised(weights: Floats) -> Floats:
    return np.asarray(weights / weights.sum())
