cimport cython

from circle_fit_ros.tracking.estimate cimport Estimate

cdef double CELL, ROW
cdef Py_ssize_t FEW

@cython.final
cdef class Neighbours:
    cdef list estimates
    cdef dict cells
    cdef double largest, vaguest
    cdef void add(self, Estimate seen, Py_ssize_t index)
    @cython.locals(i=Py_ssize_t, across=Py_ssize_t, up=Py_ssize_t)
    cdef list near(self, double x, double y, double reach)
    @cython.locals(seen=Estimate)
    cdef bint is_near(self, Py_ssize_t index, double x, double y, double reach) noexcept

cdef long long key_of(double column, double row) noexcept
