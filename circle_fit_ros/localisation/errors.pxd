cimport cython

cdef double SURVEY, WORST_SURVEY, LEAST_GAIN, MOST_GAIN, LEAST_MOTION, MOST_MOTION
cdef double MEMORY, FASTEST, MOTION_RATE

@cython.final
cdef class Tally:
    cdef double weight, total
    cdef void add(self, double weight, double ratio) noexcept
    cdef double take(self) noexcept

@cython.final
cdef class Errors:
    cdef readonly double along, across, var_survey, fresh, shift, turn
    cdef double last_x, last_y, last_yaw
    cdef Tally tally_along, tally_across, tally_survey, tally_fresh
    cdef void hear(self, bint is_across, double share, double ratio) noexcept
    cdef void hear_again(self, double share, double change) noexcept
    cdef void settle(self, Py_ssize_t posts_seen) noexcept
    cdef void hear_correction(self, double x, double y, double yaw) noexcept

cdef double adapted(double gain, double product, double power) noexcept
