cdef bint passes_through(
    double reached, double along, double aside, double radius, double margin
) noexcept
