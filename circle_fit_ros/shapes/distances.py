"""How far points lie from a curve."""

import numpy as np

from circle_fit_ros.shapes.likelihood import CHORD_ERROR, chords_needed
from circle_fit_ros.shapes.shape import Points, Reals, Shape

# For points without noise, whose likelihood has no maximum. The set's size is 1.
SMALLEST_SCALE = 1e-6
# Enough points to tell roughly how far they all lie from a guess.
PROBES = 200


def project(points: Points, vertices: Points) -> tuple[Reals, Reals]:
    """Return each point's distance from a polyline, and how far along it the nearest spot is."""
    step = np.diff(vertices)
    lengths = np.abs(step) + 1e-30
    offset = (points[:, None] - vertices[:-1]) * np.exp(-1j * np.angle(step))
    foot = np.clip(offset.real, 0, lengths)
    squares = (offset.real - foot) ** 2 + offset.imag**2
    nearest = np.arange(len(points)), squares.argmin(axis=1)
    return np.sqrt(squares[nearest]), (lengths.cumsum() - lengths)[nearest[1]] + foot[nearest]


def nearest_on(
    shape: Shape, parameters: Reals, points: Points, share: float
) -> tuple[Reals, float]:
    """Return the distances from a curve, and its length. The nearest `share` sets the precision."""
    scale = 1.0
    # Coarse chords can only show that the distances are below their own error: then look again.
    for _ in range(4):
        vertices = shape.outline(parameters, chords_needed(shape, parameters, scale))
        distances = project(points, vertices)[0]
        assumed, scale = scale, max(float(np.quantile(distances, share)), SMALLEST_SCALE)
        if scale > CHORD_ERROR * assumed or not shape.smooth:
            break
    return distances, float(np.abs(np.diff(vertices)).sum())


def scatter(shape: Shape, parameters: Reals, points: Points) -> float:
    """Return the RMS distance of the points from a curve, with the pull of far ones capped."""
    distances = nearest_on(shape, parameters, points[:: 1 + len(points) // PROBES], 0.7)[0]
    capped = np.minimum(distances, 3 * np.quantile(distances, 0.8))
    return max(float(np.sqrt(np.mean(capped**2))), SMALLEST_SCALE)
