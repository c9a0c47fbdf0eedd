cimport cython

from circle_fit_ros.tracking.track cimport Track
from circle_fit_ros.tracking.viewer cimport Viewer

cdef double STILL_DOUBT, MOVING_DOUBT, WARINESS, UNMISTAKABLE, PAUSE, OUT_OF_SIGHT
cdef long TELLING_SIDES

@cython.final
cdef class Standard:
    cdef double threshold, min_radius, max_radius
    cdef bint fixed
    @cython.locals(bar=double)
    cdef void judge(self, Track track, Viewer viewer) noexcept
    cdef double bar_for(self, Track track, bint can_wait) noexcept
    cdef bint will_tell_more(self, Track track, Viewer viewer) noexcept
    cdef bint is_waiting(self, Track track) noexcept
    cdef bint is_sized(self, Track track) noexcept
