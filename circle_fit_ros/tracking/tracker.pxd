cimport cython

from circle_fit_ros.tracking.estimate cimport Estimate, Sighting
from circle_fit_ros.tracking.free_space cimport FreeSpace
from circle_fit_ros.frames.sweep cimport Sweep
from circle_fit_ros.tracking.track cimport Track

cdef long HITS_TO_CONFIRM, MISSES_TO_DISCARD, PASSES_TO_END, UNRECOGNISED_PER_HIT
cdef double CONFIRMING_TIME, OTHER_SENSOR_TIME

@cython.final
cdef class Tracker:
    cdef object config, ids, known
    cdef list tracks
    cdef bint keeps_landmarks
    @cython.locals(track=Track, sighting=Sighting, row=Py_ssize_t, column=Py_ssize_t)
    cpdef list update(self, list sightings, Sweep sweep, FreeSpace space, long long time)
    @cython.locals(track=Track, sighting=Sighting, seen=Estimate, row=Py_ssize_t)
    cdef dict wishes(self, list sightings)
    cdef bint is_alive(self, Track track, long long time) noexcept
    cdef void miss(self, Track track, FreeSpace space, long long time) noexcept
    @cython.locals(track=Track, limit=Py_ssize_t)
    cdef list confirm(self, long long time)

cdef bint is_proven(Track track) noexcept
@cython.locals(track=Track)
cdef list freshest(list tracks, Py_ssize_t limit, long long time)
cdef double radius_of(Track track) noexcept
cdef double probability_of(Sighting sighting) noexcept
cdef bint is_still(Track track) noexcept
cdef object landmark_of(Track track)
