cimport cython

from circle_fit_ros.detection.segments.segment cimport Segment
from circle_fit_ros.geometry.gaussian cimport Gaussian
from circle_fit_ros.geometry.hyper cimport HyperFit

@cython.final
cdef class PlainFit:
    cdef HyperFit hyper
    cdef Gaussian circle, inverse

    cdef bint fit(self, Segment segment, Gaussian judged) noexcept
