cimport cython

from circle_fit_ros.detection.segments.ends cimport End
from circle_fit_ros.detection.segments.segment cimport Segment
from circle_fit_ros.geometry.gaussian cimport Gaussian

cdef double FADED_SHARE, CONTACT_LENGTH, PIERCING_ODDS

cdef double cover(Segment segment, End end, double tangent) noexcept
cdef double overhang(End end, Gaussian circle) noexcept
cdef double tangent_range(End end, Gaussian circle) noexcept

@cython.final
cdef class Silhouette:
    cdef bint sharp, overrun

    cdef double apply(
        self, Segment segment, End end, Gaussian belief, Gaussian near, double relief
    ) noexcept

@cython.locals(index=Py_ssize_t)
cdef double piercing_odds(Segment segment, End end, Gaussian circle) noexcept
