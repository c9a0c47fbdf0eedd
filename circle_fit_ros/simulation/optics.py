"""From the rays across each beam to its echo: swelling, glare, trails, halos and intensity.

The sizes are those seen in scans of taped posts and glossy tubes by Hokuyo and SICK lidars.
"""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from circle_fit_ros.simulation.rays import Floats, Indices
from circle_fit_ros.simulation.scene import NO_CYLINDER, Cylinder, Hits, Scene
from circle_fit_ros.simulation.surfaces import RETRO

# Echoes nearer together than this always merge; ones farther apart than the second never do.
ONE_SURFACE = 0.1
MIXING_DEPTH = 1.5
# A mixed return still belongs to the nearer thing if that gave this share of its light.
DOMINANT = 0.9

# A glint fades with the sine of the angle of incidence, and is halved at this range.
GLINT_WIDTH, GLINT_RANGE = 0.3, 0.9
# Tape is bright over its whole face, which is flattened by this share of the glare.
TAPE_GLARE = 0.2

# A trail falls back by this many metres a radian: 3 to 5 cm a beam at 0.25°.
TRAIL_SLOPES = 7.0, 12.0
# Before a background farther behind than this, stray light wins and makes a halo.
TRAIL_DEPTH = 3.0
# Just beside a reflector, stray light is as bright as this many painted walls.
STRAY_POWER = 4.0

WALL_LEVEL, LEVEL_NOISE, FLAG_LEVELS, CONSTANT_LEVEL = 1000.0, 0.03, 7, 47.0


class Echoes(NamedTuple):
    """What comes back along each beam, before noise."""

    ranges: Floats
    things: Indices
    labels: Indices
    facing: Floats
    power: Floats
    """Relative to a painted wall that faces the beam at the same range."""
    retro: NDArray[np.bool_]


def echoes(scene: Scene, hits: Hits, sensitivity: float, mixes: NDArray[np.bool_]) -> Echoes:
    """Merge `hits`, a column of rays for each beam. Beams in `mixes` blend across an edge."""
    nearest = hits.ranges.min(axis=0)
    weights = scene.property_of(hits.things, "reflectivity")
    front = hits.ranges <= nearest + ONE_SURFACE
    front_share = (weights * front).sum(axis=0) / weights.sum(axis=0)
    mixed = mixes & (hits.ranges.max(axis=0) < nearest + MIXING_DEPTH) & ~front.all(axis=0)
    chosen = np.where(front_share >= sensitivity, front, ~front) | mixed
    weights = weights * chosen
    ranges = (np.where(chosen, hits.ranges, 0) * weights).sum(axis=0) / weights.sum(axis=0)

    first = np.where(chosen, hits.ranges, np.inf).argmin(axis=0)
    things = hits.things[first, np.arange(len(first))]
    labels = np.where(mixed & (front_share < DOMINANT), NO_CYLINDER, scene.labels_of(things))
    facing = (weights * hits.facing).sum(axis=0) / weights.sum(axis=0)
    retro = scene.property_of(things, "retro") > 0
    # Tape dims faster than paint as it turns away.
    power = weights.mean(axis=0) * np.where(retro, facing**2, facing)
    return Echoes(ranges, things, labels, facing, power, retro)


def surface_errors(scene: Scene, echoes: Echoes, glare: float, offset: float) -> Floats:
    """The part of each range's error that the surface causes, and that every scan repeats."""
    labels = scene.labels_of(echoes.things)
    radii = np.array([*(each.radius for each in scene.cylinders), math.inf])
    offsets = np.array([*map(_own_offset, scene.cylinders), 0.0])
    glint = np.exp((echoes.facing**2 - 1) / GLINT_WIDTH**2)
    glint /= 1 + (echoes.ranges / GLINT_RANGE) ** 4
    notch = scene.property_of(echoes.things, "gloss") * glint
    # The square of `facing` averages 2/3 across a cylinder, so flattening does not move it.
    flattening = TAPE_GLARE * echoes.retro * (echoes.facing**2 - 2 / 3)
    errors = np.minimum(glare, radii[labels]) * (notch + flattening) + offset * offsets[labels]
    return np.asarray(errors)


def _own_offset(cylinder: Cylinder) -> float:
    """A standard normal number that is always the same for one cylinder."""
    prime = 1_000_003
    return NormalDist().inv_cdf((hash(cylinder) % prime + 0.5) / prime)


def with_stray_light(
    echoes: Echoes, angles: Floats, stray_light: float, range_max: float, rng: np.random.Generator
) -> Echoes:
    """Beside each reflector, a trail toward the background, or a halo before open space."""
    ranges, power, labels = echoes.ranges.copy(), echoes.power.copy(), echoes.labels.copy()
    for edge in np.flatnonzero(np.diff(echoes.retro)):
        side = 1 if echoes.retro[edge] else -1
        last = edge if echoes.retro[edge] else edge + 1
        own = echoes.ranges[last]
        if own >= range_max:
            continue
        reach = stray_light * rng.uniform(0.6, 1.2) / math.sqrt(max(own, 1.0))
        apart = (side * np.sign(angles[-1] - angles[0]) * (angles - angles[last])) % math.tau
        lit = np.flatnonzero((apart > 0) & (apart < reach) & ~echoes.retro & (ranges > own))
        trail = np.minimum(own + rng.uniform(*TRAIL_SLOPES) * apart[lit], ranges[lit])
        halo = echoes.ranges[lit] > min(own + TRAIL_DEPTH, range_max)
        changed = np.where(halo, own, trail)
        labels[lit[changed < ranges[lit]]] = NO_CYLINDER
        ranges[lit] = changed
        power[lit] = ~halo * power[lit] + STRAY_POWER * np.exp(-5 * apart[lit] / reach)
    return echoes._replace(ranges=ranges, power=power, labels=labels)


def intensities(echoes: Echoes, kind: str, rng: np.random.Generator) -> NDArray[np.float32]:
    """Each beam's intensity, as one kind of driver reports it.

    "level" is about 1,000 for a wall and 5,000 for tape. "flag" is 1 to 7 for a beam that lies
    mostly on tape, and 0 otherwise. "constant" says only that there was a return.
    """
    if kind == "constant":
        values = np.full(len(echoes.ranges), CONSTANT_LEVEL)
    elif kind == "flag":
        values = np.clip(FLAG_LEVELS * (echoes.power / RETRO.reflectivity - 0.15), 0, FLAG_LEVELS)
    elif kind == "level":
        # Receivers compress the echo, so a level falls only slowly with range.
        values = WALL_LEVEL * np.cbrt(echoes.power / np.sqrt(np.maximum(echoes.ranges, 0.1)))
        values *= 1 + LEVEL_NOISE * rng.standard_normal(len(values))
    else:
        raise ValueError(f"intensity must be none, level, flag or constant, not {kind!r}")
    return np.asarray(np.round(values), np.float32)
