cimport cython

from circle_fit_ros.detection.segments.brightness cimport Brightness
from circle_fit_ros.detection.segments.ends cimport End
from circle_fit_ros.detection.segments.profile cimport Profile
from circle_fit_ros.detection.segments.samples cimport Samples
from circle_fit_ros.detection.sensor.model cimport SensorModel
from circle_fit_ros.geometry.gaussian cimport Gaussian

cdef double POINTING_ERROR, FACE_DEPTH

@cython.final
cdef class Segment:
    cdef readonly Samples samples
    cdef readonly End lower, upper
    cdef readonly Profile profile
    cdef readonly Py_ssize_t start, stop, count
    cdef readonly double distance, noise, sway, half_width, intensity
    cdef readonly bint bright

    cpdef void select(
        self, Samples samples, SensorModel sensor, Py_ssize_t start, Py_ssize_t stop, bint faded
    ) noexcept
    cdef double angle(self) noexcept
    cdef bint is_smooth_ended(self) noexcept
    @cython.locals(whole=bint)
    cdef void peel(self, SensorModel sensor) noexcept
    cpdef void light(self, Brightness brightness) noexcept
    cpdef void measure(self, SensorModel sensor) except *
    cdef int open_ends(self) noexcept
    @cython.locals(x=double, y=double)
    cdef bint is_flatter_than(self, double radius, SensorModel sensor) noexcept
    cdef bint is_embedded(self) noexcept
    @cython.locals(sine=double)
    cdef void outline(self, Gaussian circle, double more_lower, double more_upper) noexcept
