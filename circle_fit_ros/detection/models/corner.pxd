cimport cython

from circle_fit_ros.detection.models.face cimport Face
from circle_fit_ros.detection.models.fit cimport Fit, Model
from circle_fit_ros.detection.segments.profile cimport Profile
from circle_fit_ros.detection.segments.segment cimport Segment
from circle_fit_ros.detection.sensor.model cimport SensorModel

cdef double CORNERS, ODD_ANGLED, SQUARENESS

cdef class Corner(Model):
    cdef Face left, right
    cdef double[:, ::1] sums

    cpdef void explain(self, Segment segment, SensorModel sensor, double largest) except *
    cdef double meeting(self, double before, double after) noexcept
    @cython.locals(total=double, t=double, z=double, tt=double, tz=double, zz=double)
    cdef void add_up(self, Profile profile, Py_ssize_t count) except *
    cdef inline double misfit(self, Py_ssize_t start, Py_ssize_t stop) noexcept
    cdef void fit_face(self, Face face, Py_ssize_t start, Py_ssize_t stop) noexcept
    @cython.locals(best=double, vertex=Py_ssize_t, step=Py_ssize_t, trial=Py_ssize_t)
    cdef Py_ssize_t best_vertex(self, Py_ssize_t count, Py_ssize_t first, Py_ssize_t last) noexcept
