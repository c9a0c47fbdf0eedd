cimport cython

from circle_fit_ros.geometry.gaussian cimport Gaussian
from circle_fit_ros.geometry.pose cimport Pose

cdef double POSE_JITTER

@cython.final
cdef class Estimate(Gaussian):
    cdef double blur, lever
    @cython.locals(twin=Estimate)
    cpdef Estimate copy(self)
    cdef double trace(self) noexcept
    cdef void widen(self, double dx, double dy, double share) noexcept
    cdef void pad(self, double variance) noexcept
    cdef void map(self, double a, double b, double c, double d) noexcept
    cdef Estimate carried(self, Pose shift)
    cdef Estimate deflated(self, double swelling)
    cdef double radius_misfit(self, Estimate other) noexcept
    cdef void assume_radius(self, double radius, double variance) noexcept
    cdef void blend(self, Estimate other, double share)

cdef double mahalanobis(double dx, double dy, double xx, double xy, double yy) noexcept
