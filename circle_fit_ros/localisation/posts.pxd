cimport cython

from circle_fit_ros.localisation.radii cimport Radii

cdef double STRIP

@cython.final
cdef class Posts:
    cdef readonly Py_ssize_t count
    cdef readonly long long work
    cdef readonly double width, height
    cdef readonly list ids
    cdef double[::1] x, y, strip, var_centre
    cdef Radii radii
    cdef Py_ssize_t[::1] found
    @cython.locals(count=Py_ssize_t, post=Py_ssize_t)
    cdef Py_ssize_t near(self, double x, double y, double reach) noexcept
    @cython.locals(low=Py_ssize_t, high=Py_ssize_t, middle=Py_ssize_t)
    cdef Py_ssize_t first_from(self, double strip, double y) noexcept
