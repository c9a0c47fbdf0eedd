cimport cython

from circle_fit_ros.detection.segments.samples cimport Samples

cdef double NOISE_FLOOR, USUAL_NOISE, MEMORY, BAND_TRUST, SHARED_ANGLE
cdef Py_ssize_t BANDS, LEVELS, STEPS

cdef Py_ssize_t clamped(double position, Py_ssize_t size) noexcept

@cython.final
cdef class Noise:
    cdef double fixed, windows, weight, louder
    cdef Py_ssize_t stride
    cdef double[:, ::1] histograms
    cdef double[::1] sizes, band_noise, band_weight, table

    cdef void forget(self) noexcept
    cdef bint is_settled(self) noexcept
    cpdef double at(self, double distance) noexcept
    @cython.locals(votes=double, voters=double)
    cdef bint has_changed(self, Samples samples) noexcept
    cpdef void study(self, Samples samples) noexcept
    @cython.locals(first=Py_ssize_t)
    cdef void collect(self, Samples samples) noexcept
    @cython.locals(count=double, total=double, cutoff=double)
    cdef double spread(self, Py_ssize_t row) noexcept
    @cython.locals(count=double)
    cdef double quantile(self, Py_ssize_t row, double share) noexcept
    @cython.locals(total=double, mean_band=double, mean_noise=double, law=double, least=double)
    cdef void fit_bands(self) noexcept
    @cython.locals(band=Py_ssize_t, near=double)
    cdef void tabulate(self) noexcept
