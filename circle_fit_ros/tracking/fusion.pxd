cimport cython

from circle_fit_ros.tracking.estimate cimport Estimate

cdef double NEW_VIEW, SHARED_IN_VIEW, SHARED_BY_VIEWS, FADING, MOVING_MEMORY, STILL_MEMORY

@cython.final
cdef class Fusion:
    cdef Estimate estimate, mean, present, past
    cdef double view_x, view_y, repeats, weight, past_weight, independent, past_independent
    cdef void add(self, Estimate seen, double view_x, double view_y)
    cdef void move_to(self, Estimate seen, double view_x, double view_y)
