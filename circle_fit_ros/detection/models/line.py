"""One flat face: a wall, a board, or the side of a box."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from circle_fit_ros.detection.models.face import Face
    from circle_fit_ros.detection.models.fit import FLAT, Fit, Model
    from circle_fit_ros.detection.models.surface import (
        FLAT_RELIEF,
        FLAT_TRUE_SHARE,
        any_surface,
        one_mode,
        true_surface,
        usual_relief,
    )
    from circle_fit_ros.detection.segments.segment import Segment
    from circle_fit_ros.detection.sensor.model import SensorModel
else:
    from cython.cimports.circle_fit_ros.detection.models.fit import FLAT, Model
    from cython.cimports.circle_fit_ros.detection.models.surface import (
        FLAT_RELIEF,
        FLAT_TRUE_SHARE,
        any_surface,
        one_mode,
        true_surface,
        usual_relief,
    )

# How common flat faces are beside circles, for each radian of direction.
LINES = 37.0


class Line(Model):
    def __init__(self) -> None:
        self.fit, self.face = Fit(FLAT), Face()

    def explain(self, segment: "Segment", sensor: "SensorModel", largest: float) -> None:
        face, profile = self.face, segment.profile
        face.cover(segment)
        # Panels bow, and a lidar's calibration bows them too, even where they are smooth.
        relief = FLAT_RELIEF * usual_relief(segment.half_width)
        shape = one_mode(profile.bend, profile.bend_variance, 2 * relief / segment.half_width**2)
        shape *= (1 - FLAT_TRUE_SHARE) * any_surface(profile, profile.parabola_misfit, 3, relief)
        shape += FLAT_TRUE_SHARE * true_surface(profile, profile.line_misfit)
        ends = face.end(segment, segment.lower) * face.end(segment, segment.upper)
        self.fit.evidence = LINES * face.volume() * shape * ends
