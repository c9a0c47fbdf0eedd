"""The face of a small round thing that is not true to its shape. Each gives an evidence."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import fabs, sqrt

    from circle_fit_ros.detection.models.surface import RELIEF_SHARE, any_surface, one_mode
    from circle_fit_ros.detection.segments.profile import Profile
else:
    from cython.cimports.circle_fit_ros.detection.models.surface import (
        RELIEF_SHARE,
        any_surface,
        one_mode,
    )
    from cython.cimports.libc.math import fabs, sqrt

# How common legs and the like, and glossy tubes, are beside true circles.
POSTS, TUBES = 16.0, 0.45
# Glare and cloth seldom hide the shape of a larger radius than this (m).
LARGEST_POST = 0.094
# Their bend times their radius is about this, give or take as much. A true circle's is 0.7.
POST_BEND = 0.23
# The slope by which cloth is turned from the sensor. A tube's is half of it.
TILT = 0.26
# The RMS depth of glare's notch, as a share of the radius.
NOTCH = 0.13


def cloth(profile: "Profile", radius: float, off_centre: float) -> float:
    """A face that bulges less than a circle. Its visible part lies `off_centre` (m)."""
    bend = POST_BEND / radius
    slope = 2 * bend * off_centre
    shape = one_mode(profile.slope - slope, profile.slope_variance, TILT + fabs(slope) / 3)
    shape *= one_mode(profile.bend - bend, profile.bend_variance, bend)
    shape *= any_surface(profile, profile.parabola_misfit, 3, RELIEF_SHARE * radius)
    return POSTS * rarity(radius) * shape


def glare(profile: "Profile", radius: float) -> float:
    """Glare is strongest where the face is square to the beam, so its notch is symmetric."""
    if fabs(profile.slope) > 2 * TILT + sqrt(profile.slope_variance):
        return 0.0
    bend = POST_BEND / radius
    shape = one_mode(profile.slope, profile.slope_variance, TILT / 2)
    shape *= one_mode(profile.bend - bend / 2, profile.bend_variance, bend)
    if profile.modes > 3:
        skew = sqrt(max(profile.parabola_misfit - profile.cubic_misfit, 0.0) * profile.unit)
        shape *= one_mode(skew, profile.unit, NOTCH * radius / 2)
    shape *= any_surface(profile, profile.cubic_misfit, 4, NOTCH * radius)
    return TUBES * rarity(radius) * shape


def rarity(radius: float) -> float:
    oversize = (radius / LARGEST_POST) ** 2
    return 1 / (1 + oversize * oversize * oversize)
