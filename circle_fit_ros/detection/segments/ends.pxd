cimport cython

from circle_fit_ros.detection.segments.samples cimport Samples
from circle_fit_ros.detection.sensor.model cimport SensorModel

cdef Py_ssize_t BLOCKED, BEHIND, MIXED, SILENT, DIM, TOUCHING
cdef double LOST_AT_EDGE, RANGE_CUT, MASK_EDGES, MASK_WIDTH

@cython.final
cdef class End:
    cdef readonly int kind
    cdef readonly Py_ssize_t side, index, neighbour
    cdef double cos, sin, outward_x, outward_y
    cdef readonly double gap, reach, softness, openness, hidden, beyond, step

    cdef void read(self, Samples samples, SensorModel sensor, Py_ssize_t index, bint faded) noexcept
    cdef void move_in(self, Samples samples, SensorModel sensor, Py_ssize_t index) noexcept
    cdef int classify(self, Samples samples, double noise, bint faded) noexcept
    cdef bint is_open(self) noexcept
    cdef bint is_seen(self) noexcept
    cdef bint shows_edge(self, double radius) noexcept
    cdef bint could_mix(self) noexcept
    cdef double edge_variance(self) noexcept
