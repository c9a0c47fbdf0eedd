cimport cython

from circle_fit_ros.detection.scan cimport Scan

cdef double TURN, BRIDGED_RAYS, CLEAR_JUMP

@cython.final
cdef class Samples:
    cdef Scan scan
    cdef readonly Py_ssize_t count, beams
    cdef Py_ssize_t most_copies
    cdef readonly double increment, spacing, bridged
    cdef double lag
    cdef readonly bint closed
    cdef readonly double[::1] ranges, bearings
    cdef readonly double[:, ::1] directions, points
    cdef double[:, ::1] fan
    cdef (double, double, Py_ssize_t) aimed
    cdef unsigned char[::1] usable
    cdef readonly Py_ssize_t[::1] beam, copies

    cpdef void load(self, Scan scan, double bins_a_ray, Py_ssize_t most_copies, double lag) except *
    cdef void reserve(self, Py_ssize_t beams) except *
    @cython.locals(x=double, y=double)
    cdef void aim(self) noexcept
    @cython.locals(farthest=Py_ssize_t, latest=Py_ssize_t)
    cdef Py_ssize_t first_break(self) noexcept
    @cython.locals(x=double, y=double, previous=double, copies=Py_ssize_t, count=Py_ssize_t)
    cdef void append(self, Py_ssize_t start, Py_ssize_t stop, double turns) noexcept
    @cython.locals(beam=Py_ssize_t, outer=Py_ssize_t, inward=Py_ssize_t, copies=Py_ssize_t)
    cdef void erase_overruns(self, Py_ssize_t degree) noexcept
    cdef void erase(self, Py_ssize_t outer, Py_ssize_t inward, Py_ssize_t count) noexcept
    cdef void apply_offsets(self, const float[::1] offsets) noexcept
    @cython.locals(x=double, y=double)
    cdef void turn(self, Py_ssize_t index, double angle) noexcept
    cdef void move(self, Py_ssize_t source, Py_ssize_t target) noexcept
    cdef Py_ssize_t beside(self, Py_ssize_t index, Py_ssize_t side) noexcept
    @cython.locals(nearest=double)
    cdef double nearest(self, Py_ssize_t start, Py_ssize_t stop) noexcept
    cdef double apart(self, Py_ssize_t one, Py_ssize_t other) noexcept
    cdef double gap(self, Py_ssize_t index, Py_ssize_t neighbour, Py_ssize_t side) noexcept
