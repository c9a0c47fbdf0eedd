cimport cython

from circle_fit_ros.geometry.pose cimport Pose
from circle_fit_ros.tracking.atlas cimport Atlas
from circle_fit_ros.tracking.roster cimport Roster
from circle_fit_ros.tracking.standard cimport Standard
from circle_fit_ros.tracking.track cimport Track
from circle_fit_ros.tracking.viewer cimport Viewer

cdef double COASTING_TIME, LOST, VAGUE, REACH_MARGIN, MOURNING
cdef long MISSES_TO_DISCARD, ASKING_PERIOD
cdef Py_ssize_t MAX_UNLISTED, MAX_DEPARTED

@cython.final
cdef class Register:
    cdef object ids, unlisted, departed
    cdef list active
    cdef Atlas atlas
    cdef Roster roster
    cdef long long time
    cdef bint keeps_inventory, fixed
    cdef Standard standard
    @cython.locals(track=Track)
    cdef void configure(self, config)
    cdef double reach_of(self, Viewer viewer) noexcept
    @cython.locals(track=Track, tracks=list)
    cdef list gather(self, Viewer viewer)
    @cython.locals(track=Track)
    cdef void carry(self, Pose shift, double x, double y, double reach, Viewer viewer, double way)
    cdef bint has_lapsed(self, Track track, Viewer viewer)
    @cython.locals(track=Track)
    cdef object review(self, list tracks, Viewer viewer, bint shifted)
    cdef bint may_be_known(self, Track track) noexcept
    @cython.locals(old=Track)
    cdef void name(self, Track track, list tracks, Viewer viewer)
    cdef void file(self, Track track, long long time)
    @cython.locals(oldest=Track)
    cdef void shelve(self, Track track)
    cdef void end(self, Track track)
    @cython.locals(track=Track)
    cdef list inventory(self)

cdef bint is_placed(Track track, long long time) noexcept
cdef object landmark_of(Track track)
