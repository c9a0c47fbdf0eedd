cimport cython

from circle_fit_ros.detection.results cimport Detection
from circle_fit_ros.detection.scan cimport Scan
from circle_fit_ros.geometry.pose cimport Pose
from circle_fit_ros.localisation.motion cimport Step

cdef double CREDIBLE, LEAST_VARIANCE, STILL, LEEWAY
cdef Py_ssize_t SAMPLES

@cython.final
@cython.no_gc
cdef class Spot:
    cdef readonly Detection detection
    cdef readonly double x, y, range, var_along, var_across, radius, var_radius, probability
    cdef double raw_x, raw_y, ux, uy, slope_along, slope_across, lag, phase
    cdef double pull, growth, miss_along, miss_across
    cdef public double gate_along, gate_across, log_clutter
    cdef readonly Py_ssize_t post, hits
    cpdef void straighten(self, double vx, double vy, double spin, double lag) noexcept
    @cython.locals(twin=Spot)
    cpdef Spot of_radius(self, double radius, double variance)
    cdef double squared_speed(self, double vx, double vy, double spin) noexcept

@cython.final
cdef class View:
    cdef readonly Step step
    cdef readonly list spots
    cdef readonly long long stamp
    cdef Scan scan
    cdef Pose unmount
    cdef readonly double duration, untimed, lag_sigma, field
    @cython.locals(detection=Detection, spot=Spot, values=cython.double[::1], index=Py_ssize_t)
    cdef list spots_of(self, list detections, object timed)
    @cython.locals(spot=Spot)
    cdef Spot spot_of(self, Detection detection)
    @cython.locals(first=Py_ssize_t, last=Py_ssize_t, beam=Py_ssize_t)
    cpdef bint is_empty(
        self, double x, double y, double radius, double doubt, bint silence
    ) noexcept
    @cython.locals(spot=Spot, count=Py_ssize_t)
    cpdef Py_ssize_t unexplained(self)
    @cython.locals(spot=Spot, count=Py_ssize_t, back=Pose)
    cpdef Py_ssize_t strangers(self, View earlier)
    cdef Pose seen_from(self, View other)
    @cython.locals(beam=Py_ssize_t, sample=Py_ssize_t, gone=double)
    cpdef double sees_through(self, View earlier)
    @cython.locals(spot=Spot)
    cdef bint has_spot_at(self, double x, double y, double squared_reach)
    @cython.locals(spot=Spot)
    cpdef (double, double) extent_of_matches(self)
    @cython.locals(spot=Spot)
    cpdef unmatch(self)
