"""Mixed returns: beams that straddle an edge, and report a range between its two surfaces.

This is the only place that deals with them. A clear one is peeled off the span, a doubtful one
stays with a wider error, and a lone one beside the span says where the edge is.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import fabs

    from circle_fit_ros.detection.segments.samples import Samples
else:
    from cython.cimports.libc.math import fabs

# A sample is clearly too deep for a round thing once it is this many sigmas too deep.
TRAIL_SIGMAS = 3.0
# This share of an end sample's step back may be due to mixing.
MIXED_SHARE = 0.2


def trails_off(
    samples: "Samples", index: int, side: int, radius: float, deepest: float, noise: float
) -> bool:
    """Whether an end sample falls back more steeply, or farther, than a circle's edge can."""
    inner = index - side
    step: float = samples.ranges[index] - samples.ranges[inner]
    width: float = fabs(samples.bearings[index] - samples.bearings[inner]) * samples.ranges[inner]
    if step > 2 * width and samples.ranges[index] > deepest + TRAIL_SIGMAS * noise:
        return True
    step -= (TRAIL_SIGMAS + 1) * noise
    return step > 0 and step * step > 2 * radius * width


def leans_forward(samples: "Samples", index: int, side: int, noise: float) -> bool:
    """Whether an end sample breaks away toward something in front, as no convex face can."""
    step: float = samples.ranges[index - side] - samples.ranges[index]
    inner_step: float = samples.ranges[index - 2 * side] - samples.ranges[index - side]
    return step - max(inner_step, 0.0) > 2 * TRAIL_SIGMAS * noise


def mixing_error(samples: "Samples", index: int, side: int, noise: float) -> float:
    """How far too deep an end sample that stays may be, given the two inside it (m)."""
    step = samples.ranges[index] - samples.ranges[index - side]
    inner_step = samples.ranges[index - side] - samples.ranges[index - 2 * side]
    return MIXED_SHARE * max(step - max(inner_step, 0.0) - noise, 0.0)


def mixed_reach(samples: "Samples", index: int, side: int, noise: float, beam: float) -> float:
    """How far past an end sample the mixed returns beside it put the edge (rad); 0 for none.

    They are the one or two returns that stop short of a surface behind. Each has come as far
    forward from it as the share of its `beam` that the object fills.
    """
    here, last, total = samples.ranges[index], samples.beside(index, side), 0.0
    for mixed in range(1, 3):
        behind = samples.beside(last, side)
        after = samples.beside(behind, side) if behind >= 0 else -1
        if after < 0 or samples.gap(last, after, side) > samples.bridged:
            return 0.0
        total += samples.ranges[last]
        surface, step = samples.ranges[behind], samples.ranges[behind] - samples.ranges[last]
        if not step > (TRAIL_SIGMAS + 1) * noise + here * samples.spacing:
            return 0.0
        if step > 1.5 * mixed * fabs(samples.ranges[after] - surface) + TRAIL_SIGMAS * noise:
            filled = (mixed * surface - total) / (surface - here)
            # Two mixed beams overlap, and then the shares add up to the edge's place.
            width = min(beam, samples.spacing) if mixed == 1 else samples.spacing
            return float(
                samples.gap(index, last, side) * (mixed + 1) / (2 * mixed)
                + width * (filled - mixed / 2.0)
            )
        last = behind
    return 0.0
