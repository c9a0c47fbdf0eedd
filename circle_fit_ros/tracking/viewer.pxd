cimport cython

from circle_fit_ros.frames.sweep cimport Sweep
from circle_fit_ros.tracking.estimate cimport Estimate
from circle_fit_ros.tracking.free_space cimport FreeSpace
from circle_fit_ros.tracking.reckoning cimport Reckoning
from circle_fit_ros.tracking.sighting cimport Sighting

cdef double LONGEST_PERIOD, SWELLING_SPREAD, WIDEST_SWELLING, FINEST

@cython.final
cdef class Viewer:
    cdef FreeSpace space
    cdef Reckoning reckoning
    cdef double x, y, period, farthest, travel, lessons, lesson_precision
    cdef readonly double swelling
    cdef long long time
    cdef bint heard
    cdef void begin(self, Sweep sweep, long long time, double travel)
    cdef double patience(self, double seconds, double scans) noexcept
    cdef Estimate measure(self, Sighting sighting)
    cdef void learn_swelling(self, double swelling, double precision) noexcept
