cimport cython

from circle_fit_ros.detection.segments.brightness cimport Brightness
from circle_fit_ros.detection.segments.chord cimport Chord
from circle_fit_ros.detection.segments.protrusion cimport Protrusion
from circle_fit_ros.detection.segments.samples cimport Samples
from circle_fit_ros.detection.sensor.model cimport SensorModel

cdef double WIDEST_NOTCHED
cdef Py_ssize_t MAX_DEPTH

@cython.final
cdef class Cuts:
    cdef Samples samples
    cdef SensorModel sensor
    cdef Chord chord
    cdef Protrusion protrusion
    cdef readonly Py_ssize_t[::1] starts, stops, faded
    cdef readonly Py_ssize_t count
    cdef Py_ssize_t start, joinable
    cdef double steepest, sought

    @cython.locals(first=Py_ssize_t)
    cpdef void cut(
        self, Samples samples, Brightness brightness, SensorModel sensor, double largest,
        double sought,
    ) except *
    @cython.locals(kept=Py_ssize_t, spike=double)
    cdef void drop_spikes(self, Brightness brightness) noexcept
    cdef inline bint jumps(self, Py_ssize_t first, Py_ssize_t second) noexcept
    cdef void cut_run(self, Py_ssize_t first, Py_ssize_t last) noexcept
    cdef void cut_surface(self, Py_ssize_t first, Py_ssize_t last) noexcept
    @cython.locals(vertex=Py_ssize_t, crease=bint)
    cdef void cut_at_creases(self, Py_ssize_t first, Py_ssize_t last, int depth) noexcept
    cdef Py_ssize_t farthest(self, Py_ssize_t first, Py_ssize_t last) noexcept
    @cython.locals(earliest=Py_ssize_t, span=Py_ssize_t)
    cdef void end_piece(self, Py_ssize_t stop) noexcept
    cdef bint is_notched(self, Py_ssize_t start, Py_ssize_t stop) noexcept
    cdef void record(self, Py_ssize_t start, Py_ssize_t stop, bint faded) noexcept
