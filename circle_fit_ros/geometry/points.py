"""Checks on the point sets that users pass to the fits."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def as_pairs(points: ArrayLike, minimum: int) -> NDArray[np.float64]:
    """Return at least `minimum` points as an (n, 2) array, or raise ValueError."""
    try:
        array = np.ascontiguousarray(points, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"points must be an (n, 2) array of numbers: {error}") from None
    if array.size and (array.ndim != 2 or array.shape[1] != 2):
        raise ValueError(f"points must have shape (n, 2), not {array.shape}")
    if array.size < 2 * minimum:
        raise ValueError(f"too few points: need at least {minimum}, got {array.size // 2}")
    return array


def require_finite(array: NDArray[np.float64]) -> None:
    if not np.isfinite(array).all():
        row = np.flatnonzero(~np.isfinite(array).all(axis=1))[0]
        raise ValueError(f"points must be finite, but point {row} is {array[row].tolist()}")


def as_points(points: ArrayLike, minimum: int) -> NDArray[np.float64]:
    """Like `as_pairs`, and all finite."""
    array = as_pairs(points, minimum)
    require_finite(array)
    return array
