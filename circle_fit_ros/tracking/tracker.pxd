cimport cython

from circle_fit_ros.frames.sweep cimport Sweep
from circle_fit_ros.tracking.estimate cimport Estimate
from circle_fit_ros.tracking.follower cimport Follower
from circle_fit_ros.tracking.neighbours cimport Neighbours
from circle_fit_ros.tracking.register cimport Register
from circle_fit_ros.tracking.sighting cimport Sighting
from circle_fit_ros.tracking.track cimport Track
from circle_fit_ros.tracking.viewer cimport Viewer

cdef double OTHER_SENSOR_TIME, KNOWN_HEIGHT, SAME_PLANE, PLAIN_BEAMS, FAR_FACTOR, FAR_MARGIN

@cython.final
cdef class Tracker:
    cdef Register register
    cdef Follower follower
    cdef double travel, min_range, max_range, min_probability
    @cython.locals(track=Track, sighting=Sighting, row=Py_ssize_t, column=Py_ssize_t, seen=list, tracks=list, chosen=dict, taken=set, shifted=bint)
    cpdef observe(self, list sightings, Sweep sweep, Viewer viewer, long long time)
    @cython.locals(track=Track, seen=Estimate, sighting=Sighting, row=Py_ssize_t, column=Py_ssize_t, wishes=dict)
    cdef dict wishes(self, list tracks, list sightings, Neighbours neighbours, set taken)
    @cython.locals(verdict=int)
    cdef void miss(self, Track track, Viewer viewer)
