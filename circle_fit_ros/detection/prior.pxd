cimport cython

from circle_fit_ros.detection.belief cimport Belief

cdef double UNWANTED_DENSITY

@cython.final
cdef class RadiusPrior:
    cdef double smallest, largest, expected, variance, unwanted

    cdef bint admits(self, double radius) noexcept
    cdef double apply(self, Belief belief) noexcept
    cdef double truncate(self, Belief belief) noexcept
