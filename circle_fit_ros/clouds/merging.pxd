cimport cython

from circle_fit_ros.detection.results cimport Detection
from circle_fit_ros.geometry.gaussian cimport Gaussian

cdef double WHOLE, MARGIN, DEMOTED

@cython.final
cdef class Stack:
    cdef Detection first
    cdef list circles
    cdef dict probabilities
    cdef bint sure

    cdef bint holds(self, Detection circle) noexcept
    @cython.locals(middle=Py_ssize_t, bins=Py_ssize_t, row=Py_ssize_t, step=Py_ssize_t)
    cdef double probability(self, const float[:, ::1] ranges, double least) except? -1
    @cython.locals(
        circle=Detection, best=Detection, fused=Gaussian, other=Gaussian, index=Py_ssize_t,
        count=Py_ssize_t, precision=double, width=double, weight=double,
    )
    cdef Detection fuse(self)

@cython.locals(stack=Stack)
cdef Stack stack_for(list stacks, Detection circle, bint sure)

@cython.locals(stack=Stack, circle=Detection)
cpdef tuple merge(list sure, list doubtful, const float[:, ::1] ranges, double least)
