"""What the beam beside an arc says about the object's width."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from circle_fit_ros.geometry.gaussian import Gaussian, normal_density
else:
    from cython.cimports.circle_fit_ros.geometry.gaussian import normal_density

# The neighbouring beam hit something nearer (or the view ends), passed behind, straddled the
# edge, gave no return, or came back too dim to be the same object.
BLOCKED, BEHIND, MIXED, SILENT, DIM = 0, 1, 2, 3, 4
END_NAMES = ("blocked", "passed behind", "mixed return", "no return", "dim")

# This share of edges are blurred by a beam's spacing and this share of the radius, through
# glare, grazing losses or an object that is not quite round.
BLURRED_SHARE = 0.04
EDGE_BLUR = 0.06
# How many masked sectors begin in a radian.
MASK_EDGES = 0.5


class End:
    """One end of an arc, on `side` -1 (clockwise) or 1, whose last beam points at (cos, sin).

    If the object stops here, its edge is `reach` past that beam, give or take a uniform `gap`
    and a normal `softness` (all rad). `openness` is the chance of such an end if it stops, and
    `hidden` the chance if it goes on unseen. `beyond` is the range that the neighbour reached.
    `apply` says if the end `bounds` the circle, if the edge is `seen` there, and if it is `sharp`.
    """

    kind: int
    index: int
    neighbour: int
    cos: float
    sin: float
    outward_x: float
    outward_y: float
    gap: float
    reach: float
    beyond: float
    filled: float
    softness: float
    openness: float
    hidden: float
    bounds: bool
    seen: bool
    sharp: bool

    def __init__(self, side: int) -> None:
        self.side = side

    def overhang(self, circle: "Gaussian") -> float:
        """How far the circle reaches past the last beam (m), which is linear in the circle."""
        return circle.radius + self.outward_x * circle.x + self.outward_y * circle.y

    def tangent_range(self, circle: "Gaussian") -> float:
        return self.cos * circle.x + self.sin * circle.y

    def apply(self, belief: "Gaussian", circle: "Gaussian", noise: float) -> float:
        """Update a belief near `circle` with this end, and return the end's evidence."""
        distance = self.tangent_range(circle)
        # A neighbour that stopped short of the tangent point says nothing of what is there.
        self.bounds = self.kind != BLOCKED and self.beyond > distance + 2 * noise
        self.seen = self.sharp = False
        if not self.bounds:
            return 1.0

        along_x, along_y = self.outward_x, self.outward_y
        gap = self.gap * distance
        surprise = self.reach * distance - self.overhang(belief)
        variance = belief.variance_along(along_x, along_y, 1) + gap * gap / 12
        variance += (self.softness * distance) ** 2
        blurred_variance = variance + (gap + EDGE_BLUR * circle.radius) ** 2
        chance = self.openness * gap
        sharp = chance * (1 - BLURRED_SHARE) * normal_density(surprise, variance)
        blurred = chance * BLURRED_SHARE * normal_density(surprise, blurred_variance)
        hidden = self.hidden if surprise < 0 else 0.0
        evidence = sharp + blurred + hidden
        if hidden <= sharp + blurred:
            self.seen, self.sharp = True, sharp > blurred
            variance = variance if self.sharp else blurred_variance
            belief.observe(along_x, along_y, 1, surprise, variance)
        return evidence

    def evidence_of_stopping(self, length: float) -> float:
        """This end's evidence for a flat face, where a radian covers `length` usual faces."""
        if not self.bounds:
            return 1.0
        return min(1.0, self.openness * self.gap * length + self.hidden)
