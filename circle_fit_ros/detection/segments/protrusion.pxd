cimport cython

from circle_fit_ros.detection.segments.samples cimport Samples
from circle_fit_ros.detection.sensor.noise cimport Noise

cdef double LARGEST_PROTRUSION

@cython.final
cdef class Protrusion:
    cdef Py_ssize_t start, stop

    @cython.locals(i=Py_ssize_t, reach=Py_ssize_t, lower=double, upper=double)
    cdef bint find(
        self, Samples samples, Noise noise, Py_ssize_t first, Py_ssize_t last, double radius
    ) noexcept

cdef double mean_of_three(Samples samples, Py_ssize_t first) noexcept
cdef Py_ssize_t edge(Samples samples, Py_ssize_t index, Py_ssize_t side, double level) noexcept
