cimport cython

from circle_fit_ros.tracking.estimate cimport Estimate

cdef double STRIP

@cython.final
cdef class Neighbours:
    cdef list estimates, places
    cdef double largest, vaguest
    cdef void add(self, Estimate seen)
    @cython.locals(step=Py_ssize_t, start=Py_ssize_t, place=Py_ssize_t, strip=double, height=double)
    cdef list near(self, double x, double y, double reach)
