cimport cython

from circle_fit_ros.detection.scan cimport Scan
from circle_fit_ros.frames.sweep cimport Sweep
from circle_fit_ros.geometry.pose cimport Pose
from circle_fit_ros.tracking.estimate cimport Estimate

cdef Py_ssize_t BEARINGS
cdef double CLEARANCE, SOLID, FLANK, MIXING, OWN_BODY
cdef int OUTSIDE, HIDDEN, STRUCK, PASSED, SILENT

@cython.final
cdef class FreeSpace:
    cdef float[::1] reached
    cdef double first_bearing, bearing_step, spacing
    cdef Py_ssize_t returns, usual_returns, turn, struck
    cdef Sweep sweep
    cdef Scan scan
    cdef Pose to_scan
    @cython.locals(beam=Py_ssize_t, bearing=Py_ssize_t)
    cdef void observe(self, Sweep sweep)
    @cython.locals(bearing=Py_ssize_t)
    cdef Py_ssize_t bearing_of(self, Py_ssize_t beam) noexcept
    cdef double beam_toward(self, double x, double y) noexcept
    cdef Py_ssize_t wrapped(self, Py_ssize_t beam) noexcept
    cdef int look_at(self, Estimate circle, double z, double thickness, double doubt) noexcept
    @cython.locals(beam=Py_ssize_t, step=Py_ssize_t, steps=Py_ssize_t, nearest=Py_ssize_t, passed=Py_ssize_t, pierced=Py_ssize_t, silent=Py_ssize_t, blocked=Py_ssize_t, unknown=Py_ssize_t, value=double, screened=bint)
    cdef int judge(self, double middle, double distance, double radius, double doubt) noexcept
    @cython.locals(side=Py_ssize_t, step=Py_ssize_t, beam=Py_ssize_t, answered=Py_ssize_t, middle=Py_ssize_t, edge=Py_ssize_t, beside=Py_ssize_t, backed=bint, clear=bint)
    cdef (bint, bint) flanks(self, double x, double y, double radius) noexcept
