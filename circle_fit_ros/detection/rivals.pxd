cimport cython

from circle_fit_ros.detection.arc cimport Arc

cdef double FACE_LENGTH, FACES, CORNERS, RIGHT_ANGLED, STRAY_DENSITY, PI
cdef Py_ssize_t CORNER_TRIALS

@cython.final
cdef class Face:
    cdef double misfit, slope, slope_variance, volume, swaying, stray_odds, log_narrowness
    cdef Py_ssize_t count

@cython.final
cdef class Rivals:
    cdef Arc arc
    cdef Face left, right
    cdef double[:, ::1] sums
    cdef Py_ssize_t count

    cdef void measure(self) except *
    cdef double misfit(self, Py_ssize_t start, Py_ssize_t stop) noexcept
    cdef void fit(self, Face face, Py_ssize_t start, Py_ssize_t stop) noexcept
    cdef bint trails(self, Py_ssize_t index, Py_ssize_t start, Py_ssize_t stop) noexcept
    cdef void fit_robustly(self, Face face, Py_ssize_t start, Py_ssize_t stop) noexcept
    cdef double ends(self, Face lower, Face upper) noexcept
    cdef double line(self) noexcept
    cdef Py_ssize_t best_vertex(self, Py_ssize_t first, Py_ssize_t last) noexcept
    cdef double corner(self) noexcept
