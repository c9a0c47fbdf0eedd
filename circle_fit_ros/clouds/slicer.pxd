cimport cython

cdef float SURFACE, GRAZING, UPRIGHT, RING_RISE

@cython.final
cdef class Slicer:
    cdef Py_ssize_t rows, bins
    cdef bint pools
    cdef const float[::1] x, y, z, reach, bearing, edges
    cdef float per_x, per_y, level, bottom, top, growth
    cdef int[::1] cell_of, count, chosen, behind
    cdef float[::1] nearest, lowest, highest

    @cython.locals(i=Py_ssize_t, cell=int)
    cdef void pool(self, float[::1] ranges, float[::1] bearings, int[::1] counts) noexcept
    @cython.locals(floor=float)
    cdef inline float height(self, Py_ssize_t point) noexcept
    cdef inline float least_height(self, Py_ssize_t point) noexcept
    @cython.locals(
        i=Py_ssize_t, edge=Py_ssize_t, row=int, column=int, cell=int, bins=int, height=float,
        reach=float, per_radian=float, most=float,
    )
    cdef void assign(self, float low, float high, float least) except *
    @cython.locals(
        row=Py_ssize_t, cell=Py_ssize_t, start=Py_ssize_t, last=Py_ssize_t, ground=Py_ssize_t,
        suspect=bint, rises=bint,
    )
    cdef void drop_ground(self) noexcept
    @cython.locals(point=int)
    cdef bint may_be_ground(self, Py_ssize_t cell, Py_ssize_t row) noexcept
    @cython.locals(low=float, high=float, other=Py_ssize_t, other_row=Py_ssize_t)
    cdef bint rises(self, Py_ssize_t cell, Py_ssize_t row) noexcept
    cdef bint is_joined(self, Py_ssize_t cell, Py_ssize_t other) noexcept
    @cython.locals(i=Py_ssize_t, cell=int)
    cdef void choose(self) noexcept
    @cython.locals(
        cell=Py_ssize_t, row=Py_ssize_t, start=Py_ssize_t, last=Py_ssize_t, left=Py_ssize_t,
        right=Py_ssize_t,
    )
    cdef void settle_edges(self) noexcept
    @cython.locals(cell=Py_ssize_t)
    cdef void rejoin_rings(self) noexcept
    @cython.locals(start=Py_ssize_t, last=int, own=int, found=int, z=float, _=Py_ssize_t)
    cdef void follow(self, Py_ssize_t cell, Py_ssize_t step) noexcept
    @cython.locals(point=int)
    cdef int lend(self, Py_ssize_t cell, int beside, float z) noexcept
    cdef bint is_grazed(self, Py_ssize_t cell, Py_ssize_t inner, Py_ssize_t outer) noexcept
