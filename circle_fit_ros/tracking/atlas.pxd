cimport cython

from circle_fit_ros.tracking.track cimport Track

cdef double CELL

@cython.final
cdef class Atlas:
    cdef dict cells
    cdef void put(self, Track track)
    cdef void remove(self, Track track)
    @cython.locals(track=Track, across=Py_ssize_t, up=Py_ssize_t, cells=list, cell=list)
    cdef list near(self, double x, double y, double reach)
    cdef list everything(self)
