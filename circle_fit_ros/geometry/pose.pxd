cimport cython

cdef double FARTHEST, NEARLY_PARALLEL

@cython.final
cdef class Pose:
    cdef readonly double x, y, z, qx, qy, qz, qw
    cpdef (double, double, double) rotate(self, double x, double y, double z) noexcept
    cpdef (double, double, double) apply(self, double x, double y, double z) noexcept
    cpdef Pose compose(self, Pose inner)
    cpdef Pose inverse(self)
    cpdef Pose towards(self, Pose end, double fraction)
    cpdef bint matches(self, Pose other) noexcept

@cython.locals(pose=Pose)
cdef Pose make_pose(double x, double y, double z, double qx, double qy, double qz, double qw)
