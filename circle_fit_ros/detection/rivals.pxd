cimport cython

from circle_fit_ros.detection.arc cimport Arc
from circle_fit_ros.detection.faces cimport Face, Profile
from circle_fit_ros.detection.silhouette cimport End

cdef double PI, FACES, FACE_LENGTH, CORNERS, RIGHT_ANGLED, SQUARENESS
cdef double STRAY_DENSITY, NEIGHBOUR_DENSITY

@cython.final
cdef class Rivals:
    cdef Arc arc
    cdef Profile profile
    cdef Face whole, left, right

    cdef double line(self) except? -1
    cdef double corner(self) noexcept
    cdef void fit_robustly(self, Face face, Py_ssize_t start, Py_ssize_t stop) noexcept
    cdef double ends(self, Face lower, Face upper) noexcept
    cdef double end(self, Face face, End end) noexcept
