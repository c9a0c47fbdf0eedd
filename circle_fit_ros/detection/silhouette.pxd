cimport cython

from circle_fit_ros.geometry.gaussian cimport Gaussian

cdef int BLOCKED, BEHIND, MIXED, SILENT, DIM
cdef double BLURRED_SHARE, EDGE_BLUR, MASK_EDGES

@cython.final
cdef class End:
    cdef int kind
    cdef Py_ssize_t side, index, neighbour
    cdef double cos, sin, outward_x, outward_y, gap, reach, beyond, filled
    cdef double softness, openness, hidden
    cdef bint bounds, seen, sharp

    cdef double overhang(self, Gaussian circle) noexcept
    cdef double tangent_range(self, Gaussian circle) noexcept
    cdef double apply(self, Gaussian belief, Gaussian circle, double noise) noexcept
    cdef double evidence_of_stopping(self, double length) noexcept
