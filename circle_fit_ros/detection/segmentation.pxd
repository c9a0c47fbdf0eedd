cimport cython

from circle_fit_ros.detection.brightness cimport Brightness
from circle_fit_ros.detection.chord cimport Chord
from circle_fit_ros.detection.noise cimport NoiseModel
from circle_fit_ros.detection.samples cimport Samples

cdef double JUMP_SIGMAS, DENSE_SIGMAS, BRIDGED_WIDTH, WIDEST_SPAN
cdef Py_ssize_t MAX_DEPTH

@cython.final
cdef class Segmenter:
    cdef Samples samples
    cdef NoiseModel noise
    cdef Chord chord
    cdef double max_radius, steepest
    cdef Py_ssize_t count, start
    cdef Py_ssize_t[::1] starts, stops, outcomes
    cdef Brightness brightness

    cdef void split(self) except *
    cdef void drop_outliers(self) noexcept
    cdef bint jumps(self, Py_ssize_t first, Py_ssize_t second) noexcept
    cdef bint is_mixed(self, Py_ssize_t index) noexcept
    cdef void split_at_creases(self, Py_ssize_t first, Py_ssize_t last, Py_ssize_t depth) noexcept
    cdef Py_ssize_t farthest(self, Py_ssize_t first, Py_ssize_t last) noexcept
    cdef void record(self, Py_ssize_t start, Py_ssize_t stop, int outcome) noexcept
    cdef void emit(self, Py_ssize_t stop) noexcept
