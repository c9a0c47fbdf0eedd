"""Lines, segments and rectangles."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from circle_fit_ros.shapes.noise import NOISES, Noise
from circle_fit_ros.shapes.shape import Description, Points, Reals, Shape, as_pairs

CORNERS = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j, -1 - 1j])
RECTANGLE_ANGLES = np.radians(np.arange(0.0, 90.0, 2.0))
RECTANGLE_PROBES = 1000  # enough points to choose among those angles


def polyline(parameters: Reals, _: Reals) -> Points:
    """The parameters are x and y of each vertex in turn."""
    return np.asarray((parameters[0::2] + 1j * parameters[1::2])[..., 0].T)


def extreme_projections(points: Points, origin: complex, heading: complex) -> Points:
    """Return the two ends of the points' shadow on a line."""
    direction = np.exp(1j * np.angle(heading))
    along = ((points - origin) / direction).real
    return np.asarray(origin + direction * np.array([along.min(), along.max()]))


def least_squares_segment(points: Points) -> Points:
    centroid = points.mean()
    return extreme_projections(points, centroid, np.sqrt(np.sum((points - centroid) ** 2)))


def _guess_segment(points: Points, _: float | None) -> Iterator[Reals]:
    yield as_pairs(least_squares_segment(points)).ravel()


def _describe_segment(parameters: Reals) -> Description:
    start, end = complex(*parameters[:2]), complex(*parameters[2:])
    return {"start": start, "end": end, "length": abs(end - start), "angle": np.angle(end - start)}


def _describe_line(parameters: Reals) -> Description:
    segment = _describe_segment(parameters)
    return {"point": (segment["start"] + segment["end"]) / 2, "angle": segment["angle"]}


def _trim_line(parameters: Reals, points: Points, _: float) -> Reals:
    """Return the same line, given by the ends of the stretch that the points cover."""
    start, end = complex(*parameters[:2]), complex(*parameters[2:])
    return as_pairs(extreme_projections(points, start, end - start)).ravel()


def _line_density(
    parameters: Reals, points: Points, noise: Noise, scale: float
) -> tuple[Reals, Reals]:
    """The integral over the whole line through two points, which nothing moves along it."""
    start, step = complex(*parameters[:2]), complex(*(parameters[2:] - parameters[:2]))
    offset = (points - start) / step
    across = offset.imag * abs(step) / scale
    value, _, slope = noise.integrate(np.array([[np.inf], [-np.inf]]), across)
    normal = as_pairs(np.asarray(1j * step / abs(step)))
    shift = np.kron(np.stack([offset.real - 1, -offset.real]), normal[:, None])
    return value / scale, np.vstack([shift * slope / scale, -value - slope * across]) / scale


def _rectangle(parameters: Reals, _: Reals) -> Points:
    x, y, angle, half_length, half_width = parameters
    corners = half_length * CORNERS.real + 1j * half_width * CORNERS.imag
    return np.asarray(x + 1j * y + np.exp(1j * angle) * corners)


def _guess_rectangle(points: Points, _: float | None) -> Iterator[Reals]:
    """Of the boxes about the points, or about most of them, those whose sides lie closest.

    Unlike the box of least area, this also finds a crate of which only two faces were seen.
    """
    probes = points[:: 1 + len(points) // RECTANGLE_PROBES]
    for trim in (0.0, 0.02, 0.08):
        turned, low, high = _boxes(probes, RECTANGLE_ANGLES[:, None], trim)
        outside = np.maximum(low - turned, turned - high).max(axis=0)
        angle = RECTANGLE_ANGLES[np.abs(outside).sum(axis=1).argmin()]
        low, high = _boxes(points, angle, trim)[1:]
        center = complex(*(low + high).ravel() / 2) * np.exp(1j * angle)
        yield np.array([center.real, center.imag, angle, *(high - low).ravel() / 2])


def _boxes(points: Points, angles: Reals, trim: float) -> tuple[Reals, Reals, Reals]:
    """Return x and y in turned frames, and their bounds less a share `trim` at each side."""
    turned = np.moveaxis(as_pairs(points * np.exp(-1j * angles)), -1, 0)
    ranked, skip = np.sort(turned), int(trim * len(points))
    return turned, ranked[..., [skip]], ranked[..., [-1 - skip]]


def _describe_rectangle(parameters: Reals) -> Description:
    x, y, angle = parameters[:3]
    length, width = 2 * np.abs(parameters[3:])
    if width > length:
        length, width, angle = width, length, angle + np.pi / 2
    angle = (angle + np.pi / 2) % np.pi - np.pi / 2
    corners = _rectangle(np.array([x, y, angle, length / 2, width / 2]), np.empty(0))[:-1]
    center = complex(x, y)
    return {"center": center, "length": length, "width": width, "angle": angle, "corners": corners}


SEGMENT = Shape(polyline, _guess_segment, _describe_segment, minimum_points=2)
LINE = replace(
    SEGMENT,
    describe=_describe_line,
    endless=True,
    finish=_trim_line,
    closed_forms=dict.fromkeys(NOISES.values(), _line_density),
)
RECTANGLE = Shape(_rectangle, _guess_rectangle, _describe_rectangle, minimum_points=4)
