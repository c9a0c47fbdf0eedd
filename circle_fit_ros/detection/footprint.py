"""How wide the sensor's beam is, learnt from the edges of the circles that it finds."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import sqrt
else:
    from cython.cimports.libc.math import sqrt

# All in radians. A halo is zero give or take HALO_DOUBT until edges say otherwise.
USUAL_WIDTH = 0.003
HALO_DOUBT = 0.001
HALO_LIMIT = 0.005
EDGE_SOFTNESS = 0.0005
# A still sensor sees the same few edges again and again, so only this many count.
EDGE_MEMORY = 300.0


class Footprint:
    """A wide beam returns from an object that its axis misses by up to `halo`.

    It also averages the ranges across its `width`, and blurs an edge by `softness`.
    """

    weight: float
    weighted_halo: float
    edges: float

    def __init__(self) -> None:
        self.update()

    def observe(self, surplus: float, variance: float) -> None:
        """Note how far a silhouette reaches past the circle that the inner ranges give."""
        self.weight += 1 / variance
        self.weighted_halo += (self.halo + surplus) / variance
        self.edges += 1

    def update(self) -> None:
        """Take in the edges noted so far. Doing so between scans treats all of a scan alike."""
        if self.edges > EDGE_MEMORY:
            kept = EDGE_MEMORY / self.edges
            self.weight, self.weighted_halo = self.weight * kept, self.weighted_halo * kept
            self.edges = EDGE_MEMORY
        variance = 1 / (self.weight + 1 / HALO_DOUBT**2)
        self.halo: float = min(max(self.weighted_halo * variance, -HALO_DOUBT), HALO_LIMIT)
        self.width = USUAL_WIDTH + 2.5 * max(self.halo, 0.0)
        self.softness = sqrt(EDGE_SOFTNESS**2 + variance + (self.halo / 2) ** 2)
