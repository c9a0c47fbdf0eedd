cimport cython

from circle_fit_ros.detection.results cimport Detection
from circle_fit_ros.tracking.estimate cimport Estimate
from circle_fit_ros.tracking.outline cimport Outline
from circle_fit_ros.tracking.swelling cimport Swelling
from circle_fit_ros.tracking.view cimport View
from circle_fit_ros.tracking.viewer cimport Viewer

cdef double SUREST, SHARED_BY_VIEWS, MISS_LOG_ODDS, MISS_WEIGHT, SIDES, PARTIAL_SAY, STRAY_WIDTH
cdef double NOTABLE_SWELLING
cdef Py_ssize_t MAX_VIEWS
cdef View NO_VIEW

@cython.final
cdef class Evidence:
    cdef list views
    cdef View view
    cdef Outline outline
    cdef Swelling taught
    cdef double log_odds, support, parts, turned, lesson, lesson_precision, fitted_angle
    cdef Py_ssize_t widths, fitted, sides
    cdef unsigned long long sides_seen
    cdef void see(self, Detection detection, Viewer viewer, Estimate place, bint clear, bint still)
    cdef void refit(self)
    cdef double spoilt(self) noexcept
    cdef void miss(self, Viewer viewer, double x, double y, double beams)
    @cython.locals(view=View, weakest=View, side=cython.ulonglong, number=int)
    cdef void look_from(self, Swelling swelling, double direction, double distance)
    @cython.locals(view=View, total=double, says=double, squares=double)
    cdef void weigh(self)
    cdef void teach(self, Swelling swelling) noexcept
    @cython.locals(view=View)
    cdef bint is_known_to(self, Viewer viewer)
    cdef double probability(self) noexcept

cdef double log_odds_of(double probability) noexcept
