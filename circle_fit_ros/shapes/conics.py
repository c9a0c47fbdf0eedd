"""Circles, ellipses and their arcs.

An arc is given by its middle point and how it leaves that point, not by its centre, which runs
off to infinity as the arc flattens.
"""

from collections.abc import Iterator

import numpy as np
from scipy.special import i0e, i1e

from circle_fit_ros import fit_hyper
from circle_fit_ros.shapes.noise import GAUSSIAN, Noise
from circle_fit_ros.shapes.shape import Description, Points, Reals, Shape, as_pairs
from circle_fit_ros.shapes.straight import least_squares_segment


def _circle(parameters: Reals, u: Reals) -> Points:
    x, y, radius = parameters
    return np.asarray(x + 1j * y + radius * np.exp(1j * np.pi * u))


def _hyper(points: Points) -> Reals:
    circle = fit_hyper(as_pairs(points))
    return np.array([circle.x, circle.y, circle.radius])


def _guess_circle(points: Points, _: float | None) -> Iterator[Reals]:
    yield _hyper(points)
    centroid = points.mean()
    yield np.array([centroid.real, centroid.imag, np.abs(points - centroid).mean()])


def _describe_circle(parameters: Reals) -> Description:
    return {"center": complex(*parameters[:2]), "radius": abs(parameters[2])}


def _circle_density(
    parameters: Reals, points: Points, _: Noise, sigma: float
) -> tuple[Reals, Reals]:
    """The Gaussian integrated round a whole circle, which is a Bessel function."""
    offset = (points - complex(*parameters[:2])) / sigma
    distance, radius = np.abs(offset), abs(parameters[2]) / sigma
    bessel = i0e(distance * radius)
    density = np.exp(-0.5 * (distance - radius) ** 2) * bessel / (2 * np.pi * sigma**2)
    lag = 1 - i1e(distance * radius) / bessel
    by_distance, by_radius = radius - distance - lag * radius, distance - radius - lag * distance
    by_center = -by_distance * np.exp(1j * np.angle(offset)) / sigma
    by_scale = (distance - radius) ** 2 + 2 * lag * distance * radius - 2
    slopes = by_center.real, by_center.imag, by_radius * np.sign(parameters[2]) / sigma, by_scale
    return density, density * np.stack(slopes)


def _ellipse(parameters: Reals, u: Reals) -> Points:
    """A circle plus a smaller one run backwards: unlike axes and an angle, regular when round."""
    stretch = parameters[3] + 1j * parameters[4]
    return np.asarray(_circle(parameters[:3], u) + stretch * np.exp(-1j * np.pi * u))


def _guess_ellipse(points: Points, _: float | None) -> Iterator[Reals]:
    yield np.append(_hyper(points), [0, 0])
    centroid = points.mean()
    pairs = as_pairs(points - centroid)
    yield _ellipse_from(centroid, 2 * np.cov(pairs.T))

    # The conic of least algebraic error with 4ac - b² = 1 (Fitzgibbon, Pilu and Fisher).
    x, y = pairs.T
    quadratic, linear = np.stack([x * x, x * y, y * y], 1), np.stack([x, y, np.ones_like(x)], 1)
    explain = np.linalg.lstsq(linear, quadratic, rcond=None)[0]
    rest = quadratic - linear @ explain
    conics = np.linalg.eig((rest.T @ rest)[::-1] * [[0.5], [-1.0], [0.5]])[1].real
    for a, b, c in conics.T[4 * conics[0] * conics[2] - conics[1] ** 2 > 1e-9]:
        *slope, constant = explain @ (a, b, c)
        inverse = np.linalg.inv([[a, b / 2], [b / 2, c]])
        center = inverse @ slope / 2
        yield _ellipse_from(centroid + complex(*center), inverse * (constant + center @ slope / 2))


def _ellipse_from(center: complex, spread: Reals) -> Reals:
    """Return the ellipse whose squared semi-axes are the eigenvalues of `spread`."""
    minor, major = np.sqrt(np.abs(np.linalg.eigvalsh(spread)))
    twice_angle = np.arctan2(2 * spread[0, 1], spread[0, 0] - spread[1, 1])
    stretch = (major - minor) / 2 * np.exp(1j * twice_angle)
    return np.array([center.real, center.imag, (major + minor) / 2, stretch.real, stretch.imag])


def _describe_ellipse(parameters: Reals) -> Description:
    radius, stretch = abs(parameters[2]), complex(*parameters[3:])
    return {
        "center": complex(*parameters[:2]),
        "semi_major": radius + abs(stretch),
        "semi_minor": abs(radius - abs(stretch)),
        "angle": np.angle(parameters[2] * stretch) / 2,
    }


def _elliptic_arc(parameters: Reals, u: Reals) -> Points:
    """The middle point, the first and second derivatives there, and half the span."""
    middle, velocity, bend = parameters[0:6:2] + 1j * parameters[1:6:2]
    turns = parameters[6] * u / np.pi
    return np.asarray(
        middle + velocity * u * np.sinc(turns) + bend * (u * np.sinc(turns / 2)) ** 2 / 2
    )


def _guess_elliptic_arc(points: Points, sigma: float | None) -> Iterator[Reals]:
    for ellipse in _guess_ellipse(points, sigma):
        yield from _cuts(ellipse, points)
    yield _as_elliptic(_nearly_straight(points))


def _cuts(ellipse: Reals, points: Points) -> Iterator[Reals]:
    """Yield arcs of an ellipse without the widest gap between points, or the sparsest stretch."""
    center, radius, stretch = complex(*ellipse[:2]), ellipse[2], complex(*ellipse[3:])
    angles = np.sort(np.angle(radius * (points - center) - stretch * (points - center).conj()))
    widest = 0.0
    for skip in (1, 2 + len(points) // 40):
        gaps = np.append(angles[skip:], angles[:skip] + 2 * np.pi) - angles
        if gaps.max() < 1.5 * widest:
            return  # The gap is plain: neither noise nor strays have filled it in.
        widest = gaps.max()
        half_span = np.pi - widest / 2
        phase = np.exp(1j * (angles[gaps.argmax()] - half_span))
        spoke, tangent = radius * phase + stretch / phase, 1j * (radius * phase - stretch / phase)
        terms = np.array([center + spoke, half_span * tangent, -(half_span**2) * spoke])
        yield np.append(as_pairs(terms), half_span)


def _whole_ellipse(arc: Reals) -> Reals:
    middle, velocity, bend = arc[0:6:2] + 1j * arc[1:6:2]
    spoke, tangent = -bend / arc[6] ** 2, velocity / arc[6]
    backward, forward = sorted([(spoke - 1j * tangent) / 2, (spoke + 1j * tangent) / 2], key=abs)
    center, stretch = middle - spoke, backward * forward / abs(forward)
    return np.array([center.real, center.imag, abs(forward), stretch.real, stretch.imag])


def _describe_elliptic_arc(parameters: Reals) -> Description:
    clockwise = parameters[2] * parameters[5] < parameters[3] * parameters[4]
    start, end = _elliptic_arc(parameters, np.array([1.0, -1.0] if clockwise else [-1.0, 1.0]))
    span = min(2 * abs(parameters[6]), 2 * np.pi)
    return {
        **_describe_ellipse(_whole_ellipse(parameters)),
        "start": start,
        "end": end,
        "span": span,
    }


def _as_elliptic(arc: Reals) -> Reals:
    x, y, forward_x, forward_y, half_span = arc
    bend = -forward_y * half_span, forward_x * half_span
    return np.array([x, y, forward_x, forward_y, *bend, half_span])


def _arc(parameters: Reals, u: Reals) -> Points:
    return _elliptic_arc(_as_elliptic(parameters), u)


def _guess_arc(points: Points, sigma: float | None) -> Iterator[Reals]:
    for circle in _guess_circle(points, sigma):
        for arc in _cuts(np.append(circle, [0, 0]), points):
            yield np.delete(arc, [4, 5])
    yield _nearly_straight(points)


def _nearly_straight(points: Points) -> Reals:
    """Return a guess for a shallow arc under strong noise, inside which conic fits curl up."""
    start, end = least_squares_segment(points)
    return np.append(as_pairs(np.array([end + start, end - start]) / 2), 0.1)


def _whole_circle(arc: Reals) -> Reals:
    return _whole_ellipse(_as_elliptic(arc))[:3]


def _describe_arc(parameters: Reals) -> Description:
    arc = _describe_elliptic_arc(_as_elliptic(parameters))
    return {
        "center": arc["center"],
        "radius": arc["semi_major"],
        "start_angle": np.angle(arc["start"] - arc["center"]),
        **{name: arc[name] for name in ("span", "start", "end")},
    }


ARC = Shape(_arc, _guess_arc, _describe_arc, minimum_points=3, smooth=True)
CIRCLE = Shape(
    _circle,
    _guess_circle,
    _describe_circle,
    minimum_points=3,
    smooth=True,
    closed_forms={GAUSSIAN: _circle_density},
    part=(ARC, _whole_circle),
)
ELLIPTIC_ARC = Shape(
    _elliptic_arc, _guess_elliptic_arc, _describe_elliptic_arc, minimum_points=5, smooth=True
)
ELLIPSE = Shape(
    _ellipse,
    _guess_ellipse,
    _describe_ellipse,
    minimum_points=5,
    smooth=True,
    part=(ELLIPTIC_ARC, _whole_ellipse),
)
