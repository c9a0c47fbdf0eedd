cimport cython

from circle_fit_ros.detection.results cimport Detection

cdef double ROOT_TAU

cdef double normal_density(double offset, double variance) noexcept

cdef class Gaussian:
    cdef readonly double x, y, radius, xx, xy, xr, yy, yr, rr

    cdef void assign(self, Gaussian other) noexcept
    cdef void read(self, Detection circle) noexcept
    cdef void write(self, Detection circle) noexcept
    cdef void clear(self) noexcept
    cdef void add(self, Gaussian other) noexcept
    cdef void accumulate(self, double x, double y, double radius, double weight) noexcept
    cdef void sandwich(self, Gaussian outer) noexcept
    cdef bint is_sound(self) noexcept
    cdef double invert(self) noexcept
    @cython.locals(pull=Gaussian)
    cdef void fuse(self, Gaussian other, double own_weight, double other_weight) except *
    cdef void allow_for(self, Gaussian other, double chance) noexcept
    cdef void scale(self, double factor) noexcept
    cdef double variance_along(self, double x, double y, double radius) noexcept
    cdef void observe(
        self, double x, double y, double radius, double surprise, double variance
    ) noexcept
    cdef void revise(self, double x, double y, double radius, double shift, double shrink) noexcept
