"""What a shape supplies. Within this package a point (x, y) is the complex number x + iy."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from circle_fit_ros.shapes.noise import Noise

Reals = NDArray[np.float64]
Points = NDArray[np.complex128]
Mask = NDArray[np.bool_]
# The density at each point, and its derivatives: a row for each parameter, then the log scale.
ClosedForm = Callable[[Reals, Points, Noise, float], tuple[Reals, Reals]]
# Complex values are positions; real ones are lengths, unless they are named in ANGLES.
Description = dict[str, Any]
ANGLES = ("angle", "start_angle", "span")


class FitError(ValueError):
    """The input was well formed, but no fit to it can be trusted."""


@dataclass(frozen=True)
class Shape:
    """A family of curves. It sees points that are centred and scaled to a size of about 1."""

    # (parameters, u) -> the points at u in [-1, 1], or a polygon's vertices whatever u is.
    # Each parameter comes as a column of trial values, and gives a row of points for each.
    curve: Callable[[Reals, Reals], Points]
    # (points, sigma if the user gave a scale) -> starting parameters; the likeliest are used.
    guesses: Callable[[Points, float | None], Iterable[Reals]]
    describe: Callable[[Reals], Description]
    minimum_points: int
    smooth: bool = False
    # An endless shape says nothing of where a point lies along it: its density is per metre.
    endless: bool = False
    closed_forms: Mapping[Noise, ClosedForm] = field(default_factory=dict)
    # (parameters, points less strays, leeway) -> parameters: settles what the likelihood cannot.
    finish: Callable[[Reals, Points, float], Reals] | None = None
    # (points, sigma) -> means of the points and their sigma, if those should be fitted instead.
    average: Callable[[Points, float | None], tuple[Points, float] | None] | None = None
    # For points that come in order: points -> which of them keep to that order.
    in_order: Callable[[Points], Mask] | None = None
    # For a closed curve that may be seen in part: that part, and its parameters -> the whole's.
    part: "tuple[Shape, Callable[[Reals], Reals]] | None" = None

    def outline(self, trials: Reals, edges: int) -> Points:
        """Return a polyline for each row of parameters; a smooth one has `edges` edges."""
        u = np.arange(-1, edges + 2) * (2 / edges) - 1
        points = self.curve(trials.T[..., None], u)
        if not self.smooth:
            return points
        # Chords cut inside a bend. Moved out this far, they lie on the curve on average.
        return points[..., 1:-1] - np.diff(points, 2) / 12

    def sample(self, parameters: Reals, count: int) -> Points:
        """Return points at even steps along the curve, from its start to its end."""
        u = np.linspace(-1, 1, 4097)
        points = self.curve(parameters[:, None], u)
        travelled = np.append(0, np.cumsum(np.abs(np.diff(points))))
        steps = np.linspace(0, travelled[-1], count)
        if self.smooth:
            return self.curve(parameters[:, None], np.interp(steps, travelled, u))
        return np.asarray(np.interp(steps, travelled, points))


def as_pairs(points: Points) -> Reals:
    """Return complex points as (x, y) along a new last axis."""
    return np.stack([points.real, points.imag], axis=-1)
