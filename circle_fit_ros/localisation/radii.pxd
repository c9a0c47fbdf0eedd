cimport cython

cdef double LEAST_SPREAD

@cython.final
cdef class Radii:
    cdef double[::1] stated, mean, variance, weight
    cdef double count, weights, squared_weights, total, squares
    cdef void learn(self, Py_ssize_t post, double radius, double variance) noexcept
    cdef void tally(self, Py_ssize_t post, double sign) noexcept
    @cython.locals(spread=double)
    cdef (double, double) best(self, Py_ssize_t post) noexcept
