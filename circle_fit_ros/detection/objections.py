"""The odds against a circle that do not come from a rival's fit."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import fabs, sqrt

    from circle_fit_ros.detection.arc import Arc
    from circle_fit_ros.detection.samples import TURN
    from circle_fit_ros.detection.silhouette import End
    from circle_fit_ros.geometry.gaussian import Gaussian
else:
    from cython.cimports.circle_fit_ros.detection.samples import TURN
    from cython.cimports.libc.math import fabs, sqrt

# A round thing may depart from its circle by about this much (m), plus this share of its radius,
# and the odds against one that departs by just that.
RELIEF, RELIEF_SHARE, IRREGULAR_ODDS = 0.008, 0.03, 0.4
# A radius whose sigma is this share of it is as likely to mislead as to help.
USEFUL_ERROR = 0.28
# Real flat things bow by up to this much (m), though not in a simulator that has no noise.
WARP, WARP_SIGMAS = 0.012, 12.0
# An arc of under this share of the diameter, with the surface going on at both ends, is a bump.
BUMP_WIDTH, BUMP_ODDS = 0.85, 30.0
# A surface goes on across a crack this wide (m).
CRACK = 0.03
# A beam passes through a circle if it gets this many sigmas inside it.
PIERCING_SIGMAS = 2.5
# Looking this many arcs' lengths aside, for this many such beams, keeps the time linear.
PIERCING_REACH, MOST_PIERCINGS = 4, 5


def irregular(arc: "Arc", circle: "Gaussian", rough: float) -> float:
    """Against a surface that is rougher than the sensor's noise."""
    allowed = RELIEF + RELIEF_SHARE * circle.radius + arc.noise / 2
    relief = (rough - 1) * (arc.noise / allowed) ** 2
    return IRREGULAR_ODDS * relief * relief


def unsized(circle: "Gaussian") -> float:
    """Against a circle whose radius is little better than a guess."""
    return (circle.rr / (USEFUL_ERROR * circle.radius) ** 2) ** 3


def warped(arc: "Arc", circle: "Gaussian") -> float:
    """Against a shallow arc that a bowed face would give too."""
    half = min(arc.chord() / (2 * circle.radius), 1.0)
    depth = 1 - sqrt(1 - half * half)
    warp = min(WARP, WARP_SIGMAS * arc.noise)
    return (warp * (1 - half * half) / (circle.radius * depth + 1e-9)) ** 4


def embedded(arc: "Arc", circle: "Gaussian") -> float:
    """Against a shallow arc that is part of a longer surface."""
    shallow = arc.chord() < 2 * BUMP_WIDTH * circle.radius
    return BUMP_ODDS if shallow and goes_on(arc, arc.lower) and goes_on(arc, arc.upper) else 0.0


def goes_on(arc: "Arc", end: "End") -> bool:
    """Whether the next two samples adjoin the arc's last."""
    samples, index = arc.samples, end.index
    for _ in range(2):
        beside = samples.beside(index, end.side)
        # On a full turn, the sample beside a lone arc is its own other end.
        if beside < 0 or samples.gap(index, beside, end.side) > TURN / 2:
            return False
        if samples.apart(index, beside) > 2 * arc.spacing + 3 * arc.noise + CRACK:
            return False
        index = beside
    return True


def piercing(arc: "Arc", end: "End", circle: "Gaussian", rough: float) -> int:
    """How many beams beside one end reach well inside the circle."""
    samples, count, index = arc.samples, 0, end.neighbour
    for _ in range(PIERCING_REACH * (arc.stop - arc.start)):
        if index < 0 or arc.start <= index < arc.stop or count == MOST_PIERCINGS:
            break
        cos, sin = samples.cos[index], samples.sin[index]
        along, aside = cos * circle.x + sin * circle.y, cos * circle.y - sin * circle.x
        if not fabs(aside) < circle.radius - arc.spacing / 2 or along < 0:
            break
        # From the centre to the nearest point that the beam reached.
        reached = min(samples.ranges[index], along)
        x, y = reached * cos - circle.x, reached * sin - circle.y
        apart = sqrt(x * x + y * y) + 1e-300
        doubt = sqrt(circle.variance_along(x / apart, y / apart, 1)) + sqrt(rough) * arc.noise
        if circle.radius - apart > PIERCING_SIGMAS * doubt + max(arc.spacing / 2, arc.noise):
            count += 1
        index = samples.beside(index, end.side)
    return count
