cimport cython

from circle_fit_ros.geometry.pose cimport Pose
from circle_fit_ros.tracking.estimate cimport Estimate
from circle_fit_ros.tracking.fusion cimport Fusion
from circle_fit_ros.tracking.outline cimport Outline
from circle_fit_ros.tracking.swelling cimport Swelling

cdef double UNEVENNESS, USUAL_SURPRISE, STRAY, LOOSEST, LAG_GAIN, REAL_LAG, FASTEST_CREEP
cdef double CURVATURE_ERROR

@cython.final
cdef class Footing:
    cdef Fusion fusion
    cdef Swelling swelling
    cdef double removed, lag_x, lag_y, loose, travel
    cdef double jitter(self) noexcept
    cdef double looseness(self, double travel) noexcept
    cdef Estimate tempered(self, Estimate seen)
    cdef void deflate(self, Swelling swelling)
    cdef (double, double) drift_to(self, Estimate seen, double trust, double travel, double jitter) noexcept
    cdef void follow_creep(self, Estimate seen, double seconds)
    cdef Estimate place(self, Outline outline)
    cdef void carry(self, Pose shift)

cdef double straying(Estimate rest, Estimate seen, double variance) noexcept
