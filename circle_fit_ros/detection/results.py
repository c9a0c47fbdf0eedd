"""What the detector says about a scan."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


class Detection:
    """A circle in the scan's frame, in metres and radians.

    The visible arc runs counter-clockwise about the centre, from `arc_start` through `arc_span`.
    `beam` is the index of its middle beam, and `rmse` the RMS distance of its returns from it.
    `half_width` is what the outline alone says of the radius; `var_half_width` is inf if an edge
    is hidden. `bright` says that it is a reflector, or passed `min_intensity`.
    """

    x: float
    y: float
    radius: float
    probability: float
    rmse: float
    arc_start: float
    arc_span: float
    beam: int
    beam_count: int
    refined: bool
    var_x: float
    cov_xy: float
    cov_xr: float
    var_y: float
    cov_yr: float
    var_r: float
    half_width: float
    var_half_width: float
    bright: bool

    @property
    def covariance(self) -> NDArray[np.float64]:
        """The 3x3 covariance of (x, y, radius)."""
        return np.array(
            [
                [self.var_x, self.cov_xy, self.cov_xr],
                [self.cov_xy, self.var_y, self.cov_yr],
                [self.cov_xr, self.cov_yr, self.var_r],
            ]
        )

    def __repr__(self) -> str:
        return (
            f"Detection(x={self.x:.4f}, y={self.y:.4f}, radius={self.radius:.4f}, "
            f"probability={self.probability:.3f})"
        )


@dataclass(frozen=True, eq=False)
class Rejection:
    """A segment that was not reported: why, and its (n, 2) points in the scan's frame.

    `ends` says what became of the beam beside its clockwise and its counter-clockwise end, and
    `beams` has each point's index in the scan. `circle` is its best circle, of any size, if it has
    one. `remedy` names the settings that would let it through, if there are any.
    """

    reason: str
    points: NDArray[np.float64]
    ends: tuple[str, str]
    beams: NDArray[np.intp]
    circle: Detection | None
    remedy: str

    @property
    def probability(self) -> float:
        """That of `circle`, or 0."""
        return 0.0 if self.circle is None else self.circle.probability
