cimport cython

from circle_fit_ros.geometry.gaussian cimport Gaussian

cdef Py_ssize_t REMEMBERED
cdef double FAMILIAR_SHARE, LIKENESS

@cython.final
cdef class FamiliarSizes:
    cdef Py_ssize_t seen
    cdef double[::1] radii

    cdef void remember(self, double radius) noexcept
    @cython.locals(alike=double)
    cdef double favour(self, Gaussian circle, double radius_range) noexcept
