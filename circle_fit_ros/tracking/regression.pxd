cimport cython

cdef Py_ssize_t SIZE, MEAN, SLOPE, OVAL_COS, OVAL_SIN, SQUARE_COS, SQUARE_SIN, WIDTH

@cython.final
cdef class Regression:
    cdef public double[7] row
    cdef double[49] sums
    cdef double log_volume
    cdef void clear(self) noexcept
    cdef void assign(self, Regression other) noexcept
    cpdef void add_row(self, double weight) noexcept
    cdef void scale(self, double factor) noexcept
    cdef double at(self, Py_ssize_t down, Py_ssize_t across) noexcept
    cpdef void free(self, Py_ssize_t term, double spread) noexcept
    cpdef double value(self, Py_ssize_t term) noexcept
    cpdef double variance(self, Py_ssize_t term) noexcept
    cpdef double log_evidence(self) noexcept
