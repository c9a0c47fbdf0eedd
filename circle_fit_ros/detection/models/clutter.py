"""Whatever is neither round nor flat: furniture, bags, leaves, a wavy wall.

It has a face of any direction, bend and roughness, so that a circle never wins by default.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from circle_fit_ros.detection.models.face import Face
    from circle_fit_ros.detection.models.fit import CLUTTER, Fit, Model
    from circle_fit_ros.detection.models.surface import one_mode, rough_surface, usual_relief
    from circle_fit_ros.detection.segments.segment import Segment
    from circle_fit_ros.detection.sensor.model import SensorModel
else:
    from cython.cimports.circle_fit_ros.detection.models.fit import CLUTTER, Model
    from cython.cimports.circle_fit_ros.detection.models.surface import (
        one_mode,
        rough_surface,
        usual_relief,
    )

# How common clutter is beside circles, for each radian of direction.
CLUTTERS = 1.9
# Its ends lie behind its middle by about this share of its half-width, give or take as much.
CLUTTER_BEND = 0.31


class Clutter(Model):
    def __init__(self) -> None:
        self.fit, self.face = Fit(CLUTTER), Face()

    def explain(self, segment: "Segment", sensor: "SensorModel", largest: float) -> None:
        face, profile, half_width = self.face, segment.profile, segment.half_width
        face.cover(segment)
        # Depth across a slanting face shows as more depth along the beams.
        depth = face.secant * face.secant
        bend = CLUTTER_BEND * depth / half_width
        shape = one_mode(profile.bend - bend, profile.bend_variance, bend)
        shape *= rough_surface(
            profile, profile.parabola_misfit, 3, usual_relief(half_width) * depth
        )
        ends = face.end(segment, segment.lower) * face.end(segment, segment.upper)
        self.fit.evidence = CLUTTERS * face.volume() * shape * ends
