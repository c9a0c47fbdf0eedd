cimport cython

from circle_fit_ros.detection.results cimport Detection
from circle_fit_ros.detection.scan cimport Scan
from circle_fit_ros.tracking.estimate cimport Estimate, Sighting
from circle_fit_ros.frames.buffer cimport Chain
from circle_fit_ros.geometry.pose cimport Pose

cdef double LONGEST_SWEEP, UNSTEADINESS

@cython.final
cdef class Sweep:
    cdef readonly Scan scan
    cdef readonly long long stamp, first, last
    cdef readonly Pose pose
    cdef readonly bint located
    cdef long long duration
    cdef double field
    cdef bint timed, reverse
    cdef Chain chain
    cdef Pose earlier, later
    cpdef locate(self, Chain chain, long long moment)
    @cython.locals(sighting=Sighting, estimate=Estimate)
    cdef Sighting sight(self, Detection detection)
    @cython.locals(pose=Pose)
    cdef void place(self, Sighting sighting, Detection detection)
    cdef bint has_time(self, Detection detection) noexcept
    cdef (double, double) shift(self, Pose other, double x, double y) noexcept

@cython.locals(sighting=Sighting)
cpdef list published(list sightings)
