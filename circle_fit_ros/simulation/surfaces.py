"""What things are made of, and how a trunk or a leg departs from a circle."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

# Enough that a smooth outline's polygon is within 0.03% of it.
OUTLINE_CORNERS = 128


@dataclass(frozen=True, kw_only=True)
class Surface:
    """How a cylinder or a wall answers a beam."""

    reflectivity: float = 1.0
    """Relative to a painted wall. A brighter thing needs less of a beam, so it looks wider."""
    retro: bool = False
    """Whether it is reflective tape, which also lights up the beams beside it."""
    gloss: float = 0.0
    """From 0 to 1: how much of a sensor's `glare` it causes where it faces the beam."""
    outline: tuple[float, ...] = ()
    """A cylinder's radius at even steps counter-clockwise from +x, in units of its mean."""


PLAIN = Surface()
DARK = Surface(reflectivity=0.2)
GLOSSY = Surface(gloss=1.0)
RETRO = Surface(reflectivity=200.0, retro=True)


def uneven_outline(
    rng: np.random.Generator, ovality: float, roughness: float, ridges: int
) -> tuple[float, ...]:
    """An ellipse with axes of `ovality` to 1 at a random yaw, with up to `ridges` bumps round it.

    `roughness` is the bumps' RMS height, in units of the mean radius.
    """
    angles = np.arange(OUTLINE_CORNERS) * math.tau / OUTLINE_CORNERS + rng.uniform(0, math.tau)
    ellipse = 1 / np.hypot(np.cos(angles) / ovality, np.sin(angles))
    # The first three harmonics would change the radius, the centre and the ovality.
    harmonics = np.arange(3, ridges + 1)[:, None]
    waves = np.cos(harmonics * angles + rng.uniform(0, math.tau, harmonics.shape))
    bumps: NDArray[np.float64] = (rng.rayleigh(size=harmonics.shape) * waves).sum(axis=0)
    return tuple((ellipse / ellipse.mean() + roughness * bumps / bumps.std()).tolist())
