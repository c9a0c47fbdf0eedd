cimport cython

@cython.final
cdef class Timing:
    cdef const double[:, ::1] lags
    cdef const double[::1] doubts
    cdef readonly double earliest, latest, shared_doubt
    cdef readonly bint in_sweeps
    cdef double lag_at(self, double place) noexcept
    cdef double doubt_at(self, double place) noexcept
    cdef Py_ssize_t part_at(self, double place) noexcept
