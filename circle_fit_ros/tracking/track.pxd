cimport cython

from circle_fit_ros.geometry.pose cimport Pose
from circle_fit_ros.tracking.estimate cimport Estimate
from circle_fit_ros.tracking.evidence cimport Evidence
from circle_fit_ros.tracking.footing cimport Footing
from circle_fit_ros.tracking.fusion cimport Fusion
from circle_fit_ros.tracking.motion cimport Motion
from circle_fit_ros.tracking.presence cimport Presence
from circle_fit_ros.tracking.sighting cimport Sighting
from circle_fit_ros.tracking.viewer cimport Viewer

cdef double CONFIRMING_TIME, MOUNTING_ERROR, SETTLING_TIME, CREEP, SLACK, SWERVE, GATE
cdef double FARTHEST_JUMP, STRAYS_TO_MOVE
cdef long HITS_TO_CONFIRM

@cython.final
cdef class Track:
    cdef long long id, first_seen, born, time, rest_time, shared_time, ended_at
    cdef long hits
    cdef bint seen, moving, confirmed, believed, ended, refused
    cdef double slack, strays
    cdef object cell
    cdef Sighting last
    cdef Estimate first, place, predicted, rest, home
    cdef Footing footing
    cdef Motion motion
    cdef Evidence evidence
    cdef Presence presence
    cdef void begin(self, Sighting sighting, Estimate seen, Viewer viewer)
    cdef double age(self, long long time) noexcept
    cdef bint is_settled(self) noexcept
    cdef bint is_overdue(self, long long time) noexcept
    cdef double jitter(self) noexcept
    cdef double disagreement(self) noexcept
    cdef Estimate at(self, long long time, bint in_motion)
    cdef void predict(self, Viewer viewer)
    cdef double reach(self, double variance) noexcept
    cdef double affinity(self, Estimate seen) noexcept
    cdef Estimate steadied(self, Estimate seen)
    cdef void update(self, Sighting sighting, Estimate seen, Viewer viewer)
    cdef void judge_motion(self, Estimate seen, long long time, double trust)
    cdef void fuse(self, Estimate seen, Estimate steady, Viewer viewer)
    cdef void find_place(self)
    cdef void carry(self, Pose shift)
    cdef object publish(self, long long time)
