cimport cython

from circle_fit_ros.detection.models.fit cimport Fit, Model
from circle_fit_ros.detection.segments.ends cimport End
from circle_fit_ros.detection.segments.samples cimport Samples
from circle_fit_ros.detection.segments.segment cimport Segment
from circle_fit_ros.detection.sensor.model cimport SensorModel

cdef double UNSEEN, STRIDE, PAIR_ODDS

cdef class Post(Model):
    cdef bint partly_hidden

    cpdef void explain(self, Segment segment, SensorModel sensor, double largest) except *
    cdef double face(
        self, Segment segment, SensorModel sensor, bint more_lower, bint more_upper
    ) noexcept
    cdef void outline(self, Segment segment, double low, double high) noexcept

cdef bint could_be_post(Segment segment) noexcept
cdef double stops(Segment segment, End end) noexcept
cdef double goes_on(Segment segment, End end) noexcept
@cython.locals(first=Py_ssize_t, index=Py_ssize_t)
cdef bint is_other_leg(Samples samples, End end) noexcept
