from circle_fit_ros.detection.models.face cimport Face
from circle_fit_ros.detection.models.fit cimport Fit, Model
from circle_fit_ros.detection.segments.segment cimport Segment
from circle_fit_ros.detection.sensor.model cimport SensorModel

cdef double LINES

cdef class Line(Model):
    cdef Face face

    cpdef void explain(self, Segment segment, SensorModel sensor, double largest) except *
