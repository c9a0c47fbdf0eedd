cimport cython

from circle_fit_ros.detection.results cimport Detection
from circle_fit_ros.tracking.viewer cimport Viewer

cdef double PASSES_TO_END, BLANK_WEIGHT, RANGE_SLACK
cdef long SOLID_BEAMS

@cython.final
cdef class Presence:
    cdef Viewer viewer
    cdef long misses, beams
    cdef double passes, silence_weight, farthest
    cdef bint backed, clear, astray, covered, silenced
    cdef void see(self, Detection detection, Viewer viewer)
    cdef bint is_within_sight(self, double distance) noexcept
    cdef void miss(self, int verdict, Viewer viewer, double distance) noexcept
    cdef double weight_of_silence(self, Viewer viewer, double distance) noexcept
    cdef bint is_gone(self) noexcept
