"""From the user's points to a fitted shape."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from circle_fit_ros.geometry.points import as_points
from circle_fit_ros.shapes import conics, free_curve, straight
from circle_fit_ros.shapes.likelihood import MOST_STRAYS, Cloud
from circle_fit_ros.shapes.noise import NOISES
from circle_fit_ros.shapes.search import rests_on_a_clump, search
from circle_fit_ros.shapes.shape import ANGLES, FitError, Reals, as_pairs

SHAPES = {
    "line": straight.LINE,
    "segment": straight.SEGMENT,
    "circle": conics.CIRCLE,
    "arc": conics.ARC,
    "ellipse": conics.ELLIPSE,
    "elliptic_arc": conics.ELLIPTIC_ARC,
    "rectangle": straight.RECTANGLE,
    "curve": free_curve.CURVE,
}


@dataclass(frozen=True, eq=False)
class ShapeFit:
    """A fitted shape. Positions are arrays of (x, y); lengths and angles are floats."""

    shape: str
    parameters: dict[str, Any]
    noise: str
    scale: float
    log_likelihood: float
    strays: NDArray[np.bool_] = field(repr=False)  # the points that the shape does not explain
    _solution: Reals = field(repr=False)
    _origin: complex = field(repr=False)
    _size: float = field(repr=False)

    def sample(self, n: int) -> Reals:
        """Return (n, 2) points at even steps along the fit, both of its ends included."""
        return as_pairs(self._origin + self._size * SHAPES[self.shape].sample(self._solution, n))


def fit_shape(
    points: ArrayLike, shape: str, noise: str = "gaussian", scale: float | None = None
) -> ShapeFit:
    """Fit a shape to (n, 2) points, each a noisy copy of a source anywhere along it.

    This maximises the product over the points of the noise density averaged over the curve
    (Werman and Keren, IEEE PAMI 23(5), 2001). Unlike least squares, it is unbiased under strong
    noise and finds where a shape ends. Scattered stray points, up to 40%, are set aside.

    shape: line, segment, circle, arc, ellipse, elliptic_arc, rectangle, or curve, a free
        polyline whose points must come in order.
    noise: gaussian, whose scale is sigma, or uniform, whose scale is the disc's radius.
    scale: estimated if None.

    Raises ValueError for bad input, and its subclass FitError if the fit does not converge or
    explains fewer than half of the points.

    >>> fit = fit_shape([(0, 0), (1, 0), (2, 0), (3, 0)], "segment")
    >>> round(fit.parameters["length"], 3)
    3.0
    """
    for kind, name, known in (("shape", shape, SHAPES), ("noise", noise, NOISES)):
        if name not in known:
            raise ValueError(f"unknown {kind} {name!r}: choose from {', '.join(known)}")
    if scale is not None and not 0 < scale < np.inf:
        raise ValueError(f"scale must be positive and finite, or None to estimate it, not {scale}")
    model = SHAPES[shape]
    positions = as_points(points, model.minimum_points) @ np.array([1, 1j])
    distinct = np.unique(positions)
    if len(distinct) < model.minimum_points:
        raise ValueError(
            f"{shape} needs at least {model.minimum_points} distinct points, got {len(distinct)}"
        )

    # Quantiles, so that a far stray sets neither.
    origin = complex(*np.median(as_pairs(distinct), axis=0))
    distances = np.abs(distinct - origin)
    if scale and scale > 2 * distances.max():
        raise ValueError(
            f"scale is {scale:g}, but all the points lie within {distances.max():.3g} of their "
            "middle: give it in the points' unit"
        )
    size = max(float(np.quantile(distances, 0.75)), scale or 0.0)
    cloud = Cloud((positions - origin) / size)
    best = search(model, NOISES[noise], cloud, scale and scale / size)
    if not best.converged:
        raise FitError(f"the {shape} fit did not converge: the points may not determine one")
    if best.strays.mean() > MOST_STRAYS:
        raise FitError(
            f"the best {shape} explains only {np.sum(~best.strays)} of {len(positions)} points: "
            "the shape is wrong or the scale too small"
        )

    # Points with no shape are explained best by a speck or a stub with very strong noise.
    if not scale and best.scale * NOISES[noise].sigma > np.std(model.sample(best.parameters, 50)):
        raise FitError(f"the points show no {shape}: the best is smaller than their scatter")
    if not scale and rests_on_a_clump(model, best):
        raise FitError(f"the best {shape} rests on a clump of the points: are there two objects?")

    parameters: dict[str, Any] = {}
    for name, value in model.describe(best.parameters).items():
        if np.iscomplexobj(value):
            parameters[name] = as_pairs(np.asarray(origin + size * value))
        else:
            parameters[name] = float(value if name in ANGLES else size * value)
    dimensions = 1 if model.endless else 2
    return ShapeFit(
        shape=shape,
        parameters=parameters,
        noise=noise,
        scale=float(scale or size * best.scale),
        log_likelihood=best.log_likelihood - dimensions * len(positions) * float(np.log(size)),
        strays=best.strays,
        _solution=best.parameters,
        _origin=origin,
        _size=size,
    )
