cimport cython

from circle_fit_ros.detection.average cimport Average
from circle_fit_ros.detection.noise cimport NoiseModel
from circle_fit_ros.detection.samples cimport Samples

cdef double USUAL_LAG, LAG_DOUBT, STEEPEST

@cython.final
cdef class Repeats:
    cdef Samples samples
    cdef NoiseModel noise
    cdef Average lags

    cdef double lag(self) noexcept
    cdef void learn(self) noexcept
