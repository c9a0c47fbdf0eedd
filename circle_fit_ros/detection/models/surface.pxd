cimport cython

from circle_fit_ros.detection.segments.profile cimport Profile

cdef double TRUE_SHARE, FLAT_TRUE_SHARE, RELIEF, RELIEF_SHARE, TRACE, FLAT_RELIEF
cdef double OUT_OF_ROUND

cdef double usual_relief(double half_width) noexcept
cdef double true_surface(Profile profile, double misfit) noexcept
@cython.locals(modes=Py_ssize_t, pair=Py_ssize_t, likelihood=double)
cdef double with_relief(Profile profile, double misfit, int parameters, double relief) noexcept
cdef double rough_surface(Profile profile, double misfit, int parameters, double relief) noexcept
cdef double any_surface(Profile profile, double misfit, int parameters, double relief) noexcept
@cython.locals(modes=Py_ssize_t)
cdef double roughness(Profile profile, double misfit, int parameters, double relief) noexcept
cdef double one_mode(double offset, double variance, double spread) noexcept
