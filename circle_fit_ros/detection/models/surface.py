"""The error that all models share: a face may depart from its shape, smoothly, by an unknown depth.

A misfit is split into a fine part, which is noise whatever the shape, and an excess, which a few
smooth modes must hold. A true surface leaves only noise in those. On a rough one (bark, cloth, a
bowed panel) each has about the depth of its relief, with Student's tails.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import exp, sqrt

    from circle_fit_ros.detection.segments.profile import Profile
else:
    from cython.cimports.libc.math import exp, sqrt

# The share of round and rough things, and of flat ones, whose surface is true to its shape.
TRUE_SHARE, FLAT_TRUE_SHARE = 0.42, 0.43
# The usual relief of the rest: this much (m), and this share of their half-width.
RELIEF, RELIEF_SHARE = 0.0012, 0.028
# A made, flat face has this share of that relief.
FLAT_RELIEF = 0.38
# A trunk's or a leg's width and curvature differ from its mean radius by about this share.
OUT_OF_ROUND = 0.11


def usual_relief(half_width: float) -> float:
    return RELIEF + RELIEF_SHARE * half_width


def true_surface(profile: "Profile", misfit: float) -> float:
    """The likelihood of a misfit that is all noise."""
    excess = misfit - profile.fine
    return exp(min(-excess / 2, 300.0)) if excess < 200 else 0.0


def rough_surface(profile: "Profile", misfit: float, parameters: int, relief: float) -> float:
    """The likelihood of a misfit, if the modes that the parameters leave have this relief."""
    excess, modes = misfit - profile.fine, max(profile.modes - parameters, 0)
    stretch = 1 + relief * relief / profile.unit
    tail = 1 / (1 + max(excess, 0.0) / (4 * stretch))
    # Student's density on four degrees of freedom, built up two modes at a time.
    likelihood = tail * tail * (0.94 * sqrt(tail / stretch) if modes % 2 else 1.0)
    for pair in range(modes // 2):
        likelihood *= (1 + (modes % 2 + 2 * pair) / 4.0) * tail / stretch
    return likelihood if excess >= 0 else likelihood * true_surface(profile, misfit)


def any_surface(profile: "Profile", misfit: float, parameters: int, relief: float) -> float:
    rough = rough_surface(profile, misfit, parameters, relief)
    return TRUE_SHARE * true_surface(profile, misfit) + (1 - TRUE_SHARE) * rough


def roughness(profile: "Profile", misfit: float, parameters: int, relief: float) -> float:
    """A rough surface's variance over the sensor's, as it counts in a fit."""
    stretch = 1 + relief * relief / profile.unit
    modes = max(profile.modes - parameters, 0)
    return max((4 * stretch + max(misfit - profile.fine, 0.0)) / (4 + modes), 1.0)


def one_mode(offset: float, variance: float, spread: float) -> float:
    """The likelihood of a mode measured with `variance`, and `offset` from its usual value.

    Among objects, it differs from that value by about `spread`.
    """
    share = 1 / (variance + spread * spread)
    tail = 1 / (1 + offset * offset * share / 4)
    return tail * tail * sqrt(tail * variance * share)
