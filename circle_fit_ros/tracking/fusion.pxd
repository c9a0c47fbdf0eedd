cimport cython

from circle_fit_ros.geometry.pose cimport Pose
from circle_fit_ros.tracking.estimate cimport Estimate

cdef double NEW_VIEW, SHARED_IN_VIEW, SHARED_BY_VIEWS, THICKENING, FADING
cdef double MOVING_MEMORY, STILL_MEMORY, SMALLEST_RADIUS

@cython.final
cdef class Fusion:
    cdef Estimate estimate, mean, present, past
    cdef double view_x, view_y, repeats, sharpness, past_views, past_sharpness, past_squares
    cdef void add(self, Estimate seen, double view_x, double view_y)
    cdef void begin_view(self, double view_x, double view_y)
    cdef void move_to(self, Estimate seen, double view_x, double view_y)
    cdef void deflate(self, double swelling)
    cdef void carry(self, Pose shift)

cdef double share_left(Estimate mean, double shared, double count) noexcept
cdef Estimate relative(Estimate seen)
cdef double size(Estimate circle) noexcept
