cimport cython

from circle_fit_ros.detection.arc cimport Arc
from circle_fit_ros.geometry.gaussian cimport Gaussian
from circle_fit_ros.detection.edge cimport Edge
from circle_fit_ros.detection.refinement cimport Refinement
from circle_fit_ros.detection.silhouette cimport End

cdef double TEACHING_PROBABILITY, HEAVY_TAILS, OVERLAP_SHARE, NARROWEST_BEAM
cdef Py_ssize_t FEWEST_TEACHING

@cython.final
cdef class Posterior:
    cdef Arc arc
    cdef Refinement refinement
    cdef Gaussian belief
    cdef Edge lower, upper

    cdef void finish(self, double probability) noexcept
    cdef void teach(self, End end) noexcept
    cdef void add_end(self, End end, Edge edge, bint located) noexcept
