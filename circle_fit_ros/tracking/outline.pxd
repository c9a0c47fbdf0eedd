cimport cython

from circle_fit_ros.tracking.regression cimport Regression
from circle_fit_ros.tracking.view cimport View

cdef double ROUGHNESS, LEAST_ROUGHNESS, OWN_SWELLING, OVALITY, OBLONGNESS, SQUARENESS
cdef double OVAL_SHARE, SQUARE_SHARE, OBLONG_SHARE, SHAPELESS_SHARE, LUMPY_SHARE
cdef double MISFIT_DOUBT, UNEVEN_SWELLING, SPOILT_SHARE
cdef Py_ssize_t PHASES
cdef Regression SUMS, CIRCLE, OVAL, OBLONG

@cython.final
cdef class Outline:
    cdef double log_odds, oval, radius, variance, ovality, swelling, swelling_precision, spoilt
    @cython.locals(count=Py_ssize_t, size=double)
    cdef void fit(self, list views, double spoilt)
    cdef void compare(self, double size, double lumpy) noexcept
    cdef void measure(self, double size) noexcept

@cython.locals(view=View, count=Py_ssize_t, variance=double)
cdef (Py_ssize_t, double) gather(list views)
@cython.locals(view=View, widths=list)
cdef double usual_width(list views) except? -1
cdef void free_oval(Regression model, Regression start, double spread) noexcept
@cython.locals(step=Py_ssize_t, total=double)
cdef double square_evidence(Regression model, double amplitude, double unit) noexcept
