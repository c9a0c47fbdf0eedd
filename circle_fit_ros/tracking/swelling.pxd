cimport cython

cdef double SPREAD, NARROWEST, WIDEST

@cython.final
cdef class Swelling:
    cdef double angle, lessons, precision
    cdef void learn(self, double angle, double precision) noexcept
