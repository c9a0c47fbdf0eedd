cimport cython

@cython.final
cdef class Detection:
    cdef readonly double x, y, radius, probability, rmse, arc_start, arc_span
    cdef readonly double var_x, cov_xy, cov_xr, var_y, cov_yr, var_r, half_width, var_half_width
    cdef readonly Py_ssize_t beam, beam_count
    cdef readonly bint refined, bright
