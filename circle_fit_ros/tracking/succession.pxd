cimport cython

from circle_fit_ros.tracking.track cimport Track
from circle_fit_ros.tracking.viewer cimport Viewer

cdef double STRIDE, PACE, LONGEST_DASH, FARTHEST_DASH, BESIDE, UNCHECKED, HANDOVER, OVERLAP
cdef Py_ssize_t SIDES_KNOWN

@cython.locals(old=Track, best=Track, least=double)
cdef Track predecessor(Track young, list candidates, Viewer viewer, bint fixed)
cdef double remoteness(Track young, Track old, Viewer viewer, bint fixed) noexcept
@cython.locals(old=Track)
cdef bint is_double(Track young, list tracks, long long time)
cdef void inherit(Track young, Track old)
