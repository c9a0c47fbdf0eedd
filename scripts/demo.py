"""`make demo`: a simulated lidar and the real node, as separate processes over DDS."""

import argparse
import math
from pathlib import Path
from typing import Any

import numpy as np
from circle_fit_msgs.msg import CircleArray
from matplotlib.figure import Figure
from matplotlib.patches import Circle
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import LaserScan

from circle_fit_ros import Scan
from circle_fit_ros.pipeline import read_scan
from circle_fit_ros.simulation import SENSORS, Cylinder, Scene, demo_room
from scripts.live import Network

SCANS = 20
INK, TRUTH, FOUND, RETURNS = "#24292f", "#c9ced6", "#0a9150", "#d1432f"


def observe(sensor: str) -> tuple[Scan, list[Any]]:
    """One scan from the running system, and the circles that the node published for it."""
    with Network() as network:
        scans = network.listen(LaserScan, "scan", qos_profile_sensor_data)
        results = network.listen(CircleArray, "circles")
        network.start("circle_fit_node")
        network.start("simulated_lidar", sensor=sensor)

        def pairs() -> list[tuple[Any, Any]]:
            return [(s, r) for r in results for s in scans if s.header.stamp == r.header.stamp]

        network.wait(lambda: len(results) >= SCANS and pairs())
        scan, result = pairs()[-1]
    return read_scan(scan), list(result.circles)


def match(cylinder: Cylinder, circles: list[Any]) -> Any:
    """The circle whose centre lies in the cylinder, or None."""
    centre = cylinder.x, cylinder.y
    inside = (c for c in circles if math.dist((c.center.x, c.center.y), centre) < cylinder.radius)
    return next(inside, None)


def print_comparison(room: Scene, circles: list[Any]) -> None:
    print(f"\n{'truth (m)':^22} | {'found (m)':^41} | {'error (mm)':^14}")
    print(f"{'x':>7}{'y':>7}{'radius':>8} | {'x':>7}{'y':>7}{'radius':>8}", end="")
    print(f"{'sigma':>7}{'probability':>12} | centre  radius")
    matches = [match(cylinder, circles) for cylinder in room.cylinders]
    for true, found in zip(room.cylinders, matches, strict=True):
        row = "not found"
        if found is not None:
            x, y, radius = found.center.x, found.center.y, found.radius
            row = (
                f"{x:7.3f}{y:7.3f}{radius:8.3f}{math.sqrt(found.covariance[8]):7.3f}"
                f"{found.probability:12.2f} | {1e3 * math.dist((x, y), (true.x, true.y)):6.1f}"
                f"{1e3 * (radius - true.radius):+8.1f}"
            )
        print(f"{true.x:7.3f}{true.y:7.3f}{true.radius:8.3f} | {row}")
    hits = sum(found is not None for found in matches)
    print(f"\nFound {hits} of {len(matches)} cylinders and {len(circles) - hits} false circles.")


def draw(room: Scene, scan: Scan, circles: list[Any]) -> Figure:
    figure = Figure(figsize=(8, 6.1), layout="constrained")
    axes = figure.add_subplot(aspect="equal")
    axes.set_axis_off()
    points = scan.points()
    for x, y in points[::2]:
        axes.plot([0, x], [0, y], color=RETURNS, alpha=0.07, linewidth=0.8, zorder=0)
    for wall in room.walls:
        axes.plot([wall.x0, wall.x1], [wall.y0, wall.y1], color=TRUTH, linewidth=3, zorder=1)
    for true in room.cylinders:
        truth = axes.add_patch(Circle((true.x, true.y), true.radius, color=TRUTH, linewidth=0))
    returns = axes.scatter(points[:, 0], points[:, 1], s=3, color=RETURNS, linewidths=0, zorder=3)
    legend = {"truth": truth, "laser returns": returns}
    for circle in circles:
        x, y, radius = circle.center.x, circle.center.y, circle.radius
        outline = Circle((x, y), radius, fill=False, color=FOUND, linewidth=1.8, zorder=2)
        legend["circles found, with radius ± σ"] = axes.add_patch(outline)  # noqa: RUF001
        axes.plot(x, y, "+", color=FOUND, markersize=5)
        label = f"{1e3 * radius:.0f} ± {1e3 * np.sqrt(circle.covariance[8]):.1f} mm"
        box = {"boxstyle": "round,pad=0.2", "facecolor": "white", "alpha": 0.85, "linewidth": 0}
        axes.text(x, y - radius - 0.07, label, color=INK, ha="center", va="top", bbox=box)
    legend["lidar"] = axes.plot(0, 0, ">", color=INK, markersize=9)[0]
    figure.legend(legend.values(), legend, loc="outside lower center", ncols=4, frameon=False)
    axes.margins(0.015)
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sensor", choices=SENSORS, default="rplidar")
    parser.add_argument("--picture", type=Path, default=Path("demo.png"))
    options = parser.parse_args()
    print(f"Running a simulated lidar ({options.sensor}) and circle_fit_node ...", flush=True)
    room, (scan, circles) = demo_room(), observe(options.sensor)
    print_comparison(room, circles)
    draw(room, scan, circles).savefig(options.picture, dpi=120)
    print(f"Saved {options.picture.resolve()}")


if __name__ == "__main__":
    main()
