cimport cython

from circle_fit_ros.detection.arc cimport Arc
from circle_fit_ros.detection.belief cimport Belief
from circle_fit_ros.detection.post cimport Post
from circle_fit_ros.detection.prior cimport RadiusPrior
from circle_fit_ros.detection.refinement cimport Refinement
from circle_fit_ros.detection.rivals cimport Rivals
from circle_fit_ros.detection.silhouette cimport End

cdef double RELIEF, RELIEF_SHARE, PIERCING_ODDS, BRIGHT_ODDS, USEFUL_ERROR, HOPELESS, NOTHING
cdef Py_ssize_t MAX_STEPS

@cython.final
cdef class Verdict:
    cdef Arc arc
    cdef RadiusPrior prior
    cdef Refinement refinement
    cdef Post post
    cdef Rivals rivals
    cdef Belief best
    cdef double probability, against, strongest, rough, log_favour, unwanted
    cdef int reason

    cdef void configure(self, object config) except *
    cdef void judge(self) except *
    cdef double roundness(self, double to_beat) noexcept
    cdef void weigh(self, int reason, double odds) noexcept
    cdef Py_ssize_t piercing(self, End end) noexcept
    cdef Belief estimate(self)
    cdef bint hyper_agrees(self) noexcept
