"""Radius error against the visible arc, for Hyper, the geometric fit and the refinement."""

import math
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from benchmarks.accuracy_scoring import View, centre_error
from benchmarks.shapes import geometric_circle
from circle_fit_ros import Config, Detector, fit_hyper
from circle_fit_ros.simulation import SENSORS, Cylinder, Scene, Sensor, Wall

ARCS = range(30, 181, 15)
RADIUS, DISTANCE, TRIALS = 0.4, 2.0, 200
METHODS = "Hyper", "Geometric", "Refined"


def screened(arc: float, bearing: float) -> Scene:
    """A cylinder, and a screen that hides all but `arc` of it, counted from one tangent."""
    turn = np.exp(1j * bearing)
    seen = math.acos(RADIUS / DISTANCE)  # either side of the nearest point
    edge = DISTANCE - RADIUS * np.exp(1j * min(arc - seen, seen))
    corners = [(edge / 2, edge / 2 - 0.5j), (5 - 5j, 5 + 5j)]
    walls = [Wall(a.real, a.imag, b.real, b.imag) for a, b in np.array(corners) * turn]
    centre = DISTANCE * turn
    return Scene((Cylinder(centre.real, centre.imag, RADIUS),), tuple(walls[arc > 2 * seen :]))


def errors(sensor: Sensor, arc: float, rng: np.random.Generator) -> NDArray[np.float64]:
    """Each method's median error. A circle that is not reported counts as infinitely wrong."""
    detector, rows = Detector(Config(min_probability=0)), []
    for _ in range(TRIALS):
        scene = screened(arc, rng.uniform(0.5, 1.5))
        view = View(scene, sensor, sensor.observe(scene, rng))
        found, points = detector.detect(view.observation.scan), view.returns_from(0)
        radii = [math.inf] * 3
        if len(np.unique(points, axis=0)) > 3:
            radii[:2] = fit_hyper(points).radius, geometric_circle(points)[2]
        near = [each for each in found if centre_error(each, scene.cylinders[0]) < 2 * RADIUS]
        radii[2] = near[0].radius if near else math.inf
        rows.append(radii)
    return np.asarray(np.median(np.abs(np.subtract(rows, RADIUS)), axis=0))


def plot(path: Path, seed: int) -> None:
    figure = Figure(figsize=(9, 3.6), layout="constrained")
    rng = np.random.default_rng(seed)
    for axes, name in zip(figure.subplots(1, 2, sharey=True), ("ld19", "hokuyo"), strict=True):
        sensor = SENSORS[name]
        medians = np.array([errors(sensor, math.radians(arc), rng) for arc in ARCS])
        for method, column, style in zip(METHODS, medians.T, ("s--", "^:", "o-"), strict=True):
            axes.semilogy(ARCS, 1000 * column, style, label=method)
        axes.set(title=name, xlabel="Visible arc, degrees", xticks=ARCS[::2])
        axes.yaxis.set_major_formatter("{x:g}")
        axes.grid(alpha=0.3, which="both")
    figure.axes[0].set_ylabel("Median radius error, mm")
    figure.axes[1].legend()
    figure.savefig(path, dpi=100)
