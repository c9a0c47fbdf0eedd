"""What a model is, and what it says about a segment."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from circle_fit_ros.detection.segments.segment import Segment
    from circle_fit_ros.detection.sensor.model import SensorModel
    from circle_fit_ros.geometry.gaussian import Gaussian

ROUND, FLAT, CORNER, CLUTTER = 0, 1, 2, 3


class Fit:
    """A model's `kind`, and its `evidence`: how likely the segment is, over all its parameters.

    Evidences share one scale, so only their ratios mean something. A round model's is for each
    metre of radius, and it gives its `circle`. `pierced` says that the ranges keep to that
    circle, but other beams go through it. Its outline looked `swelling` (rad) wider than its
    ranges say.
    """

    kind: int
    evidence: float
    pierced: bool
    swelling: float
    swelling_variance: float

    def __init__(self, kind: int) -> None:
        self.kind, self.circle = kind, Gaussian()


class Model:
    """One explanation of segments. It keeps its latest result in `fit`."""

    fit: Fit

    def explain(self, segment: "Segment", sensor: "SensorModel", largest: float) -> None:
        """Write the fit. A round model may give up on a radius far over the `largest`."""
        raise NotImplementedError

    def polish(self, segment: "Segment", sensor: "SensorModel") -> None:
        """Improve the circle of a fit that is to be reported, in ways too slow for every fit."""
