from circle_fit_ros.detection.arc cimport Arc
from circle_fit_ros.geometry.gaussian cimport Gaussian
from circle_fit_ros.detection.silhouette cimport End

cdef double RELIEF, RELIEF_SHARE, IRREGULAR_ODDS, USEFUL_ERROR, WARP, WARP_SIGMAS
cdef double BUMP_WIDTH, BUMP_ODDS, CRACK, PIERCING_SIGMAS
cdef Py_ssize_t PIERCING_REACH, MOST_PIERCINGS

cdef double irregular(Arc arc, Gaussian circle, double rough) noexcept
cdef double unsized(Gaussian circle) noexcept
cdef double warped(Arc arc, Gaussian circle) noexcept
cdef double embedded(Arc arc, Gaussian circle) noexcept
cdef bint goes_on(Arc arc, End end) noexcept
cdef Py_ssize_t piercing(Arc arc, End end, Gaussian circle, double rough) noexcept
