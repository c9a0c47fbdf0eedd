cimport cython

from circle_fit_ros.detection.segments.segment cimport Segment
from circle_fit_ros.detection.sensor.model cimport SensorModel
from circle_fit_ros.geometry.gaussian cimport Gaussian

cdef double COMMON_RADIUS, MOST_PLENTY, BRIGHT_ODDS, WIDEST_SWELLING

cdef double span(double smallest, double largest) noexcept

@cython.final
cdef class Priors:
    cdef readonly double smallest, largest, expected, variance, sought, plenty, wanted, unwanted
    cdef readonly bint selects_bright, stated

    cdef bint admits(self, double radius) noexcept
    cdef double bright_odds(self, Segment segment) noexcept
    cdef double most(self, Segment segment) noexcept
    cdef void apply(self, Gaussian belief, Segment segment, SensorModel sensor) noexcept
    cdef double truncate(self, Gaussian belief) noexcept
