cimport cython

from circle_fit_ros.detection.segments.samples cimport Samples

cdef double TRAIL_SIGMAS, MIXED_SHARE

cdef bint trails_off(
    Samples samples, Py_ssize_t index, Py_ssize_t side, double radius, double deepest, double noise
) noexcept
cdef bint leans_forward(Samples samples, Py_ssize_t index, Py_ssize_t side, double noise) noexcept
cdef double mixing_error(Samples samples, Py_ssize_t index, Py_ssize_t side, double noise) noexcept
@cython.locals(last=Py_ssize_t, mixed=Py_ssize_t, total=double)
cdef double mixed_reach(
    Samples samples, Py_ssize_t index, Py_ssize_t side, double noise, double beam
) noexcept
