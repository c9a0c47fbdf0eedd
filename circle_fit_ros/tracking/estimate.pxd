cimport cython

from circle_fit_ros.detection.results cimport Detection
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

@cython.final
cdef class Sighting:
    cdef readonly Estimate estimate
    cdef readonly Detection detection
    cdef double z, probability, rmse, arc_start, arc_span
    cdef long long beam_count, stamp
    cdef bint refined
    cdef object publish(self, Estimate estimate, long long track_id, double vx, double vy)

@cython.locals(sighting=Sighting, estimate=Estimate)
cdef Sighting sighting_of(Detection detection, long long stamp)
