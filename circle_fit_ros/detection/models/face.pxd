cimport cython

from circle_fit_ros.detection.segments.ends cimport End
from circle_fit_ros.detection.segments.segment cimport Segment

cdef double ADJOINING_ODDS, ADJOINING, FACE_LENGTH

@cython.final
cdef class Face:
    cdef double across, height, height_variance, rise, rise_variance
    cdef double slope, secant, length

    cdef void cover(self, Segment segment) noexcept
    cdef void place(self, Segment segment, double width) noexcept
    cdef double height_at(self, double across) noexcept
    cdef double variance_at(self, double across) noexcept
    cdef double direction_variance(self) noexcept
    cdef double volume(self) noexcept
    cdef double end(self, Segment segment, End end) noexcept
    cdef double density(self, Segment segment, Py_ssize_t index) noexcept
