cimport cython

from circle_fit_ros.localisation.matching cimport Explanation, Matcher
from circle_fit_ros.localisation.view cimport Spot

cdef Py_ssize_t LEAST_MATCHES
cdef double TOLERANCE

@cython.final
cdef class PairTrials:
    cdef Matcher matcher
    cdef list spots
    cdef readonly Explanation best
    cdef readonly double rival
    cdef Py_ssize_t post, place
    @cython.locals(one=Spot, two=Spot)
    cpdef bint try_pair(self, Py_ssize_t first, Py_ssize_t second, long long limit)
    @cython.locals(shared=Py_ssize_t, loser=Explanation)
    cdef void consider(self, Explanation trial)
