"""The kinds of noise, each as its density integrated along a straight edge, at scale 1."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

Reals = NDArray[np.float64]

# A hard rim gives no pull on a point just outside it, so the disc fades over this share of r².
RIM = 0.015


class EdgeIntegral(NamedTuple):
    value: Reals
    at_ends: Reals  # the density from the edge's start and from its end: two rows
    slope: Reals  # of the value, across the edge


@dataclass(frozen=True)
class Noise:
    # (how far each point lies past the edge's start and past its end, how far to its side)
    integrate: Callable[[Reals, Reals], EdgeIntegral]
    sigma: float  # the standard deviation of each coordinate
    reach: float  # sources further away than this add nothing


def _gaussian(along: Reals, across: Reals) -> EdgeIntegral:
    profile = _normal(across)
    passed = ndtr(along)
    value = profile * (passed[0] - passed[1])
    return EdgeIntegral(value, profile * _normal(along), -across * value)


def _uniform(along: Reals, across: Reals) -> EdgeIntegral:
    """The length of the edge inside the unit disc about the point, over the disc's area."""
    squared, growth = _ramp(1 - across**2)
    half_chord = np.sqrt(squared)
    along = np.clip(along, -2.0, 2.0)
    entered, entering = _ramp(along + half_chord)
    left, leaving = _ramp(along - half_chord)
    inside, widening = entered - left, entering + leaving
    return EdgeIntegral(
        (inside[0] - inside[1]) / np.pi,
        (entering - leaving) / np.pi,
        (widening[1] - widening[0]) * across * growth / (np.pi * half_chord),
    )


def _normal(x: Reals) -> Reals:
    # The cap keeps exp off its slow path for results that underflow.
    return np.asarray(np.exp(-0.5 * np.minimum(x**2, 200.0)) / np.sqrt(2 * np.pi))


def _ramp(x: Reals) -> tuple[Reals, Reals]:
    """Return max(x, 0), rounded over the width RIM, and its slope."""
    rise = np.exp(np.maximum(x / RIM, -200.0))
    return RIM * np.log1p(rise), rise / (1 + rise)


GAUSSIAN = Noise(_gaussian, sigma=1.0, reach=6.0)
UNIFORM = Noise(_uniform, sigma=0.5, reach=1.4)
NOISES = {"gaussian": GAUSSIAN, "uniform": UNIFORM}
