cimport cython

@cython.final
cdef class Detector:
    cdef readonly object config
    cdef object rejected, counts
    cdef double noise
