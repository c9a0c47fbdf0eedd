cimport cython

from circle_fit_ros.detection.arc cimport Arc
from circle_fit_ros.detection.belief cimport Belief
from circle_fit_ros.detection.edge cimport Edge
from circle_fit_ros.detection.hyper cimport HyperFit
from circle_fit_ros.detection.prior cimport RadiusPrior
from circle_fit_ros.detection.silhouette cimport End

cdef double EDGE_ROUNDING, CONVERGED, NOISY_SHARE, FLATTEST, STRAY_SIGMAS
cdef double HEAVY_TAILS, OVERLAP_SHARE, NARROWEST_BEAM, SMOOTH, WIDEST_SMEAR
cdef Py_ssize_t MAX_STEPS, MAX_TRIMS, FEWEST_TEACHING

@cython.final
cdef class Refinement:
    cdef Arc arc
    cdef RadiusPrior prior
    cdef Belief circle, posterior
    cdef HyperFit hyper
    cdef Edge lower, upper
    cdef bint fitted, concave
    cdef double rough, log_shape, wanted
    cdef Py_ssize_t trims

    cdef bint converge(self) noexcept
    cdef bint begin(self) noexcept
    cdef bint step(self) noexcept
    cdef double fit_ranges(self, Py_ssize_t start, Py_ssize_t stop) noexcept
    cdef bint is_clean(self) noexcept
    cdef bint hyper_agrees(self, Belief circle) noexcept
    cdef double smear(self) noexcept
    cdef bint trim_stray(self, End end) noexcept
    cdef void integrate_edges(self, bint certain) noexcept
    cdef void learn_edge(self, End end) noexcept
    cdef void integrate_edge(self, Edge edge, End end) noexcept
