"""True shapes and noisy points from them, for the shape benchmark and tests.

An outline is a fine polyline of complex points, made without the package's own curves.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from circle_fit_ros.shapes import ShapeFit

Outline = NDArray[np.complex128]
Pairs = NDArray[np.float64]


def oval(
    semi_major: float, semi_minor: float, start: float = 0, span: float = 2 * np.pi
) -> Outline:
    angles = start + np.linspace(0, span, 4001)
    return np.asarray(semi_major * np.cos(angles) + 1j * semi_minor * np.sin(angles))


def box(length: float, width: float) -> Outline:
    corners = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j, -1 - 1j]) / 2
    return np.asarray(length * corners.real + 1j * width * corners.imag)


OUTLINES: dict[str, Outline] = {
    "line": np.array([-1, 1], complex),
    "segment": np.array([-1, 1], complex),
    "circle": oval(1, 1),
    "arc": oval(1, 1, 0, 2.5),
    "ellipse": oval(1.5, 0.8),
    "elliptic_arc": oval(1.5, 0.8, -0.5, 4),
    "rectangle": box(2, 1),
    "curve": np.array([-1, 0, 1j, 1 + 1j]),
}


def pairs(points: Outline) -> Pairs:
    return np.column_stack([points.real, points.imag])


def along(outline: Outline, shares: NDArray[np.float64]) -> Outline:
    """The points at these shares of the outline's length."""
    travelled = np.append(0, np.cumsum(np.abs(np.diff(outline))))
    return np.asarray(np.interp(shares * travelled[-1], travelled, outline))


def scatter(
    outline: Outline, count: int, noise: str, scale: float, rng: np.random.Generator
) -> Pairs:
    """Noisy copies of sources drawn evenly from the outline, in the order of those sources."""
    sources = along(outline, np.sort(rng.random(count)))
    if noise == "gaussian":
        return pairs(sources) + rng.normal(0, scale, (count, 2))
    return pairs(sources + scale * np.sqrt(rng.random(count)) * 1j ** rng.uniform(0, 4, count))


def placed(outline: Outline, rng: np.random.Generator, offset: float = 100.0) -> Outline:
    """The outline, turned and moved at random."""
    return np.asarray(outline * 1j ** rng.uniform(0, 4) + complex(*rng.uniform(-offset, offset, 2)))


def worst_gap(curve: Pairs, outline: Outline) -> float:
    """The Hausdorff distance between a finely sampled curve and the outline."""
    truth = pairs(along(outline, np.linspace(0, 1, len(curve))))
    return float(max(KDTree(a).query(b)[0].max() for a, b in ((curve, truth), (truth, curve))))


def littered(
    points: Pairs, share: float, margin: float, rng: np.random.Generator
) -> tuple[Pairs, NDArray[np.bool_]]:
    """The points among strays from their box and a margin round it, and which the strays are."""
    count = round(len(points) * share / (1 - share))
    strays = rng.uniform(points.min(axis=0) - margin, points.max(axis=0) + margin, (count, 2))
    places = rng.integers(0, len(points) + 1, count)
    return np.insert(points, places, strays, 0), np.insert(
        np.zeros(len(points), bool), places, True
    )


def miss(fit: ShapeFit, outline: Outline) -> float:
    """The worst gap between a fit and the truth. A line has no ends, so it is measured across."""
    if fit.shape != "line":
        return worst_gap(fit.sample(2000), outline)
    offsets = outline - complex(*fit.parameters["point"])
    return float(np.abs((offsets * np.exp(-1j * fit.parameters["angle"])).imag).max())
