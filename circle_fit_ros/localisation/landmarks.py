"""The posts of a map."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class LandmarkMap:
    """One entry a post. `names` are the ids as typed, and a radius of 0 is one not given."""

    ids: list[int]
    names: list[str]
    centres: NDArray[np.float64]
    radii: NDArray[np.float64]
