cimport cython

from circle_fit_ros.detection.results cimport Detection
from circle_fit_ros.geometry.gaussian cimport Gaussian

cdef double FACE, STANDOUT, WIDTH_TOLERANCE, RIM, ROUGHNESS
cdef Py_ssize_t LEAST_RETURNS

@cython.final
cdef class Outline:
    cdef Py_ssize_t start, end, count
    cdef double spacing
    cdef readonly double noise
    cdef Py_ssize_t[::1] beams
    cdef double[::1] angles, ranges, sums
    cpdef list bumps(self, double radius, bint is_stated)
    @cython.locals(reach=Py_ssize_t, first=Py_ssize_t, end=Py_ssize_t)
    cdef double face(self, Py_ssize_t index, double radius) noexcept
    cdef bint is_tip(self, Py_ssize_t index, double radius) noexcept
    @cython.locals(index=Py_ssize_t)
    cdef Py_ssize_t edge(self, Py_ssize_t tip, Py_ssize_t way, double radius) noexcept
    cdef bint is_past(self, Py_ssize_t index, Py_ssize_t way, double limit) noexcept
    cdef bint is_gap(self, Py_ssize_t index, Py_ssize_t way, double radius) noexcept
    @cython.locals(step=Py_ssize_t, deepest=double)
    cdef double behind(self, Py_ssize_t edge, Py_ssize_t way, double face, double radius) noexcept
    @cython.locals(
        circle=Gaussian, shape=Gaussian, bump=Detection, squares=double, used=Py_ssize_t,
        along=double, aside=double,
    )
    cdef Detection fit(
        self, Py_ssize_t first, Py_ssize_t last, double far, double radius, double var_radius
    )
