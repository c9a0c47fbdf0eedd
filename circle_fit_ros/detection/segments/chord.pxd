cimport cython

from circle_fit_ros.detection.segments.samples cimport Samples
from circle_fit_ros.detection.sensor.model cimport SensorModel

cdef double CREASE_SIGMAS, DEEPEST_FOLD

@cython.final
cdef class Chord:
    cdef Py_ssize_t deepest, foremost
    cdef bint dented, bulges

    @cython.locals(behind=double, ahead=double, deepest=Py_ssize_t, foremost=Py_ssize_t)
    cdef void measure(
        self, Samples samples, SensorModel sensor, Py_ssize_t first, Py_ssize_t last
    ) noexcept

cdef Py_ssize_t find(
    Samples samples, Py_ssize_t first, Py_ssize_t last, double x, double y, double level
) noexcept
