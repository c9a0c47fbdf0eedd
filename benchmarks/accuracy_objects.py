"""Recall and the honesty of the covariance, with glare, trails, cloth and bark simulated."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from benchmarks.accuracy_scoring import (
    View,
    command_line,
    inside_95,
    match,
    median_mm,
    percent,
    views,
)
from benchmarks.timing import print_table
from circle_fit_ros import Detector
from circle_fit_ros.simulation import REAL_SENSORS, Cylinder, Scene, Sensor, cluttered_room, things

FEWEST_BEAMS = 5


class Sighting(NamedTuple):
    """One cylinder in one scan. The error and `inside` mean nothing unless it was found."""

    kind: str
    beams: int
    found: bool
    radius_error: float = 0.0
    inside: bool = False


def cluttered(sensor: Sensor, rng: np.random.Generator) -> tuple[Scene, Sensor]:
    """One scene in four has no walls."""
    return cluttered_room(rng, walled=rng.random() < 0.75), sensor


@cache
def cluttered_views(name: str, seed: int, scenes: int) -> list[View]:
    return list(views(cluttered, REAL_SENSORS[name], seed, scenes))


def kind_of(scene: Scene, cylinder: Cylinder) -> str:
    surface = scene.surface(cylinder)
    if surface.outline:
        return "legs" if cylinder.radius < 0.08 else "trunk"
    if surface.retro or surface.gloss:
        return "reflector" if surface.retro else "tube"
    return "thin post" if cylinder.radius < 0.04 else "post"


def sightings(all_views: Iterable[View]) -> tuple[list[Sighting], float]:
    """Every cylinder of every view, and the false circles a scan, from one default detector."""
    detector, seen, false = Detector(), [], []
    for scene, _, (scan, labels, _) in all_views:
        circles = detector.detect(scan)
        pairs = match(circles, scene.cylinders, radii=1)
        false.append(len(circles) - len(set(pairs.values())))
        for index, truth in enumerate(scene.cylinders):
            sighting = Sighting(kind_of(scene, truth), int(np.sum(labels == index)), index in pairs)
            if sighting.found:
                circle = circles[pairs[index]]
                error, inside = circle.radius - truth.radius, inside_95(circle, truth)
                sighting = sighting._replace(radius_error=error, inside=inside)
            seen.append(sighting)
    return seen, float(np.mean(false))


def coverage(seen: Sequence[Sighting]) -> float:
    """The share of circles whose 95% ellipsoid holds their cylinder."""
    return float(np.mean([each.inside for each in seen if each.found]))


def _cells(seen: Sequence[Sighting]) -> list[str]:
    errors = [each.radius_error for each in seen if each.found]
    return [
        percent([each.found for each in seen if each.beams >= FEWEST_BEAMS]),
        percent([each.inside for each in seen if each.found]),
        median_mm(errors),
        f"{1000 * np.median(errors):+.1f}" if errors else "",
    ]


def report(seed: int, scenes: int) -> None:
    header = ["Found", "Inside 95%", "Radius error, mm", "Radius bias, mm"]
    results = {name: sightings(cluttered_views(name, seed, scenes)) for name in REAL_SENSORS}
    rows = [[name, *_cells(seen), f"{false:.2f}"] for name, (seen, false) in results.items()]
    print_table(["Sensor", *header, "False a scan"], rows)
    pooled = [each for seen, _ in results.values() for each in seen]
    rows = [[kind, *_cells([s for s in pooled if s.kind == kind])] for kind in things.ROUND_KINDS]
    print_table(["Object", *header], rows)


if __name__ == "__main__":
    report(*command_line(__doc__, scenes=60))
