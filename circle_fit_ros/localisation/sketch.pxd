cimport cython

from circle_fit_ros.localisation.view cimport Spot, View

cdef double DRIFT, VEER, VAGUEST, OLDEST, SAME, SKEW, UNKNOWN_SPEED, UNKNOWN_SPIN

@cython.final
cdef class Mark:
    cdef Spot spot
    cdef double drift, age, sweep_x, sweep_y, blur
    @cython.locals(spot=Spot)
    cdef void place(self, Spot seen, View view)
    cdef double credit(self) noexcept
    cdef double variance(self) noexcept
    cpdef double worth(self) noexcept
    cpdef Spot frozen(self, object order)

@cython.final
cdef class Sketch:
    cdef readonly list marks
    @cython.locals(seen=Spot, new=Mark, old=Mark, nearest=Py_ssize_t)
    cpdef add(self, View view)
    @cython.locals(mark=Mark)
    cdef list carried(self, View view)

@cython.locals(twin=Spot)
cdef Spot copied(Spot spot)
