cimport cython

from circle_fit_ros.detection.scan cimport Scan
from circle_fit_ros.detection.segments.samples cimport Samples

cdef double CONTRAST, EDGE_LEVEL, RIM_LEVEL, WIDEST_HALO

@cython.final
cdef class Brightness:
    cdef Samples samples
    cdef const float[::1] intensities
    cdef readonly double level, usual
    cdef double rise
    cdef readonly bint known, sought
    cdef readonly Py_ssize_t start, stop

    @cython.locals(count=Py_ssize_t)
    cpdef void load(self, Scan scan, Samples samples, double min_intensity) except *
    @cython.locals(count=double, total=double)
    cdef double mean_below(self, double limit) noexcept
    cdef double at(self, Py_ssize_t index) noexcept
    cdef double peak(self, Py_ssize_t start, Py_ssize_t stop) noexcept
    cdef bint is_reflector(self, Py_ssize_t start, Py_ssize_t stop) noexcept
    cdef bint glows(self, Py_ssize_t end, Py_ssize_t beside) noexcept
    @cython.locals(index=Py_ssize_t, top=Py_ssize_t, low=Py_ssize_t, high=Py_ssize_t)
    cdef bint find_reflector(self, Py_ssize_t first, Py_ssize_t last) noexcept
    cdef Py_ssize_t reach(
        self, Py_ssize_t index, Py_ssize_t limit, Py_ssize_t side, double edge
    ) noexcept
    cdef bint stands_out(
        self, Py_ssize_t low, Py_ssize_t high, Py_ssize_t first, Py_ssize_t last
    ) noexcept
    cdef Py_ssize_t rim(
        self, Py_ssize_t index, Py_ssize_t limit, Py_ssize_t side, Py_ssize_t halo, Py_ssize_t count
    ) noexcept
    @cython.locals(count=Py_ssize_t)
    cdef Py_ssize_t halo(
        self, Py_ssize_t index, Py_ssize_t limit, Py_ssize_t side, double width
    ) noexcept
