cimport cython

@cython.final
cdef class Scan:
    cdef readonly object ranges, intensities
    cdef readonly double angle_min, angle_increment, range_min, range_max
    cdef const float[::1] values
    cdef float nearest, limit

    cdef bint is_return(self, float value) noexcept
