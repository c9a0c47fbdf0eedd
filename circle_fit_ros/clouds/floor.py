"""Finds the floor: the nearly level plane with many points on it, and few beneath."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from circle_fit_ros.clouds.cloud import Floats

TRIALS, TRIAL_POINTS = 48, 256
THICKNESS = 0.03  # m either side, for range noise and unevenness
CLEARANCE_GROWTH = 0.004  # m more for each metre of range, since no floor is quite a plane
FALL = 0.05  # rise over run, by which open ground may fall away from the plane that the robot is on
STEEPEST = 0.35  # rise over run: a ramp, or a sensor that leans with no transform to say so
SHALLOWEST = 0.08  # m below the sensor; a nearer plane is one of its own layers
# A point beneath the plane speaks against it this many times as strongly as one on it speaks for
# it, so that a table loses to the floor, and the floor not to its reflections.
BENEATH = 3
TALL, RAISED_ORIGIN = 0.5, 0.2  # m; a cloud that is not tall may be a few layers and no floor
LEAST_SHARE = 0.2  # of the points below the sensor
# Trios spread evenly from 0 to 1. The same for every cloud, so that a recording repeats exactly.
_TRIOS = np.outer(np.arange(1, TRIALS + 1), np.sqrt([2, 3, 5])) % 1


class Plane(NamedTuple):
    """z = per_x * x + per_y * y + level."""

    per_x: float
    per_y: float
    level: float

    def heights(self, points: Floats) -> Floats:
        x, y, z = points
        return np.asarray(z - (self.per_x * x + self.per_y * y + self.level))


def find_floor(points: Floats) -> Plane | None:
    """The floor among a sample of (3, n) points, if it shows."""
    floor = _floor_below(points)
    if floor or points[2].max(initial=0) < TALL:
        return floor
    # A cloud that has been moved into the robot's frame has its floor about the origin.
    floor = _floor_below(points - np.array([[0], [0], [RAISED_ORIGIN]], np.float32))
    return floor._replace(level=floor.level + RAISED_ORIGIN) if floor else None


def _floor_below(points: Floats) -> Plane | None:
    """By RANSAC, and then least squares."""
    low = np.compress(points[2] < -SHALLOWEST / 2, points, axis=1)
    x, y, z = low[:, :: max(low.shape[1] // TRIAL_POINTS, 1)].astype(np.float64)
    if len(z) < 10:
        return None
    terms = np.column_stack([x, y, np.ones_like(x)])
    trios = (_TRIOS * len(z)).astype(np.intp)
    trios = trios[np.abs(np.linalg.det(terms[trios])) > THICKNESS]
    planes = np.linalg.solve(terms[trios], z[trios, None])[..., 0]
    # Level ones too, which find a floor that only a few of the points lie on.
    level = np.zeros((4, 3))
    level[:, 2] = np.sort(z)[len(z) * np.array([1, 3, 8, 16]) // 64]
    planes = np.concatenate([level, planes])
    planes = planes[(np.hypot(*planes.T[:2]) < STEEPEST) & (planes[:, 2] < -SHALLOWEST)]
    if not len(planes):
        return None
    heights, reach = z - planes @ terms.T, np.hypot(x, y)
    on = np.abs(heights) < THICKNESS + CLEARANCE_GROWTH * reach
    beneath = heights < -THICKNESS - FALL * reach
    scores = np.count_nonzero(on, 1) - BENEATH * np.count_nonzero(beneath, 1)
    best = scores.argmax()
    if scores[best] < LEAST_SHARE * len(z):
        return None
    # As a correction to the best trial, so that a direction which the points leave open stays.
    inliers = terms[on[best]]
    normal = inliers.T @ inliers + np.eye(3)
    correction = np.linalg.solve(normal, inliers.T @ heights[best, on[best]])
    return Plane(*(planes[best] + correction).tolist())
