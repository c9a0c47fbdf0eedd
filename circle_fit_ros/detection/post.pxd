cimport cython

from circle_fit_ros.detection.arc cimport Arc
from circle_fit_ros.detection.belief cimport Belief
from circle_fit_ros.detection.prior cimport RadiusPrior

cdef double LARGEST_POST, FLATTENED_SHARE, BULGE, BULGE_DOUBT, TILT_DOUBT, WIDTH_DOUBT

@cython.final
cdef class Post:
    cdef Arc arc
    cdef Belief posterior, face
    cdef double log_shape, wanted, unwanted, rough

    cdef bint fit(self, RadiusPrior prior) noexcept
    cdef double fit_face(self, double axis_x, double axis_y, double sine, double radius) noexcept
