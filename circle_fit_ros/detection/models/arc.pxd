cimport cython

from circle_fit_ros.detection.segments.segment cimport Segment
from circle_fit_ros.geometry.gaussian cimport Gaussian

cdef double blurred(double squared, double smear) noexcept

@cython.final
cdef class Arc:
    cdef Gaussian circle
    cdef double misfit, volume

    @cython.locals(xx=double, xy=double, xr=double, yy=double, yr=double, rr=double)
    @cython.locals(pull_x=double, pull_y=double, pull_r=double, misfit=double, squared=double)
    cdef void fit(
        self, Segment segment, Py_ssize_t start, Py_ssize_t stop, Gaussian near, double smear
    ) noexcept
