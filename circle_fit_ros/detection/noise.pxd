cimport cython

from circle_fit_ros.detection.samples cimport Samples

cdef double NOISE_FLOOR, USUAL_NOISE, MEMORY, NEAREST_BAND, SMALLEST_LEVEL, TABLE_STEPS
cdef double BAND_TRUST, MAX_CORRELATION, MOST_JITTER
cdef Py_ssize_t BANDS, LEVELS, TABLE_SIZE, BLOCK, INTERVAL

cdef Py_ssize_t clamped(double position, Py_ssize_t size) noexcept

@cython.final
cdef class NoiseModel:
    cdef double fixed, increment, windows, repeated, silent, correlation, weight
    cdef Py_ssize_t scans
    cdef double[:, ::1] histograms
    cdef double[::1] sizes, band_noise, band_weight, table

    cdef void forget(self) noexcept
    cdef double at(self, double distance) noexcept
    cdef double white_at(self, double distance) noexcept
    cdef double jitter(self) noexcept
    cdef bint learn(self, Samples samples) noexcept
    cdef void collect(self, Samples samples, Py_ssize_t block) noexcept
    @cython.locals(count=double, total=double)
    cdef double spread(self, Py_ssize_t row) noexcept
    cdef void fit_bands(self) noexcept
    cdef void tabulate(self) noexcept
