cimport cython

from circle_fit_ros.detection.arc cimport Arc

cdef Py_ssize_t CORNER_TRIALS

@cython.final
cdef class Face:
    cdef Py_ssize_t count
    cdef double across, height, height_variance, rise, rise_variance, slope, swaying, misfit
    cdef double stray_odds

    cdef double direction_variance(self) noexcept
    cdef double volume(self) noexcept
    cdef double log_narrowness(self) noexcept

@cython.final
cdef class Profile:
    cdef Arc arc
    cdef double[:, ::1] sums
    cdef Py_ssize_t count
    cdef double axis_x, axis_y, precision, across, height, weight

    cdef void measure(self) except *
    cdef void project(self, Py_ssize_t index) noexcept
    cdef void fit(self, Face face, Py_ssize_t start, Py_ssize_t stop) noexcept
    cdef Py_ssize_t best_vertex(
        self, Face left, Face right, Py_ssize_t first, Py_ssize_t last
    ) noexcept
    cdef double offset(self, Face face, Py_ssize_t index) noexcept
    cdef double density(self, Face face, Py_ssize_t index) noexcept
