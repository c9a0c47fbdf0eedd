cimport cython

from circle_fit_ros.detection.arc cimport Arc
from circle_fit_ros.geometry.gaussian cimport Gaussian
from circle_fit_ros.geometry.hyper cimport HyperFit
from circle_fit_ros.detection.prior cimport RadiusPrior
from circle_fit_ros.detection.silhouette cimport End

cdef double EDGE_ROUNDING, CONVERGED, NOISY_SHARE, FLATTEST, AGREED_SHARE, AGREED_DISTANCE
cdef double STRAY_SIGMAS, WIDEST_SMEAR, SMOOTH
cdef Py_ssize_t MAX_STEPS, MAX_TRIMS

@cython.final
cdef class Refinement:
    cdef Arc arc
    cdef RadiusPrior prior
    cdef Gaussian circle, posterior
    cdef HyperFit hyper
    cdef double rough, log_shape, wanted
    cdef Py_ssize_t trims

    cdef int converge(self) noexcept
    cdef int begin(self) noexcept
    cdef bint step(self) noexcept
    cdef double fit_ranges(self, Py_ssize_t start, Py_ssize_t stop) noexcept
    cdef bint is_clean(self) noexcept
    cdef bint hyper_agrees(self, Gaussian circle) noexcept
    cdef double smear(self) noexcept
    cdef bint trim_stray(self, End end) noexcept
