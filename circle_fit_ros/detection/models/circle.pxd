cimport cython

from circle_fit_ros.detection.models.arc cimport Arc
from circle_fit_ros.detection.models.fit cimport Fit, Model
from circle_fit_ros.detection.models.sharp_edges cimport SharpEdges
from circle_fit_ros.detection.models.silhouette cimport Silhouette
from circle_fit_ros.detection.segments.segment cimport Segment
from circle_fit_ros.detection.sensor.model cimport SensorModel
from circle_fit_ros.geometry.gaussian cimport Gaussian
from circle_fit_ros.geometry.hyper cimport HyperFit

cdef double CONVERGED, ROUGHEST
cdef Py_ssize_t MAX_STEPS

cdef class Circle(Model):
    cdef HyperFit hyper
    cdef Arc arc
    cdef SharpEdges edges
    cdef Gaussian near, smooth, rough
    cdef Silhouette lower, upper
    cdef double smear, true_evidence, rough_evidence
    cdef bint lower_sharp, upper_sharp

    @cython.locals(ends=double, overrun=bint, is_arc=bint)
    cpdef void explain(self, Segment segment, SensorModel sensor, double largest) except *
    @cython.locals(usable=bint)
    cdef bint begin(self, Segment segment, double largest) noexcept
    cdef double bound(self, Segment segment, Gaussian belief, double stretch, double relief) noexcept
    @cython.locals(small=bint)
    cdef bint advance(self, Gaussian goal, double largest) noexcept
    cdef void weigh_rough(self, Segment segment) noexcept
    cdef double roundness(self, Segment segment) noexcept
    cdef bint is_true(self) noexcept
    cdef void combine(self) noexcept
    cpdef void polish(self, Segment segment, SensorModel sensor) except *

cdef void add_ovalness(Gaussian circle, double most) noexcept
cdef bint could_be_round(Segment segment, double largest) noexcept
cdef double beam_smear(Segment segment, SensorModel sensor) noexcept
