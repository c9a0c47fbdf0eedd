cimport cython

from circle_fit_ros.detection.segments.ends cimport End
from circle_fit_ros.detection.segments.segment cimport Segment
from circle_fit_ros.geometry.gaussian cimport Gaussian

cdef Py_ssize_t NODES

@cython.final
cdef class Edge:
    cdef double low, high, ramp, start, stop

    cdef bint locate(self, End end, Gaussian estimate) noexcept
    @cython.locals(total=double, sum_g=double, sum_gg=double, sum_r=double, sum_gr=double)
    @cython.locals(g=double, past=double, residual=double, weight=double, variance=double)
    cdef void integrate(
        self, Segment segment, End end, Gaussian belief, Gaussian circle, double smear
    ) noexcept
