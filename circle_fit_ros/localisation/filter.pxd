cimport cython

from circle_fit_ros.localisation.belief cimport Belief
from circle_fit_ros.localisation.equations cimport Equations
from circle_fit_ros.localisation.errors cimport Errors
from circle_fit_ros.localisation.motion cimport Step
from circle_fit_ros.localisation.posts cimport Posts
from circle_fit_ros.localisation.state cimport State
from circle_fit_ros.localisation.view cimport Spot, View

cdef double LEAST_GATE, SEEN_ODDS, JOLT

@cython.locals(values=cython.double[:, ::1], row=Py_ssize_t, column=Py_ssize_t)
cdef object symmetric(object matrix)

@cython.final
cdef class PoseFilter:
    cdef readonly State state
    cdef readonly Errors errors
    cdef readonly double residual
    cdef readonly Py_ssize_t matches
    cdef Equations equations
    cdef Step step
    cdef object covariance, excess, traces, identity
    cdef double[:, ::1] values
    cpdef Belief predict(self, View view)
    @cython.locals(spot=Spot, blur=double)
    cdef void prepare(self, View view)
    @cython.locals(belief=Belief)
    cdef Belief belief(self)
    cpdef correct(self, View view, Belief matched)
    cdef void allow_jolt(self, Belief matched)
    cpdef pose(self, View view)
