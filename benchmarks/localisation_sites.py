"""The places in which localisation and docking are measured."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from benchmarks.localisation_rig import (
    Drift,
    Floats,
    Moment,
    Route,
    clear_of,
    drive,
    posts,
    scatter,
    steered,
)
from circle_fit_ros import Scan
from circle_fit_ros.simulation import REAL_SENSORS, SENSORS, Scene, box
from circle_fit_ros.simulation.surfaces import RETRO

REFLECTOR, THIN_POLE, DOCK_POST = 0.045, 0.04, 0.03  # radii
DOCK_POSTS = (0.0, -0.15, 0.0, 0.15)
AREA_A_POST = 20.0  # m² of a hall


class Site(NamedTuple):
    centres: Floats
    scene: Scene
    route: Route


def hall(rng: np.random.Generator, count: int = 200, seconds: float = 30) -> Site:
    """Reflectors at random in a walled hall, and a winding route through it at 1.5 m/s."""
    height = math.sqrt(count * AREA_A_POST / 1.6)
    route = steered(1.5, lambda time: 0.15 + 0.3 * np.sin(time), (0, -10, 0))
    centres = clear_of(scatter(rng, count + 20, 1.6 * height, height), route, seconds)[:count]
    walls = Scene(walls=box(0, 0, 1.6 * height + 2, height + 2))
    return Site(centres, posts(centres, REFLECTOR, RETRO) + walls, route)


def car_park(rng: np.random.Generator) -> Site:
    """15 thin poles on 20 by 40 m of open ground, and laps round it at 3 m/s."""
    straight, bend = 8.0, math.pi * 7 / 3  # seconds

    def spin(time: Floats) -> Floats:
        # The steering takes a second to turn.
        into = time % (straight + bend)
        return np.asarray(
            3 / 7 * (np.clip(into - straight, 0, 1) + (time > 1) * np.clip(1 - into, 0, 1))
        )

    route = steered(3.0, spin, (-13.5, -7, 0))
    centres = clear_of(scatter(rng, 19, 40, 20), route, 32)[:15]
    return Site(centres, posts(centres, THIN_POLE, RETRO), route)


def car_drive(site: Site, reach: float, rng: np.random.Generator, seconds: float) -> list[Moment]:
    """With odometry that ends metres off, and a SICK that loses the poles beyond `reach`."""
    drift = Drift(scale=0.02, veer=0.003, shift=0.02, turn=0.005)
    sensor = replace(REAL_SENSORS["lms"], range_max=reach)
    return list(drive(site.scene, sensor, site.route, seconds, rng, drift))


def random_starts(rng: np.random.Generator, count: int) -> Iterator[tuple[Site, Iterator[Moment]]]:
    """Two seconds from anywhere in a hall that has one post like its own for each on the map."""
    for index in range(count):
        if index % 50 == 0:
            everything = scatter(rng, 400, 80, 50)
            scene = posts(everything, REFLECTOR, RETRO) + Scene(walls=box(0, 0, 82, 52))
        while True:
            start = rng.uniform((-38, -23, -math.pi), (38, 23, math.pi))
            route = steered(1.0, lambda time: 0.2 + 0 * time, start, 2.2)
            if len(clear_of(everything, route, 2, 0.3)) == len(everything):
                break
        yield Site(everything[:200], scene, route), drive(scene, SENSORS["ld19"], route, 2, rng)


def dock_room() -> Scene:
    """Two posts 30 cm apart at the origin, touching a plate that stands before a wall."""
    plate = box(DOCK_POST + 0.05, 0, 0.1, 0.6)
    return posts(DOCK_POSTS, DOCK_POST) + Scene(walls=plate + box(-2.8, 0.4, 6, 5))


def chair(x: float, y: float, yaw: float, width: float, depth: float, radius: float) -> Scene:
    corners = np.array([complex(i * depth, j * width) / 2 for i in (-1, 1) for j in (-1, 1)])
    legs = complex(x, y) + corners * np.exp(1j * yaw)
    return posts(np.column_stack([legs.real, legs.imag]), radius)


def chair_scans(rng: np.random.Generator, count: int) -> list[Scan]:
    """Of a chair whose legs are as far apart as the dock's posts, and about as thick."""
    room, scans = Scene(walls=box(0, 0, 6, 5)), []
    for _ in range(count):
        x, yaw, depth, radius = rng.uniform((0.6, 0, 0.3, 0.02), (2, math.tau, 0.45, 0.03))
        scans.append(REAL_SENSORS["rplidar"].scan(room + chair(x, 0, yaw, 0.3, depth, radius), rng))
    return scans


def before_dock(rng: np.random.Generator, distance: float) -> Floats:
    """A pose at that distance from the dock, within 20° of its axis and roughly facing it."""
    side = rng.uniform(-0.35, 0.35)
    yaw = side + rng.uniform(-0.3, 0.3)
    return np.array([-distance * math.cos(side), -distance * math.sin(side), yaw])
