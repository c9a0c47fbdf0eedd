cimport cython

from circle_fit_ros.geometry.gaussian cimport Gaussian
from circle_fit_ros.detection.footprint cimport Footprint
from circle_fit_ros.detection.noise cimport NoiseModel
from circle_fit_ros.detection.samples cimport Samples
from circle_fit_ros.detection.segmentation cimport Segmenter
from circle_fit_ros.detection.silhouette cimport End

cdef double POINTING_ERROR, JITTER_SHARE, FREE_PATH, ENDLESS
cdef Py_ssize_t MIN_SAMPLES

@cython.final
cdef class Arc:
    cdef Samples samples
    cdef NoiseModel sensor
    cdef Segmenter segmenter
    cdef End lower, upper
    cdef Py_ssize_t start, stop
    cdef double distance, noise, sway, spacing, dim_below
    cdef Footprint footprint

    cdef void select(self, Py_ssize_t start, Py_ssize_t stop) noexcept
    cdef int open_ends(self) noexcept
    cdef double chord(self) noexcept
    cdef bint outline(self, Gaussian circle, double less_lower, double less_upper) noexcept
    cdef void read_end(self, End end, Py_ssize_t index) noexcept
    cdef void read_mixing(self, End end) noexcept
    cdef bint trim(self, End end) noexcept
    cdef void trim_trail(self, End end) noexcept
