from circle_fit_ros.detection.segments.samples cimport Samples

cdef double SHARPEST_BEND

cdef double wiggle(Samples samples, Py_ssize_t first, Py_ssize_t stride) noexcept
