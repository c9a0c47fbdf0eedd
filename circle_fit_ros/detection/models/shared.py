"""The errors that all of an object's beams share, so that no fit can show them."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import sqrt

    from circle_fit_ros.detection.segments.segment import POINTING_ERROR, Segment
    from circle_fit_ros.detection.sensor.model import SensorModel
    from circle_fit_ros.geometry.gaussian import Gaussian
else:
    from cython.cimports.circle_fit_ros.detection.segments.segment import POINTING_ERROR
    from cython.cimports.libc.math import sqrt

# Colour and calibration shift a whole object's ranges by about this much (m).
RANGE_OFFSET = 0.003
# Bins in which the nearest of several rays wins widen a circle by about this share of a bin.
BINNING = 0.27
# A wide beam's faint rim answers from a reflector, and swells it by about this much (rad).
REFLECTOR_SWELLING = 0.002


def add_shared_errors(circle: "Gaussian", segment: "Segment", sensor: "SensorModel") -> None:
    distance, rays = sqrt(circle.x**2 + circle.y**2), sensor.rays
    x, y = circle.x / distance, circle.y / distance
    binning = BINNING * segment.samples.increment if rays.may_be_binned else 0.0
    swelling = sensor.footprint.doubt**2 + binning * binning
    swelling += REFLECTOR_SWELLING**2 if segment.bright else 0.0
    # A wider circle behind the same face has a farther centre.
    circle.accumulate(x, y, 1, swelling * distance * distance)
    circle.accumulate(x, y, 0, RANGE_OFFSET**2)
    turning = POINTING_ERROR**2 + rays.jitter**2 / 2 + binning * binning
    circle.accumulate(-y, x, 0, turning * distance * distance)
