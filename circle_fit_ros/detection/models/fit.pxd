cimport cython

from circle_fit_ros.detection.segments.segment cimport Segment
from circle_fit_ros.detection.sensor.model cimport SensorModel
from circle_fit_ros.geometry.gaussian cimport Gaussian

cdef Py_ssize_t ROUND, FLAT, CORNER, CLUTTER

@cython.final
cdef class Fit:
    cdef readonly int kind
    cdef public double evidence
    cdef readonly double swelling, swelling_variance
    cdef readonly bint pierced
    cdef readonly Gaussian circle

cdef class Model:
    cdef public Fit fit

    cpdef void explain(self, Segment segment, SensorModel sensor, double largest) except *
    cpdef void polish(self, Segment segment, SensorModel sensor) except *
