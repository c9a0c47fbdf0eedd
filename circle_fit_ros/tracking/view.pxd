cimport cython

from circle_fit_ros.detection.results cimport Detection
from circle_fit_ros.tracking.swelling cimport Swelling

cdef double SAME_SIDE, SAME_DISTANCE, MEMORY, SHARED_IN_MOTION, SHARED_AT_REST, TELLING_BEAMS

@cython.final
cdef class View:
    cdef Swelling swelling
    cdef double first_direction, first_distance
    cdef double looks, log_odds, clarity
    cdef double widths, moves, precision, half_width, distance, cos2, sin2, cos4, sin4
    cdef bint holds(self, Swelling swelling, double direction, double distance) noexcept
    cdef void add_face(self, double log_odds, double beams, double share, double looks) noexcept
    cdef void add_width(self, Detection detection, double direction, double distance, bint moved) noexcept
    cdef double say(self) noexcept
    cdef double width_variance(self) noexcept
