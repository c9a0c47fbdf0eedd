cimport cython

from circle_fit_ros.detection.priors cimport Priors
from circle_fit_ros.detection.results cimport Detection
from circle_fit_ros.detection.segments.segment cimport Segment
from circle_fit_ros.geometry.gaussian cimport Gaussian
from circle_fit_ros.geometry.hyper cimport HyperFit

cdef double OVERLAP
cdef Py_ssize_t NEIGHBOURS

@cython.final
cdef class Report:
    cdef HyperFit ruler
    cdef Gaussian first, second

    @cython.locals(circle=Detection)
    cdef Detection describe(
        self, Segment segment, Gaussian belief, double probability, bint refined
    )
    @cython.locals(other=Detection, back=Py_ssize_t)
    cdef void add(self, list circles, Detection circle, Priors priors) except *
    @cython.locals(agree=bint)
    cdef void merge(self, Detection kept, Detection part, Priors priors) except *

cdef bint overlap(Detection one, Detection other) noexcept
