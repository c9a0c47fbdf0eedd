cimport cython

from circle_fit_ros.detection.results cimport Detection
from circle_fit_ros.frames.sweep cimport Sweep
from circle_fit_ros.tracking.estimate cimport Estimate
from circle_fit_ros.tracking.free_space cimport FreeSpace
from circle_fit_ros.tracking.reckoning cimport Reckoning
from circle_fit_ros.tracking.sighting cimport Sighting
from circle_fit_ros.tracking.swelling cimport Swelling

cdef double LONGEST_PERIOD, FINEST

@cython.final
cdef class Viewer:
    cdef FreeSpace space
    cdef Reckoning reckoning
    cdef double x, y, period, farthest, travel
    cdef Swelling dull, bright
    cdef long long time
    cdef bint heard
    cdef void begin(self, Sweep sweep, long long time, double travel)
    cdef double patience(self, double seconds, double scans) noexcept
    cdef Swelling swelling_of(self, Detection detection)
    cdef Estimate measure(self, Sighting sighting)
