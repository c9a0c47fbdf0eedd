cimport cython

@cython.locals(chosen=dict, wish=dict)
cpdef dict assign(dict wishes)
@cython.locals(affinity=double, most=double)
cdef object favourite(dict wish)
@cython.locals(rows=list, columns=list, places=dict, wish=dict, cells='double[:, ::1]', place=Py_ssize_t, down=Py_ssize_t, across=Py_ssize_t)
cdef dict solve(dict wishes)
