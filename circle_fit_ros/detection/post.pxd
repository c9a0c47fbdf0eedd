cimport cython

from circle_fit_ros.detection.arc cimport Arc
from circle_fit_ros.geometry.gaussian cimport Gaussian
from circle_fit_ros.detection.faces cimport Face
from circle_fit_ros.detection.prior cimport RadiusPrior
from circle_fit_ros.detection.silhouette cimport End

cdef double LARGEST_POST, TELLING_RANGE, TILT_DOUBT, RADIUS_DOUBT, SETBACK_SIGMAS, FACE_DEPTH

@cython.final
cdef class Post:
    cdef Arc arc
    cdef Gaussian posterior
    cdef double rough

    cdef bint outline(self) noexcept
    cdef double odds(self, RadiusPrior prior, Face face) noexcept
    cdef double trail(self, End end, double deepest) noexcept
    cdef bint stands_clear(self, End end) noexcept
