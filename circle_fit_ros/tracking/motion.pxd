cimport cython

from circle_fit_ros.geometry.pose cimport Pose

cdef double UNKNOWN_SPEED, CALM, LIVELIEST, CALMING_TIME, LIVELY_MEMORY, UNKNOWN_AGILITY
cdef double SURPRISE, WOBBLE

@cython.final
cdef class Motion:
    cdef double x, y, vx, vy, pp, pv, vv, agility, temper, temper_time
    cdef double variance_after(self, double seconds) noexcept
    cdef double swerve_after(self, double seconds) noexcept
    cdef void update(self, double x, double y, double variance, double seconds) noexcept
    cdef void carry(self, Pose shift) noexcept
