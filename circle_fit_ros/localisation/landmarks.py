"""The posts of a map."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True, eq=False)
class LandmarkMap:
    """One entry a post. `names` are the ids as typed, and a radius of 0 is one not given.

    `centre_sigmas` and `radius_sigmas` are the stated standard deviations, or 0.
    """

    ids: list[int]
    names: list[str]
    centres: NDArray[np.float64]
    radii: NDArray[np.float64]
    centre_sigmas: NDArray[np.float64]
    radius_sigmas: NDArray[np.float64]

    @classmethod
    def of(cls, centres: ArrayLike, radii: ArrayLike = 0.0) -> LandmarkMap:
        """Posts at (n, 2) centres, numbered from 1."""
        places = np.array(centres, np.float64)
        if places.ndim != 2 or places.shape[1] != 2 or not np.isfinite(places).all():
            raise ValueError("centres must be finite, and of shape (n, 2)")
        ids, zeros = list(range(1, len(places) + 1)), np.zeros(len(places))
        return cls(
            ids, [str(each) for each in ids], places, zeros + np.asarray(radii), zeros, zeros
        )
