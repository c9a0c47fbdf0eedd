from circle_fit_ros.detection.arc cimport Arc
from circle_fit_ros.detection.belief cimport Belief
from circle_fit_ros.detection.silhouette cimport End

cdef double RELIEF, RELIEF_SHARE, IRREGULAR_ODDS, USEFUL_ERROR, WARP, WARP_SIGMAS
cdef double BUMP_WIDTH, BUMP_ODDS, CRACK, PIERCING_SIGMAS
cdef Py_ssize_t PIERCING_REACH, MOST_PIERCINGS

cdef double irregular(Arc arc, Belief circle, double rough) noexcept
cdef double unsized(Belief circle) noexcept
cdef double warped(Arc arc, Belief circle) noexcept
cdef double embedded(Arc arc, Belief circle) noexcept
cdef bint goes_on(Arc arc, End end) noexcept
cdef Py_ssize_t piercing(Arc arc, End end, Belief circle, double rough) noexcept
