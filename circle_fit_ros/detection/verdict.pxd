cimport cython

from circle_fit_ros.detection.arc cimport Arc
from circle_fit_ros.geometry.gaussian cimport Gaussian
from circle_fit_ros.detection.familiar cimport FamiliarSizes
from circle_fit_ros.detection.post cimport Post
from circle_fit_ros.detection.prior cimport RadiusPrior
from circle_fit_ros.detection.refinement cimport Refinement
from circle_fit_ros.detection.rivals cimport Rivals

cdef double PIERCING_ODDS, BRIGHT_ODDS, CLEAR_ODDS, HOPELESS_ODDS, TRUE_TO_SHAPE
cdef Py_ssize_t FEWEST_FACTS

@cython.final
cdef class Verdict:
    cdef Arc arc
    cdef RadiusPrior prior
    cdef Refinement refinement
    cdef Post post
    cdef Rivals rivals
    cdef FamiliarSizes familiar
    cdef Gaussian best
    cdef double probability, against, strongest, rough, favour
    cdef int reason

    cdef void configure(self, object config) except *
    cdef void judge(self) except *
    cdef bint weigh_rivals(self) except -1
    cdef void weigh_objections(self) noexcept
    cdef void weigh(self, int reason, double odds) noexcept
