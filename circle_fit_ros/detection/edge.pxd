cimport cython

from circle_fit_ros.geometry.gaussian cimport Gaussian
from circle_fit_ros.detection.silhouette cimport End

cdef Py_ssize_t NODES

@cython.final
cdef class Edge:
    cdef double low, high, ramp, start, stop

    cdef bint locate(self, End end, Gaussian estimate) noexcept
    cdef void integrate(
        self, End end, Gaussian belief, Gaussian circle, double distance, double noise, double sway,
        double smear
    ) noexcept
