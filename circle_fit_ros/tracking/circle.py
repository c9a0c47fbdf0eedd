"""A circle as it is published."""

from typing import NamedTuple


class Circle(NamedTuple):
    """A detection or a track, in metres, radians and seconds.

    `id` is 0 unless it is a track. `covariance` is the 3x3 matrix over (x, y, radius), row by row.
    The visible arc runs counter-clockwise about the centre. `last_seen` is in nanoseconds.
    """

    id: int
    x: float
    y: float
    z: float
    radius: float
    covariance: tuple[float, ...]
    vx: float
    vy: float
    probability: float
    rmse: float
    arc_start: float
    arc_span: float
    beam_count: int
    refined: bool
    last_seen: int
