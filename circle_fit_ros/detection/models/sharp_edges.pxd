cimport cython

from circle_fit_ros.detection.models.arc cimport Arc
from circle_fit_ros.detection.models.edge cimport Edge
from circle_fit_ros.detection.models.silhouette cimport Silhouette
from circle_fit_ros.detection.segments.ends cimport End
from circle_fit_ros.detection.segments.segment cimport Segment
from circle_fit_ros.geometry.gaussian cimport Gaussian

@cython.final
cdef class SharpEdges:
    cdef Arc inner
    cdef Edge edge
    cdef Silhouette silhouette
    cdef double swelling, swelling_variance

    @cython.locals(lower=bint, upper=bint)
    cdef bint polish(
        self, Segment segment, Gaussian circle, Gaussian near, double smear,
        bint lower_sharp, bint upper_sharp,
    ) noexcept
    cdef void compare(self, End end, Gaussian near) noexcept
    cdef void add(self, Segment segment, End end, bint located, Gaussian near, double smear) noexcept
