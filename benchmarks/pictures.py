"""Redraws the pictures of README.md and docs/model.md: python -m benchmarks.pictures"""

from dataclasses import replace
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from benchmarks.recordings import read_scans
from circle_fit_ros import Detection, Detector
from circle_fit_ros.simulation import SENSORS, Cylinder, Scene, Wall

IMAGES = Path(__file__).resolve().parents[1] / "docs/images"
RETURN, FOUND, NOTE = "#30343b", "#16875a", "#b3541e"
# A scan of legs.bag in which people walk before a wall.
SCAN, VIEW = 299, (-0.3, 5.7, -1.5, 2.4)


def draw_circle(axes: Axes, circle: Detection) -> None:
    axes.add_patch(Circle((circle.x, circle.y), circle.radius, fill=False, color=FOUND, lw=1.6))


def real_scan(path: Path) -> None:
    detector, scans = Detector(), read_scans("legs.bag")[: SCAN + 1]
    circles = [detector.detect(scan) for scan in scans][-1]
    figure = Figure(figsize=(8, 5.4), layout="constrained")
    axes = figure.subplots()
    axes.plot(*scans[-1].points().T, ".", ms=2.5, color=RETURN, zorder=3)
    axes.plot(0, 0, ">", color=NOTE)
    axes.annotate("lidar", (0, 0), (-8, 8), textcoords="offset points", color=NOTE)
    for circle in circles:
        draw_circle(axes, circle)
        place = circle.x + circle.radius + 0.03, circle.y
        axes.annotate(f"{circle.probability:.2f}", place, color=FOUND, va="center", fontsize=8)
    axes.set(aspect=1, xlim=VIEW[:2], ylim=VIEW[2:], xlabel="x, m", ylabel="y, m")
    figure.savefig(path, dpi=110)


def segment(path: Path) -> None:
    """A post that is seen past a board, before a wall, with a mixed return at its open end."""
    sensor = replace(SENSORS["ideal"], noise=0.002, angle_increment=np.radians(0.8), beams=450)
    scene = Scene((Cylinder(1.2, 0, 0.15),), (Wall(1.65, -1, 1.65, 1), Wall(0.8, 0.065, 0.8, 0.3)))
    scan = sensor.scan(scene, np.random.default_rng(0))
    on_post = np.flatnonzero(np.abs(scan.ranges - 1.12) < 0.1)
    scan.ranges[on_post[0] - 1] = 1.42
    (circle,) = Detector().detect(scan)
    points = scan.ranges[:, None] * np.c_[np.cos(scan.angles()), np.sin(scan.angles())]

    figure = Figure(figsize=(8, 4.4), layout="constrained")
    axes = figure.subplots()
    for x, y in points[on_post[0] - 5 : on_post[-1] + 6]:
        axes.plot([0, x], [0, y], color="#d5d8dd", lw=0.6, zorder=0)
        axes.plot(x, y, ".", color="#8a909a")
    axes.plot(*points[on_post].T, "o", color=RETURN, ms=4)
    draw_circle(axes, circle)
    for text, beam, place in (
        ("The segment's samples", on_post[6], (0.68, -0.19)),
        ("A blocked end: the circle\nmay go on unseen", on_post[-1] + 1, (0.86, 0.2)),
        ("A mixed return: the edge\nruns through this beam", on_post[0] - 1, (1.4, -0.06)),
        ("Beams that pass behind\nbound the width", on_post[0] - 4, (1.1, -0.3)),
    ):
        arrow = {"arrowstyle": "->", "color": NOTE}
        axes.annotate(text, tuple(points[beam]), place, arrowprops=arrow, color=NOTE)
    axes.set(aspect=1, xlim=(0.65, 1.8), ylim=(-0.35, 0.28), xlabel="From the lidar, m")
    figure.savefig(path, dpi=110)


if __name__ == "__main__":
    segment(IMAGES / "segment.png")
    real_scan(IMAGES / "real.png")
