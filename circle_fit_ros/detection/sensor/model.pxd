cimport cython

from circle_fit_ros.detection.scan cimport Scan
from circle_fit_ros.detection.segments.samples cimport Samples
from circle_fit_ros.detection.sensor.familiar cimport FamiliarSizes
from circle_fit_ros.detection.sensor.footprint cimport Footprint
from circle_fit_ros.detection.sensor.noise cimport Noise
from circle_fit_ros.detection.sensor.rays cimport Rays

cdef Py_ssize_t INTERVAL

@cython.final
cdef class SensorModel:
    cdef readonly Rays rays
    cdef readonly Noise noise
    cdef readonly Footprint footprint
    cdef readonly FamiliarSizes sizes
    cdef double increment
    cdef readonly long long scans

    cpdef void read(self, Scan scan, Samples samples) except *
    cdef void start_over(self) noexcept
    cpdef void learn(self) noexcept
