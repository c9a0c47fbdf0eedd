cimport cython

from circle_fit_ros.detection.arc cimport Arc
from circle_fit_ros.geometry.gaussian cimport Gaussian
from circle_fit_ros.geometry.hyper cimport HyperFit
from circle_fit_ros.detection.prior cimport RadiusPrior
from circle_fit_ros.detection.results cimport Detection

cdef double OVERLAP, AGREEMENT
cdef Py_ssize_t NEIGHBOURS

@cython.final
cdef class Report:
    cdef Arc arc
    cdef HyperFit ruler
    cdef Gaussian first, second, difference
    cdef list circles

    cdef Gaussian from_hyper(self, HyperFit hyper, double rough)
    @cython.locals(circle=Detection)
    cdef void add(
        self, Gaussian belief, double probability, bint refined, RadiusPrior prior
    ) except *
    cdef bint overlaps(self, Detection one, Detection other) noexcept
    cdef void merge(self, Detection kept, Detection part, RadiusPrior prior) noexcept
    cdef bint fuse(self) noexcept
