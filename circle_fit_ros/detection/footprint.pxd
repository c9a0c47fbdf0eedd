cimport cython

from circle_fit_ros.detection.average cimport Average

cdef double USUAL_HALO, HALO_DOUBT, HALO_LIMIT, USUAL_WIDTH, WIDTH_DOUBT, LEAST_SOFTNESS
cdef double OPEN_SOFTNESS, MIXED_SOFTNESS, SOFTNESS_DOUBT, WILD_SIGMAS
cdef double DIFFERENT_EDGES, HALO_WIDTHS, WIDTH_SOFTNESS

cdef double blurred(double squared, double smear) noexcept

@cython.final
cdef class EdgeLaw:
    cdef Average offsets, stretches, scatters
    cdef double offset, stretch, softness

    cdef void observe(self, double surprise, double variance, double filled) noexcept
    cdef void update(self, double softness, double increment, double width) noexcept

@cython.final
cdef class Footprint:
    cdef EdgeLaw open, mixed
    cdef double width

    cdef void update(self, double increment) noexcept
