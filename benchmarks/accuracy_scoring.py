"""Scores detections against a simulated scene's truth."""

import argparse
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from circle_fit_ros import Config, Detection, Detector, HyperFit, fit_hyper
from circle_fit_ros.simulation import (
    SENSORS,
    Cylinder,
    Observation,
    Scene,
    Sensor,
    open_field,
    random_room,
)

CHI_SQUARE_95 = 7.815  # on three degrees of freedom
SEED = 90_001
NOISY = {name: sensor for name, sensor in SENSORS.items() if sensor.noise}
FEWEST_RETURNS, BULGE_SIGMAS = 6, 3.0


class View(NamedTuple):
    scene: Scene
    sensor: Sensor
    observation: Observation

    def returns_from(self, cylinder: int) -> NDArray[np.float64]:
        """The (n, 2) measured points that truly belong to one cylinder."""
        scan, labels, _ = self.observation
        return np.compress(labels[scan.usable()] == cylinder, scan.points(), axis=0)

    def shows(self, cylinder: int) -> bool:
        """Whether a cylinder has six returns that bulge three sigma beyond their chord."""
        scan, labels, true_ranges = self.observation
        beams = labels == cylinder
        if beams.sum() < FEWEST_RETURNS:
            return False
        x, y, _ = self.scene.cylinders[cylinder]
        # Seen along the bearing of the centre, which also sorts an arc across the seam.
        points = true_ranges[beams] * np.exp(1j * (scan.angles()[beams] - math.atan2(y, x)))
        first, last = points[np.angle(points).argmin()], points[np.angle(points).argmax()]
        bulge = ((points - first) / (last - first)).imag.max() * abs(last - first)
        return bool(bulge >= BULGE_SIGMAS * self.sensor.noise_at(true_ranges[beams].mean()))


def rooms(sensor: Sensor, rng: np.random.Generator) -> tuple[Scene, Sensor]:
    return random_room(rng), sensor


def fields(sensor: Sensor, rng: np.random.Generator) -> tuple[Scene, Sensor]:
    return open_field(rng), sensor


def masked_rooms(sensor: Sensor, rng: np.random.Generator) -> tuple[Scene, Sensor]:
    """Three sectors of 5° to 30° give no return, as behind a robot's own posts."""
    sectors = [(rng.uniform(0, math.tau), math.radians(rng.uniform(5, 30))) for _ in range(3)]
    return random_room(rng), replace(sensor, masked=tuple(sectors))


Setting = Callable[[Sensor, np.random.Generator], tuple[Scene, Sensor]]
SETTINGS: dict[str, Setting] = {"rooms": rooms, "open fields": fields, "masked": masked_rooms}


def views(setting: Setting, sensor: Sensor, seed: int, count: int) -> Iterator[View]:
    """One scan of each of `count` scenes."""
    rng = np.random.default_rng(seed)
    for _ in range(count):
        scene, used = setting(sensor, rng)
        yield View(scene, used, used.observe(scene, rng))


def spread_out(
    sensor: Sensor, rng: np.random.Generator, distances: Sequence[float]
) -> list[tuple[float, float]]:
    """A spot at each distance, each in its own part of the field of view."""
    parts = np.arange(len(distances)) + rng.uniform(0.45, 0.55, len(distances))
    bearings = sensor.angle_min + parts * sensor.beams * sensor.angle_increment / len(distances)
    return [(d * math.cos(b), d * math.sin(b)) for d, b in zip(distances, bearings, strict=True)]


def centre_error(circle: Detection | HyperFit | Cylinder, truth: Cylinder) -> float:
    return math.hypot(circle.x - truth.x, circle.y - truth.y)


def inside_95(circle: Detection, truth: Cylinder) -> bool:
    error = np.subtract((circle.x, circle.y, circle.radius), truth)
    return bool(error @ np.linalg.solve(circle.covariance, error) < CHI_SQUARE_95)


def match(
    circles: Sequence[Detection | Cylinder], cylinders: Sequence[Cylinder], radii: float = 0.5
) -> dict[int, int]:
    """For each cylinder that has one, its nearest circle within 5 cm or this many of its radii."""
    pairs = {}
    for index, truth in enumerate(cylinders):
        errors = [centre_error(circle, truth) for circle in circles]
        if errors and min(errors) < max(0.05, radii * truth.radius):
            pairs[index] = int(np.argmin(errors))
    return pairs


@dataclass
class Score:
    """Errors are rows of (radius, centre), on the cylinders that count and were found."""

    published: int = 0
    true: int = 0
    countable: int = 0
    covered: int = 0
    errors: list[tuple[float, float]] = field(default_factory=list)
    hyper_errors: list[tuple[float, float]] = field(default_factory=list)

    def add(self, view: View, circles: Sequence[Detection]) -> None:
        pairs = match(circles, view.scene.cylinders)
        self.published += len(circles)
        self.true += len(set(pairs.values()))
        for index, truth in enumerate(view.scene.cylinders):
            counts = view.shows(index)
            self.countable += counts
            if index not in pairs:
                continue
            circle = circles[pairs[index]]
            self.covered += inside_95(circle, truth)
            if counts:
                hyper = fit_hyper(view.returns_from(index))
                self.errors.append((abs(circle.radius - truth.radius), centre_error(circle, truth)))
                self.hyper_errors.append(
                    (abs(hyper.radius - truth.radius), centre_error(hyper, truth))
                )

    @property
    def precision(self) -> float:
        return self.true / self.published

    @property
    def recall(self) -> float:
        return len(self.errors) / self.countable

    @property
    def coverage(self) -> float:
        return self.covered / self.true

    @property
    def medians(self) -> NDArray[np.float64]:
        return np.median(self.errors, axis=0)

    @property
    def gains(self) -> NDArray[np.float64]:
        """How many times smaller the median radius and centre errors are than Hyper's."""
        return np.asarray(np.median(self.hyper_errors, axis=0) / self.medians)


def score(all_views: Iterable[View], config: Config) -> Score:
    """Run one detector over all the views, as a node would."""
    detector, total = Detector(config), Score()
    for view in all_views:
        total.add(view, detector.detect(view.observation.scan))
    return total


def percent(outcomes: Sequence[bool]) -> str:
    """A table's cell, which is empty if there were no trials."""
    return f"{np.mean(outcomes):.0%}" if len(outcomes) else ""


def median_mm(errors: Sequence[float]) -> str:
    return f"{1000 * np.median(np.abs(errors)):.1f}" if len(errors) else ""


def command_line(description: str | None, scenes: int) -> tuple[int, int]:
    """The seed and the number of scenes that the user asked for."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("seed", type=int, nargs="?", default=SEED)
    parser.add_argument("--scenes", type=int, default=scenes, help="a case (default: %(default)s)")
    options = parser.parse_args()
    return options.seed, options.scenes
