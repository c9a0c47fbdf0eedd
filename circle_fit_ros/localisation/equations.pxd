cimport cython

from circle_fit_ros.localisation.belief cimport Belief
from circle_fit_ros.localisation.errors cimport Errors
from circle_fit_ros.localisation.posts cimport Posts
from circle_fit_ros.localisation.state cimport State
from circle_fit_ros.localisation.view cimport Spot, View

cdef Py_ssize_t SLOTS, ENOUGH
cdef double OUTLIER, OTHER_RADIUS

@cython.final
cdef class Equations:
    cdef Posts posts
    cdef Errors errors
    cdef State state
    cdef object rows, misses, lasting
    cdef list new_slots
    cdef Py_ssize_t scans, used, count
    cdef Py_ssize_t[::1] slot_of, post_in, filled_at
    cdef double[::1] sigmas, shares, last, miss_values
    cdef double[:, ::1] row_values, lasting_values
    @cython.locals(spot=Spot)
    cdef void fill(self, View view, Belief belief)
    @cython.locals(slot=Py_ssize_t)
    cdef Py_ssize_t claim(self, Py_ssize_t post)
    cdef void add(self, View view, Belief belief, Spot spot, Py_ssize_t row) noexcept
    cdef void write(
        self, Py_ssize_t row, View view, Belief belief, Spot spot, double x, double y, double miss
    ) noexcept
    @cython.locals(spot=Spot, row=Py_ssize_t)
    cdef double review(self, View view, double[:, ::1] gains, double[::1] change)
    @cython.locals(left=double, taken=double, expected=double, fresh=double)
    cdef double review_row(self, Py_ssize_t row, double[:, ::1] gains, double[::1] change) noexcept
