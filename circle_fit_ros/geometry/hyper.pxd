cimport cython

cdef int FITTED, IDENTICAL, COLLINEAR
cdef double SMALLEST_SCALE

@cython.final
cdef class HyperFit:
    cdef readonly double x, y, radius, rmse, algebraic_rmse
    cdef double scale, axis_x, axis_y

    @cython.locals(x=double, y=double, xx=double, yy=double, xy=double, xz=double, yz=double)
    @cython.locals(zz=double, root=double)
    cdef int solve(self, const double[:, ::1] points, Py_ssize_t start, Py_ssize_t stop) noexcept
    @cython.locals(sum_x=double, sum_y=double, far_x=double, far_y=double)
    cdef void normalise(
        self, const double[:, ::1] points, Py_ssize_t start, Py_ssize_t stop
    ) noexcept
    @cython.locals(algebraic=double)
    cdef void measure(self, const double[:, ::1] points, Py_ssize_t start, Py_ssize_t stop) noexcept
