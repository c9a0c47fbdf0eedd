cimport cython

cdef int FITTED, IDENTICAL, COLLINEAR

@cython.final
cdef class HyperFit:
    cdef readonly double x, y, radius, rmse, algebraic_rmse
    cdef double scale, axis_x, axis_y

    cdef int solve(self, const double[:, ::1] points, Py_ssize_t start, Py_ssize_t stop) noexcept
    cdef void normalise(self, const double[:, ::1] points, Py_ssize_t start, Py_ssize_t stop) noexcept
    cdef void measure(self, const double[:, ::1] points, Py_ssize_t start, Py_ssize_t stop) noexcept
