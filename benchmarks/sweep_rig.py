"""Simulated drives with each driver's habits of timing, for the benchmark and the tests."""

import cmath
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmarks.tracking_rig import START, TF_PERIOD, Event, Path, scan_message, tf_message
from circle_fit_ros.pipeline import Result
from circle_fit_ros.simulation import REAL_SENSORS, Cylinder, Scene, Sensor, box

POLES = tuple(
    Cylinder(x, y, 0.15) for x, y in [(1.9, 0.6), (-0.7, 2.2), (-1.7, -0.5), (0.6, -1.5), (2, -1.6)]
)
ROOM = Scene(cylinders=POLES, walls=box(0, 0, 9, 9))
CHI_SQUARE_95 = 5.991  # for a centre


@dataclass(frozen=True)
class Driver:
    """The array runs with time (1), against it (-1) or is all of one moment (0), from `start`.

    The stamp is `marks` of the way through the sweep, and then `late(time, rng)` seconds later.
    """

    sensor: Sensor
    direction: int
    marks: float
    start: float = 0.0
    late: Callable[[float, np.random.Generator], float] = lambda *_: 0.0
    claims: float | None = None
    """The duration in the message, if it is not the true one."""

    @property
    def duration(self) -> float:
        share = min(self.sensor.beams * abs(self.sensor.angle_increment) / math.tau, 1)
        return share / self.sensor.rate

    def times(self) -> NDArray[np.float64]:
        """Each beam's time into the sweep."""
        places = (np.arange(self.sensor.beams) + 0.5) / self.sensor.beams
        return (self.direction * (places - self.start)) % 1 * self.duration


def drifting(rate: float) -> Callable[[float, np.random.Generator], float]:
    """The delay of a 10 Hz timer that publishes the last whole sweep, and gains on the motor."""
    return lambda time, _: rate * time % 0.1


DRIVERS = {
    "rplidar": Driver(REAL_SENSORS["rplidar"], -1, 0),
    "rplidar, inverted": Driver(REAL_SENSORS["rplidar"], 1, 0),
    "rplidar, flip_x_axis": Driver(REAL_SENSORS["rplidar"], -1, 0, 0.5),
    "YDLIDAR": Driver(REAL_SENSORS["ld19"], -1, 0, late=lambda *_: 0.012),
    "YDLIDAR, no reversion": Driver(REAL_SENSORS["ld19"], -1, 0, 0.5, lambda *_: 0.012),
    "LDS-01, LDS-02": Driver(REAL_SENSORS["lds01"], -1, 1),
    "urg_node": Driver(REAL_SENSORS["hokuyo"], 1, 1, late=lambda *_: 0.004),
    "urg_node2": Driver(REAL_SENSORS["hokuyo"], 1, 0),
    "sick_scan_xd": Driver(REAL_SENSORS["sick"], 1, 0),
    "pointcloud_to_laserscan": Driver(REAL_SENSORS["ld19"], 0, 0, claims=1 / 30),
    "LD19": Driver(REAL_SENSORS["ld19"], -1, 1, late=drifting(0.013)),
    "STL27L": Driver(REAL_SENSORS["rplidar"], 1, 1, late=drifting(0.004)),
}


def swaying(time: Any) -> tuple[Any, Any, Any]:
    """To and fro on the spot, smoothly, at up to 1.4 rad/s: 1 rad/s as a root mean square."""
    return 0 * time, 0 * time, 1.1 * np.sin(1.3 * time)


def reversing(time: Any) -> tuple[Any, Any, Any]:
    """At 1 rad/s, turning back at once every 2.7 s, while driving round a small loop."""
    return 0.3 * np.sin(time / 2), 0.3 * np.cos(time / 2), abs((time + 1) % 5.4 - 2.7)


def circling(time: Any) -> tuple[Any, Any, Any]:
    """Always the same way, at 1 rad/s."""
    return 0.3 * np.sin(time), 0.3 - 0.3 * np.cos(time), time


def loosely(path: Path) -> Path:
    """Odometry that takes every turn and step for 4% more than it is, and drifts by 0.3°/s."""

    def odometry(time: Any) -> tuple[Any, Any, Any]:
        x, y, yaw = path(time)
        return 1.04 * x, 1.04 * y, 1.04 * yaw + 0.005 * time + 0.001 * np.sin(997 * time)

    return odometry


def with_people(time: float) -> Scene:
    """Three people walk round at up to 1.5 m/s, and one strolls, all well clear of the poles."""
    walks = [(1.0, 0.7, 0), (3.6, -0.4, 2), (3.3, 0.2, 4), (3.9, 0.03, 1)]
    legs = [
        cmath.rect(radius + 0.1 * side, rate * (time + 0.15 * side * math.sin(5 * time)) + phase)
        for radius, rate, phase in walks
        for side in (-1, 1)
    ]
    return Scene(POLES + tuple(Cylinder(leg.real, leg.imag, 0.07) for leg in legs), ROOM.walls)


def drive(
    driver: Driver,
    path: Path,
    seconds: float,
    scene: Callable[[float], Scene] = lambda _: ROOM,
    odometry: Path | None = None,
    seed: int = 0,
    frame: str = "laser",
) -> list[Event]:
    """The scans on a path through `odom`, and the transforms that `odometry` gives for it."""
    rng, events = np.random.default_rng(seed), []
    for time in np.arange(-1, seconds + 1, TF_PERIOD).tolist():
        x, y, yaw = (odometry or path)(time)
        turn = 0, 0, math.sin(yaw / 2), math.cos(yaw / 2)
        events.append((time, "/tf", tf_message("odom", frame, START + time, (x, y, 0), turn)))
    times, duration = driver.times(), driver.duration
    for time in np.arange(0, seconds, 1 / driver.sensor.rate).tolist():
        scan = driver.sensor.scan(scene(time), rng, path(time + times))
        stamp = time + driver.marks * duration + driver.late(time, rng)
        claimed = duration if driver.claims is None else driver.claims
        message = scan_message(scan, START + stamp, frame, claimed)
        events.append((max(stamp, time + duration), "/scan", message))
    return sorted(events, key=lambda event: event[0])


class Misses(NamedTuple):
    """For each circle: its time, its distance from the nearest pole, and whether that pole's
    centre is inside its 95% ellipse."""

    times: NDArray[np.float64]
    distances: NDArray[np.float64]
    inside: NDArray[np.bool_]

    def between(self, start: float, end: float = math.inf) -> "Misses":
        chosen = (self.times >= start) & (self.times < end)
        return Misses(self.times[chosen], self.distances[chosen], self.inside[chosen])


def misses(results: list[Result], poles: tuple[Cylinder, ...] = POLES) -> Misses:
    """Of the circles of a pole's size within 0.7 m of one, which timing alone can explain."""
    times = np.array([result.stamp / 1e9 - START for result in results for _ in result.circles])
    circles = [circle for result in results for circle in result.circles]
    offsets = np.array([[(c.x - pole.x, c.y - pole.y) for pole in poles] for c in circles])
    offset = offsets[np.arange(len(circles)), np.linalg.norm(offsets, axis=2).argmin(axis=1)]
    inverses = np.linalg.inv(np.reshape([c.covariance for c in circles], (-1, 3, 3))[:, :2, :2])
    inside = np.einsum("ni,nij,nj->n", offset, inverses, offset) < CHI_SQUARE_95
    distances = np.linalg.norm(offset, axis=1)
    near = (distances < 0.7) & (np.array([c.radius for c in circles]) > 0.11)
    return Misses(times[near], distances[near], inside[near])
