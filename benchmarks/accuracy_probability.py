"""Whether `probability` means what it says, and what it says of square posts."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from benchmarks.accuracy_objects import cluttered_views
from benchmarks.accuracy_scoring import NOISY, View, command_line, match, percent, spread_out, views
from benchmarks.timing import print_table
from circle_fit_ros import Config, Detection, Detector
from circle_fit_ros.simulation import (
    REAL_SENSORS,
    Decoy,
    Scene,
    Sensor,
    box,
    cluttered_room,
    things,
)

BINS = 10
SQUARE_WIDTHS, SQUARE_BEAMS, SQUARES_A_SCAN = (0.08, 0.1, 0.15, 0.2, 0.3), 9, 5
# A decoy's returns, and a circle fitted to them, lie within this much of its reach.
MARGIN = 0.05
ROUND = "round"


class Claim(NamedTuple):
    """A circle's probability, and what it lay on: `ROUND`, a kind of decoy, or "other"."""

    probability: float
    truth: str


class Bin(NamedTuple):
    lowest: float
    circles: int
    claimed: float
    true: float
    mistaken_for: str


def plain_clutter(sensor: Sensor, rng: np.random.Generator) -> tuple[Scene, Sensor]:
    """A cluttered room in which every round thing is a true, matt cylinder."""
    scene = cluttered_room(rng, walled=rng.random() < 0.75)
    return Scene(scene.cylinders, scene.walls, decoys=scene.decoys), sensor


@cache
def plain_views(name: str, seed: int, scenes: int) -> list[View]:
    return list(views(plain_clutter, NOISY[name], seed, scenes))


def lies_on(circle: Detection, decoy: Decoy) -> bool:
    """Whether the point of the circle that is nearest to the sensor belongs to the decoy."""
    centre = complex(circle.x, circle.y)
    face = centre * (1 - circle.radius / abs(centre))
    return abs(face - complex(decoy.x, decoy.y)) < decoy.reach + MARGIN


def claims(all_views: Iterable[View]) -> list[Claim]:
    """Every circle that one detector offers with `min_probability` 0."""
    detector, found = Detector(Config(min_probability=0)), []
    for scene, _, observation in all_views:
        circles = detector.detect(observation.scan)
        true = set(match(circles, scene.cylinders, radii=1).values())
        for index, circle in enumerate(circles):
            under = (decoy.kind for decoy in scene.decoys if lies_on(circle, decoy))
            found.append(
                Claim(circle.probability, ROUND if index in true else next(under, "other"))
            )
    return found


def calibration(all_claims: Sequence[Claim], bins: int = BINS) -> list[Bin]:
    """The bins of probability that hold any circles."""
    table = []
    for index in range(bins):
        own = [each for each in all_claims if min(int(each.probability * bins), bins - 1) == index]
        if own:
            wrong = Counter(each.truth for each in own if each.truth != ROUND)
            claimed = float(np.mean([each.probability for each in own]))
            commonest = max(wrong, key=wrong.__getitem__, default="")
            table.append(
                Bin(index / bins, len(own), claimed, 1 - wrong.total() / len(own), commonest)
            )
    return table


def square_posts(sensor: Sensor, width: float, seed: int, scenes: int) -> list[float]:
    """The probability given to each square post that nine beams or more hit; 0 for no circle."""
    rng, detector, given = np.random.default_rng(seed), Detector(), []
    nearest = 0.3 + 2 * width
    farthest = np.clip(math.sqrt(2) * width / (SQUARE_BEAMS * sensor.angle_increment), nearest, 4)
    for _ in range(scenes):
        spots = spread_out(sensor, rng, rng.uniform(nearest, farthest, SQUARES_A_SCAN).tolist())
        posts = (things.square_post(*spot, width, rng.uniform(0, math.tau)) for spot in spots)
        scene = sum(posts, Scene(walls=box(0, 0, 10, 10)))
        scan = sensor.scan(scene, rng)
        circles, points = detector.detect(scan), scan.points()
        for post in scene.decoys:
            beams = np.hypot(*(points - (post.x, post.y)).T) < post.reach + MARGIN
            if beams.sum() >= SQUARE_BEAMS:
                given.append(max((c.probability for c in circles if lies_on(c, post)), default=0))
    return given


def report(seed: int, scenes: int) -> None:
    for title, sensors, scanned in (
        ("Real effects", REAL_SENSORS, cluttered_views),
        ("Plain", NOISY, plain_views),
    ):
        pooled = [each for name in sensors for each in claims(scanned(name, seed, scenes))]
        rows = [
            [f"{low:.1f} to {low + 1 / BINS:.1f}", count, f"{claimed:.2f}", f"{true:.2f}", wrong]
            for low, count, claimed, true, wrong in calibration(pooled)
        ]
        print_table([title, "Circles", "Mean probability", "Share true", "Commonest mistake"], rows)

    for title, sensors in ("Real effects", REAL_SENSORS), ("Plain", NOISY):
        cells = {
            name: [square_posts(sensor, width, seed, scenes // 3) for width in SQUARE_WIDTHS]
            for name, sensor in sensors.items()
        }
        pooled_row = [
            np.concatenate(column).tolist() for column in zip(*cells.values(), strict=True)
        ]
        rows = [[name, *map(_shares, row)] for name, row in {**cells, "All": pooled_row}.items()]
        widths = [f"{100 * width:.0f} cm" for width in SQUARE_WIDTHS]
        print_table([f"{title}: squares reported, over 0.9", *widths], rows)


def _shares(given: Sequence[float]) -> str:
    return f"{percent([p > 0 for p in given])}, {percent([p > 0.9 for p in given])}".strip(", ")


if __name__ == "__main__":
    report(*command_line(__doc__, scenes=60))
