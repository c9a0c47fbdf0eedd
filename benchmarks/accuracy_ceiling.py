"""The gain that no estimator beats: the exact posterior mean under the simulator's own model.

It is told each cylinder's beams, and the sensor's noise, footprint and dropout rate.
"""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from benchmarks.accuracy_scoring import View, fields, match, views
from circle_fit_ros import Config, Detection, Detector, fit_hyper
from circle_fit_ros.simulation import Sensor

DRAWS, DRAW_SPREAD = 4000, 1.8
IMPOSSIBLE = -60.0


def exact_radius(view: View, index: int, near: Detection, rng: np.random.Generator) -> float:
    """The posterior mean, by importance sampling about a detection."""
    (scan, labels, true_ranges), sensor, config = view.observation, view.sensor, Config()
    truth = view.scene.cylinders[index]
    centre = complex(truth.x, truth.y)
    reach = math.asin(truth.radius / abs(centre)) + 3 * sensor.angle_increment
    own = labels == index
    beams = abs(np.angle(np.exp(1j * scan.angles()) / centre)) < reach
    beams &= own | (true_ranges > abs(centre))

    draws = rng.standard_normal((DRAWS, 3))
    circles = DRAW_SPREAD * draws @ np.linalg.cholesky(near.covariance).T
    x, y, radius = (circles + np.array([near.x, near.y, near.radius])).T[..., None, None]
    rays = (x + 1j * y) * np.exp(-1j * (scan.angles()[beams, None] + sensor.fan()))
    hits = abs(rays.imag) < radius
    depths = hits * (rays.real - np.sqrt(abs(radius**2 - rays.imag**2)))
    ranges = depths.sum(axis=2) / np.maximum(hits.sum(axis=2), 1)
    returns = (hits.mean(axis=2) >= sensor.sensitivity) & (ranges < sensor.range_max)

    misses = np.nan_to_num(scan.ranges[beams]) - ranges
    fit = -((misses / sensor.noise_at(true_ranges[own].mean())) ** 2) / 2
    unseen = np.where(scan.usable()[beams], IMPOSSIBLE, math.log(sensor.dropout))
    each = np.where(own[beams], np.where(returns, fit, IMPOSSIBLE), returns * unseen)
    log_weights, radii = each.sum(axis=1) + (draws**2).sum(axis=1) / 2, radius.ravel()
    log_weights[(radii < config.min_radius) | (radii > config.max_radius)] = -np.inf
    return float(np.average(radii, weights=np.exp(log_weights - log_weights.max())))


def gains(sensor: Sensor, seed: int, scenes: int) -> NDArray[np.float64]:
    """Ours and the exact gain in open fields, with each repeated beam given its true bearing."""
    beams = round(sensor.beams * (1 - sensor.repeated))
    step = sensor.angle_increment / (1 - sensor.repeated)
    sensor = replace(sensor, beams=beams, angle_increment=step, repeated=0.0, mixing=0.0)
    detector, rng, errors = Detector(), np.random.default_rng(seed), []
    for view in views(fields, sensor, seed, scenes):
        found = detector.detect(view.observation.scan)
        for index, row in match(found, view.scene.cylinders).items():
            if view.shows(index):
                hyper = fit_hyper(view.returns_from(index)).radius
                radii = hyper, found[row].radius, exact_radius(view, index, found[row], rng)
                errors.append(np.subtract(radii, view.scene.cylinders[index].radius))
    medians = np.median(np.abs(errors), axis=0)
    return np.asarray(medians[0] / medians[1:])
