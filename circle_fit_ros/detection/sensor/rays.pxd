cimport cython

from circle_fit_ros.detection.scan cimport Scan
from circle_fit_ros.detection.segments.samples cimport Samples
from circle_fit_ros.detection.sensor.noise cimport Noise

cdef Py_ssize_t MOST_BINS
cdef double RESAMPLED_SHARE, WIDEST_COPY

@cython.final
cdef class Rays:
    cdef readonly double bins_a_ray, jitter, lag, silent_share
    cdef readonly Py_ssize_t most_copies
    cdef readonly bint may_be_binned
    cdef double steep, copied, lag_weight
    cdef double[::1] gaps

    cdef void forget(self) noexcept
    cpdef void study(self, Scan scan) except *
    @cython.locals(first=Py_ssize_t, finest=double, steep=bint)
    cdef void count_copies(self, Scan scan) noexcept
    @cython.locals(latest=Py_ssize_t, rays=Py_ssize_t)
    cdef Py_ssize_t count_gaps(self, Scan scan) noexcept
    @cython.locals(widest=Py_ssize_t, count=double, width=double)
    cdef double usual_gap(self) noexcept
    cdef void study_lag(self, Samples samples, Noise noise) noexcept
