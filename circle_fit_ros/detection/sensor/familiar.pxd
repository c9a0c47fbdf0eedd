cimport cython

cdef double FAMILIAR_ODDS, NEW_SITE, NEW_SITE_RADIUS, REMEMBERED

@cython.final
cdef class FamiliarSizes:
    cdef double[:, ::1] rates, noted
    cdef double scans

    cpdef void note(self, double radius, bint is_square) noexcept
    cpdef void update(self) noexcept
    @cython.locals(circles=double, squares=double, near=Py_ssize_t)
    cpdef double favour(self, double radius) noexcept
