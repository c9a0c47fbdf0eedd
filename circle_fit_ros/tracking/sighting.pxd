cimport cython

from circle_fit_ros.detection.results cimport Detection
from circle_fit_ros.frames.sweep cimport Sweep
from circle_fit_ros.geometry.pose cimport Pose
from circle_fit_ros.tracking.estimate cimport Estimate

@cython.final
cdef class Sighting:
    cdef readonly Detection detection
    cdef Estimate estimate
    cdef double z, arc_start
    cdef long long stamp
    cdef object publish(
        self, Estimate estimate, long long track_id, double vx, double vy, double probability
    )

@cython.locals(sighting=Sighting, estimate=Estimate, pose=Pose)
cdef Sighting sight(Sweep sweep, Detection detection)
cpdef list sightings(Sweep sweep, list detections)
@cython.locals(each=Sighting)
cpdef list published(list sightings)
