cimport cython

from circle_fit_ros.detection.results cimport Detection
from circle_fit_ros.detection.scan cimport Scan
from circle_fit_ros.frames.buffer cimport Chain
from circle_fit_ros.frames.timing cimport Timing
from circle_fit_ros.geometry.gaussian cimport Gaussian
from circle_fit_ros.geometry.pose cimport Pose

cdef double LONGEST_SWEEP, UNSTEADINESS, UNKNOWN_SHARE, UNKNOWN_LATE_SHARE, BRIEF, WHOLE_TURN, SPREAD
cdef Pose IDENTITY

@cython.final
cdef class Sweep:
    cdef readonly Scan scan
    cdef readonly long long stamp, first, last, duration, moment
    cdef readonly double field, lag_sigma
    cdef readonly Pose pose
    cdef readonly Chain chain
    cdef readonly bint located, timed
    cdef Timing timing
    cdef double unit
    cdef Pose inverse, earlier, earliest, later
    cpdef set_timing(self, double time_increment, double scan_time, config, Timing learnt=*)
    cdef void leave_untimed(self) noexcept
    cpdef locate(self, Chain chain, long long moment)
    cpdef double lag(self, Py_ssize_t beam) noexcept
    cdef double place_of(self, double beam) noexcept
    cdef (double, double) lag_between(self, double low, double high) noexcept
    cdef Pose pose_at(self, double lag)
    @cython.locals(pose=Pose)
    cdef Pose place(self, Gaussian circle, Detection detection)
    cdef void widen(self, Gaussian circle, Pose other, double share) noexcept
    @cython.locals(back=Pose)
    cdef void widen_about(self, Gaussian circle, Pose pose, double lag, double doubt)
    cdef (double, double, double) to_scan(self, double x, double y, double z)
    cdef (double, double) shift(self, Pose other, double x, double y) noexcept

cdef void move(Gaussian circle, Pose pose) noexcept
cdef double arc_start_in(Pose pose, Detection detection) noexcept
