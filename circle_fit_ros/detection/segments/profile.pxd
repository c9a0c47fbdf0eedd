cimport cython

from circle_fit_ros.detection.segments.samples cimport Samples

cdef Py_ssize_t MODES
cdef double FINE_SLACK

@cython.final
cdef class Profile:
    cdef readonly double[::1] weights
    cdef readonly double[:, ::1] rows
    cdef double[9] moments, earlier
    cdef double[5] products, earlier_products
    cdef double axis_x, axis_y, distance
    cdef readonly double level, middle, slope, slope_variance, bend, bend_variance
    cdef readonly double line_misfit, parabola_misfit, cubic_misfit, fine, unit
    cdef readonly Py_ssize_t modes

    cdef void reserve(self, Py_ssize_t count) except *
    cdef void weigh(
        self, Samples samples, Py_ssize_t start, Py_ssize_t stop, double noise, double sway
    ) noexcept
    cdef double end_weight(
        self, Samples samples, Py_ssize_t index, Py_ssize_t side, double noise, double sway
    ) noexcept
    @cython.locals(m0=double, m1=double, m2=double, m3=double, m4=double, m5=double, m6=double)
    @cython.locals(m7=double, m8=double, p0=double, p1=double, p2=double, p3=double, p4=double)
    cdef void measure(
        self, Samples samples, Py_ssize_t start, Py_ssize_t stop, double distance
    ) noexcept
    cdef bint is_explained(self, double misfit) noexcept
    cdef inline double depth(self, Samples samples, Py_ssize_t index) noexcept
    cdef inline double aside(self, Samples samples, Py_ssize_t index) noexcept
    @cython.locals(degree=Py_ssize_t, shift_before=double, scale_before=double)
    cdef void find_modes(self, Py_ssize_t count, double misfit) noexcept
    cdef void raise_degree(self, Py_ssize_t degree, double alpha, double beta) noexcept
