cimport cython

cdef double USUAL_BEAM, WIDEST_BEAM, SWELLING_SHARE, SWELLING_DOUBT, MIXING, OVALNESS
cdef Py_ssize_t SIZES

cdef Py_ssize_t size_class(double radius) noexcept

@cython.final
cdef class Footprint:
    cdef readonly double swelling, doubt, width, softness
    cdef double[::1] means, weights, ovalness, counts, edges, mixed
    cdef bint noted

    cdef void forget(self) noexcept
    cpdef void note(self, double radius, double distance, double swelling, double variance) noexcept
    cpdef void note_edge(self, double radius, bint mixed) noexcept
    cpdef void update(self, double increment) noexcept
    @cython.locals(edges=double, total=double)
    cdef void update_width(self, double increment) noexcept
    @cython.locals(total=double, moment=double, count=double, squares=double)
    cdef void update_swelling(self, double increment) noexcept
