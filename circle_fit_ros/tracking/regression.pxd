cimport cython

cdef Py_ssize_t SIZE, MEAN, SLOPE, OVAL_COS, OVAL_SIN, SQUARE_COS, SQUARE_SIN, WIDTH

@cython.final
cdef class Regression:
    cdef double[7] row
    cdef double[49] sums
    cdef double log_volume
    cdef void clear(self) noexcept
    cdef void assign(self, Regression other) noexcept
    cdef void add_row(self, double weight) noexcept
    cdef void scale(self, double factor) noexcept
    cdef double at(self, Py_ssize_t down, Py_ssize_t across) noexcept
    cdef void free(self, Py_ssize_t term, double spread) noexcept
    cdef double value(self, Py_ssize_t term) noexcept
    cdef double variance(self, Py_ssize_t term) noexcept
    cdef double log_evidence(self) noexcept
