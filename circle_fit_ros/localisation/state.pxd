cimport cython

from circle_fit_ros.localisation.motion cimport Step
from circle_fit_ros.localisation.view cimport Spot, View

cdef Py_ssize_t X, Y, YAW, VX, VY, SPIN, SCALE, SIDE, VEER, TURN, LIDARS, SLOPE, OFFSET
cdef double SHIFT_BY_METRE, SHIFT_BY_RADIAN, SHIFT_BY_SECOND
cdef double TURN_BY_METRE, TURN_BY_RADIAN, TURN_BY_SECOND
cdef double SPEED_BY_SECOND, SPIN_BY_SECOND, STEADY_FOR

@cython.final
cdef class State:
    cdef readonly object array, transition
    cdef readonly Py_ssize_t size
    cdef double[::1] mean, variances, sigmas
    cdef double[:, ::1] slopes
    cdef Py_ssize_t lidar(self, Step step) noexcept
    cdef (double, double, double) velocity(self, Step step) noexcept
    cdef double lag(self, View view, Spot spot) noexcept
    cdef void move(self, Step step) noexcept
    cdef void set_shift(self, Py_ssize_t column, double east, double north) noexcept
    cdef void set_turn(self, Py_ssize_t column, double turn) noexcept
    cdef void set_noise(self, Step step, double shift_gain, double turn_gain) noexcept
