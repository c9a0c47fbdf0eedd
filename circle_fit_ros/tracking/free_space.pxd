cimport cython

from circle_fit_ros.detection.scan cimport Scan
from circle_fit_ros.tracking.estimate cimport Estimate
from circle_fit_ros.geometry.pose cimport Pose
from circle_fit_ros.frames.sweep cimport Sweep

cdef Py_ssize_t BEARINGS, PIERCING_BEAMS, PLAIN_BEAMS
cdef double OFF_PLANE, CLEARANCE, ENCLOSED, SOLID
cdef int OUTSIDE, HIDDEN, STRUCK, PASSED

@cython.final
cdef class FreeSpace:
    cdef float[::1] reached
    cdef double farthest_circle, min_range, max_range, first_bearing, bearing_step
    cdef Py_ssize_t answered
    cdef Sweep sweep
    cdef Scan scan
    cdef Pose to_scan
    @cython.locals(beam=Py_ssize_t, bearing=Py_ssize_t)
    cdef void observe(self, Sweep sweep, double min_range, double max_range)
    @cython.locals(bearing=Py_ssize_t)
    cdef Py_ssize_t bearing_of(self, Py_ssize_t beam) noexcept
    cdef int look_at(self, Estimate circle, double z) noexcept
    @cython.locals(beam=Py_ssize_t, beams=Py_ssize_t, step=Py_ssize_t, steps=Py_ssize_t, turn=Py_ssize_t, passed=Py_ssize_t, pierced=Py_ssize_t, struck=Py_ssize_t, blocked=Py_ssize_t, unknown=Py_ssize_t)
    cdef int judge(self, Py_ssize_t middle, double core, double side, double face, double behind) noexcept
    cdef bint would_answer(self, Py_ssize_t beam, double distance) noexcept
