cimport cython

cdef double LARGEST_ERROR_CODE, HOKUYO_NO_RETURN, FARTHEST

@cython.final
cdef class Scan:
    cdef readonly object ranges, intensities, offsets
    cdef readonly double angle_min, angle_increment, range_min, range_max
    cdef const float[::1] values
    cdef float nearest, limit

    cdef bint is_return(self, float value) noexcept
    cdef void mark_returns(self, unsigned char[::1] usable) noexcept
