cimport cython

from circle_fit_ros.geometry.gaussian cimport Gaussian
from circle_fit_ros.geometry.pose cimport Pose
from circle_fit_ros.tracking.estimate cimport Estimate
from circle_fit_ros.tracking.neighbours cimport Neighbours

cdef double SHIFT_SPREAD, TURN_SPREAD, SIGNIFICANT, SECONDED, OUTLIER, LEAP_ERROR, MAX_LEAP_ERROR

@cython.final
cdef class Offset:
    cdef double x, y, dx, dy, xx, xy, yy
    cdef void inform(self, Gaussian shift) noexcept
    cdef double misfit(self, Gaussian shift) noexcept
    cdef double size(self) noexcept

@cython.locals(offset=Offset)
cdef Offset offset_of(Estimate place, Estimate seen, double looseness, double x, double y)
@cython.locals(offset=Offset, shift=Gaussian, worst=double, kept=list)
cdef Pose common_shift(list offsets, double x, double y, Py_ssize_t fewest)
@cython.locals(offset=Offset, shift=Gaussian)
cdef Gaussian fitted(list offsets)
@cython.locals(offset=Offset, total=double, largest=double, gain=double)
cdef bint is_shared(list offsets, Gaussian shift)
@cython.locals(offset=Offset, x=double, y=double, spread=double)
cdef (double, double, double) extent_of(list offsets)
@cython.locals(place=Estimate, seen=Estimate, total=double, best=double, count=Py_ssize_t, index=Py_ssize_t)
cdef (double, Py_ssize_t) agreement(list places, Pose shift, Neighbours sightings, double leap)
