cimport cython

from circle_fit_ros.geometry.pose cimport Pose
from circle_fit_ros.tracking.estimate cimport Estimate
from circle_fit_ros.tracking.neighbours cimport Neighbours
from circle_fit_ros.tracking.register cimport Register
from circle_fit_ros.tracking.track cimport Track
from circle_fit_ros.tracking.viewer cimport Viewer

cdef double LEAP_MARGIN, WITNESS_TIME, WORST_DRIFT, ANCHOR_TIME, AT_REST_TIME, BEYOND
cdef Pose NO_SHIFT

@cython.final
cdef class Follower:
    cdef Register register
    cdef Viewer anchor
    cdef long long anchor_time, shift_time
    @cython.locals(track=Track, leap=Pose, places=list, count=Py_ssize_t)
    cdef bint follow_leap(self, Neighbours neighbours, Viewer viewer)
    @cython.locals(track=Track, each=Estimate, offsets=list, shift=Pose, row=Py_ssize_t, column=Py_ssize_t)
    cdef bint follow_drift(self, list tracks, dict chosen, list seen, Viewer viewer)

cdef bint is_witness(Track track, Viewer viewer) noexcept
