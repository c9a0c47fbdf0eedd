cimport cython

from circle_fit_ros.detection.scan cimport Scan

cdef double TURN, BRIDGED_BEAMS, CLEAR_JUMP

@cython.final
cdef class Samples:
    cdef Scan scan
    cdef Py_ssize_t count, returns, beams
    cdef double increment, lag
    cdef bint closed
    cdef double[::1] ranges, bearings, cos, sin
    cdef double[:, ::1] points
    cdef unsigned char[::1] usable
    cdef Py_ssize_t[::1] beam, copies

    cdef void load(self, Scan scan, double lag) except *
    cdef void reserve(self, Py_ssize_t beams) except *
    cdef Py_ssize_t first_break(self) noexcept
    cdef void append(self, Py_ssize_t start, Py_ssize_t stop, double turns) noexcept
    cdef void move(self, Py_ssize_t source, Py_ssize_t target) noexcept
    cdef Py_ssize_t beside(self, Py_ssize_t index, Py_ssize_t side) noexcept
    cdef double apart(self, Py_ssize_t one, Py_ssize_t other) noexcept
    cdef double gap(self, Py_ssize_t index, Py_ssize_t neighbour, Py_ssize_t side) noexcept
