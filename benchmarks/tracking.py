"""The errors of tracks, still and moving: python -m benchmarks.tracking"""

import cmath
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmarks.accuracy_scoring import CHI_SQUARE_95
from benchmarks.recordings import PILLARS, RECORDINGS
from benchmarks.timing import print_table
from benchmarks.tracking_rig import IN_ODOM, START, play, recorded, simulate
from circle_fit_ros.pipeline import Circle, Pipeline
from circle_fit_ros.simulation import (
    REAL_SENSORS,
    SENSORS,
    Cylinder,
    Scene,
    Sensor,
    box,
    random_room,
)

WALLS = box(0, 0, 9, 9, 0)
COMPARISON = ["Circle error", "Track error", "Circles inside", "Tracks inside"]


class Errors(NamedTuple):
    """For each circle, how far it is from the nearest true cylinder."""

    centre: NDArray[np.float64]
    radius: NDArray[np.float64]
    inside: NDArray[np.bool_]
    """Whether that cylinder lies in its 95% ellipsoid."""


def errors(circles: list[Circle], cylinders: list[Cylinder]) -> Errors:
    truth = np.array([(each.x, each.y, each.radius) for each in cylinders])
    offsets = np.reshape([(each.x, each.y, each.radius) for each in circles], (-1, 1, 3)) - truth
    distances = np.hypot(offsets[..., 0], offsets[..., 1])
    offset = offsets[np.arange(len(circles)), distances.argmin(axis=1)]
    inverses = np.linalg.inv(np.reshape([each.covariance for each in circles], (-1, 3, 3)))
    squares = np.einsum("ni,nij,nj->n", offset, inverses, offset)
    return Errors(distances.min(axis=1), abs(offset[:, 2]), squares < CHI_SQUARE_95)


def pillars() -> tuple[int, Errors]:
    """The ids ever published on gazebo-pillars, and the errors of the last tracks."""
    results = play(Pipeline(IN_ODOM), recorded("gazebo-pillars"))
    ids = {track.id for result in results for track in result.tracks or ()}
    return len(ids), errors(results[-1].tracks or [], PILLARS)


def passing(sensor: Sensor, seed: int) -> tuple[int, list[float]]:
    """Two like cylinders pass 0.3 m apart at 1 m/s each, and the nearer hides the farther.

    Returns the changes of id, and the velocity error of every published track.
    """
    rng = np.random.default_rng(seed)
    distance, radius, lead, bearing = rng.uniform([1, 0.1, -0.1, -0.8], [1.6, 0.14, 0.1, 0.8])
    turn = cmath.rect(1, bearing)
    starts = turn * np.array([complex(distance, lead - 1.5), complex(distance + 0.3, 1.5)])
    velocities = turn * np.array([1j, -1j])

    def scene(time: float) -> Scene:
        places = starts + velocities * time
        return Scene(tuple(Cylinder(each.real, each.imag, radius) for each in places), WALLS)

    ids: list[set[int]] = [set(), set()]
    misses = []
    for result in play(Pipeline(IN_ODOM), simulate(sensor, scene, 3, seed=seed)):
        places = starts + velocities * (result.stamp / 1e9 - START)
        for track in result.tracks or ():
            nearest = abs(places - complex(track.x, track.y)).argmin()
            ids[nearest].add(track.id)
            misses.append(abs(complex(track.vx, track.vy) - velocities[nearest]))
    return sum(abs(len(each) - 1) for each in ids) + len(ids[0] & ids[1]), misses


def landmarks(sensor: Sensor, driving: bool, rooms: range) -> tuple[Errors, Errors]:
    """The errors of all circles, and of the tracks after 50 scans, in random rooms."""
    singles, fused, seconds = [], [], 50 / sensor.rate
    pace = 2 * math.pi / seconds if driving else 0.0
    for seed in rooms:
        scene = random_room(np.random.default_rng(seed))
        events = simulate(
            sensor,
            lambda _, scene=scene: scene,  # type: ignore[misc]
            seconds,
            lambda t: (0.3 * np.sin(pace * t), 0.3 * np.cos(pace * t), pace * t),
            seed=seed,
        )
        results, truth = play(Pipeline(IN_ODOM), events), list(scene.cylinders)
        singles.append(errors([each for result in results for each in result.circles], truth))
        fused.append(errors(results[-1].tracks or [], truth))
    single, track = (Errors(*map(np.hstack, zip(*each, strict=True))) for each in (singles, fused))
    return single, track


def _mm(metres: float | np.floating) -> str:
    return f"{1000 * metres:.1f} mm"


def _compared(*both: Errors) -> list[str]:
    medians = [_mm(np.median(each.centre)) for each in both]
    return medians + [f"{each.inside.mean():.0%}" for each in both]


def report_recordings() -> None:
    ids, last = pillars()
    row = ["gazebo-pillars", ids, _mm(last.centre.max()), _mm(last.radius.max())]
    print_table(["Recording", "Ids", "Worst centre error", "Worst radius error"], [row])


def report_passing() -> None:
    rows = []
    for name, sensor in SENSORS.items():
        swaps, misses = zip(*(passing(sensor, seed) for seed in range(100, 130)), strict=True)
        speeds = np.percentile(np.hstack(misses), [50, 99, 100])
        rows.append([name, sum(swaps), *(f"{speed:.3f} m/s" for speed in speeds)])
    print_table(["Sensor", "Id changes", "Median velocity error", "99th percentile", "Worst"], rows)


def report_landmarks() -> None:
    rows = [
        [name, robot, *_compared(*landmarks(sensor, robot == "driving", range(100, 112)))]
        for name, sensor in REAL_SENSORS.items()
        for robot in ("still", "driving")
    ]
    print_table(["Sensor", "Robot", *COMPARISON], rows)


def main() -> None:
    if RECORDINGS.is_dir():
        report_recordings()
    report_passing()
    report_landmarks()


if __name__ == "__main__":
    main()
