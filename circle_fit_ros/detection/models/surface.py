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
TRUE_SHARE, FLAT_TRUE_SHARE = 0.5, 0.46
# The usual relief of the rest: this much (m), and this share of their half-width.
RELIEF, RELIEF_SHARE = 0.0015, 0.034
# Half of them have only this share of it: filters and calibration leave a trace on any face.
TRACE = 0.2
# A made, flat face has this share of that relief.
FLAT_RELIEF = 0.56
# A trunk's or a leg's width and curvature differ from its mean radius by about this share.
OUT_OF_ROUND = 0.11


def usual_relief(half_width: float) -> float:
    return RELIEF + RELIEF_SHARE * half_width


def true_surface(profile: "Profile", misfit: float) -> float:
    """The likelihood of a misfit that is all noise."""
    excess = misfit - profile.fine
    return exp(min(-excess / 2, 300.0)) if excess < 100 else 0.0


def rough_surface(profile: "Profile", misfit: float, parameters: int, relief: float) -> float:
    """The likelihood of a misfit on a surface with about this relief, or a trace of it."""
    trace = with_relief(profile, misfit, parameters, TRACE * relief)
    likelihood = (trace + with_relief(profile, misfit, parameters, relief)) / 2
    return likelihood if misfit >= profile.fine else likelihood * true_surface(profile, misfit)


def with_relief(profile: "Profile", misfit: float, parameters: int, relief: float) -> float:
    """The likelihood of a misfit, if the modes that the parameters leave have this relief."""
    excess, modes = misfit - profile.fine, max(profile.modes - parameters, 0)
    stretch = 1 + relief * relief / profile.unit
    narrowing = 1 / (stretch + max(excess, 0.0) / 4)
    # Student's density on four degrees of freedom, built up two modes at a time.
    likelihood = (stretch * narrowing) ** 2 * (0.94 * sqrt(narrowing) if modes & 1 else 1.0)
    for pair in range(modes >> 1):
        likelihood *= (1 + ((modes & 1) + 2 * pair) / 4.0) * narrowing
    return likelihood


def any_surface(profile: "Profile", misfit: float, parameters: int, relief: float) -> float:
    rough = rough_surface(profile, misfit, parameters, relief)
    return TRUE_SHARE * true_surface(profile, misfit) + (1 - TRUE_SHARE) * rough


def roughness(profile: "Profile", misfit: float, parameters: int, relief: float) -> float:
    """A rough surface's variance over the sensor's, as it counts in a fit."""
    if with_relief(profile, misfit, parameters, TRACE * relief) > 2 * with_relief(
        profile, misfit, parameters, relief
    ):
        relief *= TRACE
    stretch = 1 + relief * relief / profile.unit
    modes = max(profile.modes - parameters, 0)
    return max((4 * stretch + max(misfit - profile.fine, 0.0)) / (4 + modes), 1.0)


def one_mode(offset: float, variance: float, spread: float) -> float:
    """The likelihood of a mode measured with `variance`, and `offset` from its usual value.

    Among objects, it differs from that value by about `spread`.
    """
    total = variance + spread * spread
    narrowing = 1 / (total + offset * offset / 4)
    return (total * narrowing) ** 2 * sqrt(variance * narrowing)
