cimport cython

from circle_fit_ros.localisation.belief cimport Belief, Gate
from circle_fit_ros.localisation.posts cimport Posts
from circle_fit_ros.localisation.view cimport Spot, View

cdef double RADIUS_TOLERANCE, WRONG_RADIUS, MARGIN, OTHER_POSE, ROUGHLY, WIDEST_GATE, LEAST_DOUBT
cdef Py_ssize_t PLENTY, SEED_WORK, HOPELESS, SPOT_WORK

@cython.final
cdef class Explanation:
    cdef readonly Belief belief
    cdef readonly double score, misfit
    cdef readonly Py_ssize_t count
    cdef Py_ssize_t[::1] chosen
    cdef void begin(self, Py_ssize_t spots) noexcept
    @cython.locals(index=Py_ssize_t)
    cdef void become(self, Explanation other, Py_ssize_t spots) noexcept

@cython.final
cdef class Matcher:
    cdef readonly Posts posts
    cdef readonly Explanation trial, best
    cdef Gate gate
    cdef long long[::1] taken
    cdef long long trials
    @cython.locals(spot=Spot, index=Py_ssize_t)
    cpdef Py_ssize_t associate(self, Belief prior, list spots)
    @cython.locals(spot=Spot, index=Py_ssize_t, post=Py_ssize_t, limit=cython.longlong)
    cdef double try_seeds(self, Belief prior, list spots)
    @cython.locals(one=Spot, two=Spot)
    cpdef void from_pair(
        self, list spots, Py_ssize_t first, Py_ssize_t second, Py_ssize_t post, Py_ssize_t other
    )
    cdef void begin(self, Belief prior, list spots)
    @cython.locals(spot=Spot, index=Py_ssize_t, post=Py_ssize_t, likeliest=Py_ssize_t)
    cdef void extend(self, list spots, Py_ssize_t patience)
    cdef double gain(self, Spot spot, Py_ssize_t post) noexcept
    cdef void accept(self, Py_ssize_t index, Spot spot, Py_ssize_t post) noexcept
    cpdef list missing(self, Belief belief, View view, double reach, double radius, bint silence)
