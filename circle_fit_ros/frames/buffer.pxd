cimport cython

from circle_fit_ros.geometry.pose cimport Pose

cdef long long SLOW_PERIOD, HELD_PERIODS, HISTORY

@cython.final
cdef class Link:
    cdef readonly str parent, child
    cdef readonly bint is_static
    cdef bint changed, awaits_lap, began_lap
    cdef readonly long long newest
    cdef readonly list stamps
    cdef list poses
    cdef object rerun
    cdef add(self, long long stamp, Pose pose)
    cdef add_late(self, long long stamp, Pose pose)
    cdef insert(self, long long stamp, Pose pose)
    cdef restart(self, list samples)
    @cython.locals(first=cython.longlong, last=cython.longlong, period=cython.longlong)
    cdef (long long, long long) span(self)
    @cython.locals(after=Py_ssize_t, start=cython.longlong, end=cython.longlong, before=Pose)
    cdef Pose at(self, long long stamp)

@cython.final
cdef class Chain:
    cdef list up, down
    @cython.locals(link=Link)
    cpdef Link lacking(self, long long first, long long last)
    @cython.locals(link=Link, pose=Pose)
    cpdef Pose at(self, long long stamp)

@cython.final
cdef class TransformBuffer:
    cdef readonly dict links
    cdef set ended
    @cython.locals(link=Link)
    cpdef add(self, str parent, str child, long long stamp, Pose pose, bint is_static=*)
    @cython.locals(link=Link)
    cpdef begin_lap(self, long long ended, long long stamp)
    cpdef Chain chain(self, str target, str source)
    @cython.locals(link=Link)
    cdef tuple ancestry(self, str frame)
