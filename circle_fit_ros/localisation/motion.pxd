cimport cython

from circle_fit_ros.geometry.pose cimport Pose

cpdef Pose planar(double x, double y, double yaw)
cpdef double yaw_of(Pose pose) noexcept

@cython.final
cdef class Step:
    cdef readonly Pose mount, odom
    cdef readonly Py_ssize_t sensor
    cdef readonly double seconds, late, dx, dy, turn, vx, vy, spin
    cpdef set_motion(self, Pose before, Pose after)
    cpdef set_velocity(self, Pose before, Pose after, double seconds)
