cimport cython

from circle_fit_ros.geometry.pose cimport Pose

cdef double LEVER, SMALLEST_LEAP, LEAP_MEMORY, AT_REST, DRIFT, USUAL_SLIP, SLIP_DOUBT, SLIP_MEMORY

@cython.final
cdef class Reckoning:
    cdef double x, y, heading, step, rest, leap_size, leap_age, slip, errors, steps
    cdef (double, double, double) speeds, earlier_speeds
    cdef Pose leap
    cdef void advance(self, Pose pose, double seconds, bint continued)
    cdef void notice_leap(self, double dx, double dy, double turn, double seconds)
    cdef void settle(self, bint leapt)
    cdef void learn_slip(self, Pose shift) noexcept

cdef Pose turn_about(double x, double y, double angle, double dx, double dy)
cdef double angle_of(Pose shift) noexcept
