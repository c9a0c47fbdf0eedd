cimport cython

from circle_fit_ros.detection.models.fit cimport Fit, Model
from circle_fit_ros.detection.priors cimport Priors
from circle_fit_ros.detection.segments.samples cimport Samples
from circle_fit_ros.detection.segments.segment cimport Segment
from circle_fit_ros.detection.sensor.model cimport SensorModel
from circle_fit_ros.geometry.gaussian cimport Gaussian

cdef Py_ssize_t FEWEST_SAMPLES
cdef double HOPELESS, USEFUL_SHARE

@cython.final
cdef class Verdict:
    cdef readonly list round_models, rivals
    cdef readonly Model winner
    cdef bint pierced
    cdef readonly Priors priors
    cdef readonly Gaussian circle
    cdef Gaussian second, belief
    cdef double min_range, max_range, min_intensity, min_probability, best, second_best
    cdef readonly double probability, unsized, other_size, flat, corner, clutter
    cdef readonly int reason

    cpdef int screen_span(
        self, Samples samples, Py_ssize_t start, Py_ssize_t stop, bint known
    ) noexcept
    @cython.locals(fewest=Py_ssize_t, bright=bint)
    cpdef int screen(self, Segment segment, SensorModel sensor) noexcept
    cdef int filter(self, Segment segment) noexcept
    @cython.locals(model=Model, candidates=bint)
    cpdef void judge(self, Segment segment, SensorModel sensor) except *
    cdef void weigh_rival(self, Fit fit) noexcept
    cdef void weigh_round(self, Model model, Segment segment, SensorModel sensor) noexcept
    cdef void believe(self, Fit fit, Segment segment, SensorModel sensor) noexcept
    cdef void normalise(self) noexcept
    @cython.locals(curved=bint)
    cdef int explain(self, Segment segment) noexcept
    cpdef Gaussian refine(self, Segment segment, SensorModel sensor)
