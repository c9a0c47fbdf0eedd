cimport cython

from circle_fit_ros.detection.plain cimport PlainFit
from circle_fit_ros.detection.report cimport Report
from circle_fit_ros.detection.results cimport Detection
from circle_fit_ros.detection.scan cimport Scan
from circle_fit_ros.detection.segments.brightness cimport Brightness
from circle_fit_ros.detection.segments.cuts cimport Cuts
from circle_fit_ros.detection.segments.samples cimport Samples
from circle_fit_ros.detection.segments.segment cimport Segment
from circle_fit_ros.detection.sensor.model cimport SensorModel
from circle_fit_ros.detection.verdict cimport Verdict

cdef double CLEAR_ODDS, LEAST_PROBABILITY
cdef Py_ssize_t CLEAR_SAMPLES

@cython.final
cdef class Detector:
    cdef readonly object config
    cdef readonly SensorModel sensor
    cdef Samples samples
    cdef Brightness brightness
    cdef readonly Cuts cuts
    cdef readonly Segment segment
    cdef readonly Verdict verdict, any_size
    cdef PlainFit plain
    cdef Report report
    cdef bint refine
    cdef list circles
    cdef Py_ssize_t[::1] counts, outcomes
    cdef double[::1] probabilities

    cpdef list detect(self, Scan scan)
    cdef int examine(self, Py_ssize_t span) except -1
    cpdef Segment select(self, Py_ssize_t span)
    cdef Detection best_circle(self, Verdict verdict, bint refine)
    cdef void note(self, Detection circle) noexcept
    cdef void note_square(self) noexcept
    cpdef Detection reconsider(self, Py_ssize_t span, Verdict verdict, bint refine)
    cpdef list doubtful(self)
    @cython.locals(outcome=Py_ssize_t)
    cdef bint has_hope(self, Py_ssize_t span) except -1
    @cython.locals(other=Detection)
    cdef bint is_reported(self, Detection circle) except -1
    cdef object rejection(self, Py_ssize_t span)
