"""Whether a beam went where a solid circle would be."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import sqrt
else:
    from cython.cimports.libc.math import sqrt


def passes_through(
    reached: float, along: float, aside: float, radius: float, margin: float
) -> bool:
    """Whether a beam that flew `reached` got more than `margin` inside a circle.

    The centre lies `along` the beam and `aside` of it.
    """
    short = max(along - reached, 0.0)
    return along > 0 and sqrt(short * short + aside * aside) < radius - margin
