cimport cython

from circle_fit_ros.detection.results cimport Detection

cdef double SAME_SIDE, SAME_DISTANCE, MEMORY, SHARED_IN_VIEW, TELLING_BEAMS

@cython.final
cdef class View:
    cdef object viewer
    cdef double first_direction, first_distance
    cdef double looks, log_odds, clarity
    cdef double widths, precision, half_width, distance, cos2, sin2, cos4, sin4
    cdef bint holds(self, object viewer, double direction, double distance) noexcept
    cdef void add_face(self, double log_odds, double beams, double share, double looks) noexcept
    cdef void add_width(self, Detection detection, double direction, double distance) noexcept
    cdef double say(self) noexcept
    cdef double width_variance(self) noexcept
