cimport cython

from circle_fit_ros.detection.noise cimport NoiseModel
from circle_fit_ros.detection.samples cimport Samples

cdef double CREASE_SIGMAS, LONE_CREASE_SIGMAS, BULGE_SIGMAS, USUAL_SAMPLES, DOUBLING_SIGMAS
cdef double SURFACE_RELIEF

@cython.final
cdef class Chord:
    cdef Samples samples
    cdef NoiseModel noise
    cdef double normal_x, normal_y, offset, relief, allowance
    cdef Py_ssize_t deepest, foremost

    cdef void measure(self, Py_ssize_t first, Py_ssize_t last) noexcept
    cdef double level(self, Py_ssize_t index) noexcept
    cdef double wobble(self, Py_ssize_t index) noexcept
    cdef bint is_dented(self) noexcept
    cdef bint bulges(self) noexcept
