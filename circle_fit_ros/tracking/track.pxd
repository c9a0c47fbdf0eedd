cimport cython

from circle_fit_ros.tracking.estimate cimport Estimate, Sighting
from circle_fit_ros.tracking.fusion cimport Fusion
from circle_fit_ros.tracking.motion cimport Motion

cdef double FINEST, POSE_JITTER, STRAY, SETTLING_TIME, SLACK, SWERVE, GATE, FARTHEST_JUMP
cdef double CREEP, COASTING_TIME, LOST
cdef long STRAYS_TO_MOVE

@cython.final
cdef class Track:
    cdef long long id, born, time, rest_time
    cdef long hits, misses, passes, unrecognised, strays
    cdef bint moving, covered
    cdef object source
    cdef double lag_x, lag_y, slack
    cdef Sighting last
    cdef Estimate predicted, rest
    cdef Fusion fusion
    cdef Motion motion
    cdef double age(self, long long time) noexcept
    cdef bint is_lost(self, long long time) noexcept
    cdef Estimate at(self, long long time, bint in_motion)
    cdef void predict(self, long long time)
    cdef double reach(self, double variance) noexcept
    cdef double affinity(self, Estimate seen) noexcept
    cdef void update(self, Sighting sighting, long long time, double sensor_x, double sensor_y)
    cdef void judge_motion(self, Estimate seen, long long time)
    cdef object publish(self, long long time)

cdef Estimate measured(Sighting sighting)
