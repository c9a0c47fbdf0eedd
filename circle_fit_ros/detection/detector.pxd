cimport cython

from circle_fit_ros.detection.arc cimport Arc
from circle_fit_ros.detection.noise cimport NoiseModel
from circle_fit_ros.detection.posterior cimport Posterior
from circle_fit_ros.detection.refinement cimport Refinement
from circle_fit_ros.detection.repeats cimport Repeats
from circle_fit_ros.detection.report cimport Report
from circle_fit_ros.detection.samples cimport Samples
from circle_fit_ros.detection.scan cimport Scan
from circle_fit_ros.detection.segmentation cimport Segmenter
from circle_fit_ros.detection.verdict cimport Verdict

cdef double WIDTH_SLACK, TRAILS

@cython.final
cdef class Detector:
    cdef readonly object config
    cdef Samples samples
    cdef NoiseModel noise
    cdef Repeats repeats
    cdef Segmenter segmenter
    cdef Arc arc
    cdef Refinement refinement
    cdef Posterior posterior
    cdef Verdict verdict
    cdef Report report
    cdef bint refine
    cdef double min_probability, min_range, max_range
    cdef Py_ssize_t[::1] counts

    cpdef list detect(self, Scan scan)
    cdef int examine(self, Py_ssize_t start, Py_ssize_t stop) except -1
