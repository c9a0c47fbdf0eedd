cimport cython

from circle_fit_ros.detection.samples cimport Samples
from circle_fit_ros.detection.scan cimport Scan

cdef double FADED

@cython.final
cdef class Brightness:
    cdef Samples samples
    cdef double minimum
    cdef const float[::1] intensities

    cdef void load(self, Scan scan) except *
    cdef double at(self, Py_ssize_t index) noexcept
    cdef double peak(self, Py_ssize_t start, Py_ssize_t stop) noexcept
    cdef double threshold(self, Py_ssize_t start, Py_ssize_t stop) noexcept
    cdef Py_ssize_t run_end(self, Py_ssize_t start, Py_ssize_t stop, double threshold) noexcept
