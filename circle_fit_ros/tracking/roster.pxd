cimport cython

from circle_fit_ros.tracking.track cimport Track

cdef double FRESH
cdef Py_ssize_t SHORTEST_JOURNAL

@cython.final
cdef class Roster:
    cdef object listed
    cdef dict latest, news
    cdef list journal, pushed_out
    cdef Py_ssize_t limit, overflow
    cdef bint has(self, Track track)
    cdef bint publish(self, Track track, long long time, bint seen)
    @cython.locals(oldest=Track)
    cdef bint make_room(self, long long time)
    cdef void push_out(self, Track track)
    cdef void withdraw(self, Track track)
    cdef void set_limit(self, Py_ssize_t limit)
    @cython.locals(changed=list, ended=list)
    cdef object close(self, bint shifted)
