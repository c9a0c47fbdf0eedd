cimport cython

from circle_fit_ros.geometry.gaussian cimport Gaussian
from circle_fit_ros.localisation.view cimport Spot

cdef double GATE

@cython.final
cdef class Belief(Gaussian):
    cdef double cos, sin
    cdef void set_yaw(self, double yaw) noexcept
    cdef void become(self, Belief other) noexcept
    @cython.locals(twin=Belief)
    cpdef Belief copy(self)
    cpdef void loosen(self, double shift, double turn) noexcept
    cdef double log_volume(self) noexcept
    cpdef double distance_to(self, Belief other)
    cdef (double, double) rotate(self, double x, double y) noexcept
    cpdef (double, double) to_body(self, double x, double y) noexcept
    cdef double spread_at(self, double x, double y) noexcept

@cython.final
cdef class Gate:
    cdef double x, y, reach, ux, uy, lever_along, lever_across, noise_along, noise_across
    cdef double along, across, shared
    cdef void open(self, Belief belief, Spot spot, bint is_centred) noexcept
    cdef double misfit(self, double x, double y, double variance) noexcept
    cdef double log_area(self, double variance) noexcept
    cdef void close(self, Belief belief, double x, double y, double variance) noexcept
