"""Whether half a minute of misleading scans harms what the detector finds afterwards."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import cycle, islice
from typing import NamedTuple

import numpy as np

from benchmarks.accuracy_scoring import command_line, inside_95, match
from benchmarks.timing import print_table
from circle_fit_ros import Detector, Scan
from circle_fit_ros.simulation import GLOSSY, SENSORS, Scene, box, demo_room, realistic, things

SENSOR, HALL = SENSORS["hokuyo"], Scene(walls=box(0, 0, 10, 10))
NOISE_FREE = replace(SENSOR, noise=0, noise_growth=0, resolution=0, beam_width=0, mixing=0)
# A stretch cycles through a few different scans, since making them is what takes the time.
STRETCH, DIFFERENT_SCANS = round(30 * SENSOR.rate), 50
GRACE, RECALL_SCANS, FEWEST_BEAMS = 5, 10, 8


def _beside(thing: Scene) -> Callable[[np.random.Generator], Scan]:
    scene = HALL + thing
    return lambda rng: SENSOR.scan(scene, rng)


def _constant(distance: float) -> Callable[[np.random.Generator], Scan]:
    geometry = SENSOR.angle_min, SENSOR.angle_increment, SENSOR.range_min, SENSOR.range_max
    return lambda _: Scan(np.full(SENSOR.beams, distance), *geometry)


_shapes = np.random.default_rng(0)
STRETCHES: dict[str, Callable[[np.random.Generator], Scan]] = {
    "An empty room": _beside(Scene()),
    "A true cylinder": _beside(things.post(0, 1.5, 0.15)),
    "A smooth oval, 1.1 to 1": _beside(things.trunk(_shapes, 0, 1.5, 0.16, 1.1, bark=0)),
    "A rough oval, 1.2 to 1": _beside(things.trunk(_shapes, 0, 1.5, 0.16)),
    "A square post": _beside(things.square_post(0, 1.5, 0.12, 0.6)),
    "A bush": _beside(things.bush(_shapes, 0, 0.8, 0.8, leaves=60)),
    "A glossy tube": lambda rng: realistic(SENSOR).scan(
        HALL + things.post(0, 0.5, 0.05, GLOSSY), rng
    ),
    "One constant range": _constant(0.2),
    "No returns": _constant(math.inf),
    "No noise": lambda rng: NOISE_FREE.scan(demo_room(), rng),
    "Five times the noise": lambda rng: replace(SENSOR, noise=0.05).scan(demo_room(), rng),
}


class Aftermath(NamedTuple):
    """`bias` and `coverage` are for a cylinder of radius 0.15 m at 3 m, and NaN if never found.

    `recall` is in the demo room, over the ten scans that follow the first five.
    """

    bias: float
    coverage: float
    recall: float


def aftermath(stretch: str, seed: int, scenes: int) -> Aftermath:
    rng, for_bias, for_recall = np.random.default_rng(seed), Detector(), Detector()
    scans = [STRETCHES[stretch](rng) for _ in range(DIFFERENT_SCANS)]
    for scan in islice(cycle(scans), STRETCH):
        for_bias.detect(scan)
        for_recall.detect(scan)

    # The same scans follow every stretch, so that rows differ only by what was learnt.
    rng, errors = np.random.default_rng(seed + 1), []
    for bearing in rng.uniform(-0.5, 0.5, scenes):
        scene = HALL + things.post(3 * math.cos(bearing), 3 * math.sin(bearing), 0.15)
        circles, (truth,) = for_bias.detect(SENSOR.scan(scene, rng)), scene.cylinders
        for row in match(circles, [truth]).values():
            errors.append((circles[row].radius - truth.radius, inside_95(circles[row], truth)))
    bias, coverage = np.mean(errors, axis=0) if errors else (math.nan, math.nan)

    room, found = demo_room(), []
    for index in range(GRACE + RECALL_SCANS):
        scan, labels, _ = SENSOR.observe(room, rng)
        pairs = match(for_recall.detect(scan), room.cylinders)
        if index >= GRACE:
            shown = np.flatnonzero(np.bincount(labels[labels >= 0]) >= FEWEST_BEAMS)
            found += [each in pairs for each in shown]
    return Aftermath(float(bias), float(coverage), float(np.mean(found)))


def report(seed: int, scenes: int) -> None:
    results = {name: aftermath(name, seed, scenes) for name in STRETCHES}
    rows = [
        [name, f"{1000 * bias:+.1f}", f"{coverage:.0%}", f"{recall:.0%}"]
        for name, (bias, coverage, recall) in results.items()
    ]
    print_table(["After 30 s of", "Radius bias, mm", "Inside 95%", "Found after five scans"], rows)


if __name__ == "__main__":
    report(*command_line(__doc__, scenes=50))
