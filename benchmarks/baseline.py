"""The stated baseline: the pipeline that robotics courses teach, in plain NumPy."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def hyper(points: NDArray[Any]) -> Any:
    """(x, y, radius) by Al-Sharadqah and Chernov's SVD recipe."""
    mean = points.mean(0)
    x, y = (points - mean).T
    z = x * x + y * y
    _, s, vt = np.linalg.svd(np.c_[z, x, y, np.ones_like(x)], full_matrices=len(x) < 4)
    if len(s) < 4 or s[3] < 1e-12:
        a = vt[3]
    else:
        root = vt.T * s @ vt
        h_inv = np.array([[0, 0, 0, 0.5], [0, 1, 0, 0], [0, 0, 1, 0], [0.5, 0, 0, -2 * z.mean()]])
        a = np.linalg.solve(root, np.linalg.eigh(root @ h_inv @ root)[1][:, 1])
    with np.errstate(all="ignore"):
        radius = np.sqrt(a[1] ** 2 + a[2] ** 2 - 4 * a[0] * a[3]) / abs(2 * a[0])
        return np.r_[mean - a[1:3] / (2 * a[0]), radius]


def detect(
    ranges: NDArray[Any],
    angle_min: float,
    angle_increment: float,
    range_min: float,
    range_max: float,
    spread: float = 0.15,
) -> NDArray[Any]:
    """Rows of (x, y, radius): split at gaps, keep steady inscribed angles, fit with Hyper."""
    beams = np.flatnonzero((ranges > 0) & (ranges >= range_min) & (ranges < range_max))
    angles = angle_min + angle_increment * beams
    points = np.c_[np.cos(angles), np.sin(angles)] * ranges[beams, None]
    gaps = np.flatnonzero(np.hypot(*np.diff(points, axis=0).T) > 0.15) + 1
    found = []
    for cluster in np.split(points, gaps):
        if len(cluster) < 5:
            continue
        z = cluster @ [1, 1j]
        inscribed = abs(np.angle((z[0] - z[1:-1]) / (z[-1] - z[1:-1])))
        if inscribed.std() < spread and np.radians(85) < inscribed.mean() < np.radians(150):
            circle = hyper(cluster)
            convex = np.hypot(*circle[:2]) > np.hypot(*cluster.mean(0))
            if convex and 0.02 < circle[2] < 0.5:
                found.append(circle)
    return np.reshape(found, (-1, 3))
