cimport cython

from circle_fit_ros.geometry.gaussian cimport Gaussian

cdef double UNWANTED_DENSITY

@cython.final
cdef class RadiusPrior:
    cdef double smallest, largest, expected, variance, unwanted

    cdef bint admits(self, double radius) noexcept
    cdef double apply(self, Gaussian belief) noexcept
    cdef double truncate(self, Gaussian belief) noexcept
