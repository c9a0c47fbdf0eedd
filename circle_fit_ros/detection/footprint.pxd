cimport cython

cdef double USUAL_WIDTH, HALO_DOUBT, HALO_LIMIT, EDGE_MEMORY, EDGE_SOFTNESS

@cython.final
cdef class Footprint:
    cdef double halo, width, softness, weight, weighted_halo, edges

    cdef void observe(self, double surplus, double variance) noexcept
    cdef void update(self) noexcept
