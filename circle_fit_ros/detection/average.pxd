cimport cython

cdef double MEMORY

@cython.final
cdef class Average:
    cdef double weight, total

    cdef void add(self, double value, double weight) noexcept
    cdef double given(self, double usual, double doubt) noexcept
