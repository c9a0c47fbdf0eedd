"""Scenes to scan from the origin."""

import math

import numpy as np

from circle_fit_ros.simulation import things
from circle_fit_ros.simulation.scene import Cylinder, Scene, Wall, box, panel

SENSOR_CLEARANCE = 0.4
TOUCHING_SHARE = 0.2


def demo_room() -> Scene:
    """Six cylinders, one against a wall and one half hidden, with two boxes and a panel."""
    cylinders = (
        Cylinder(1.5, 0.3, 0.15),
        Cylinder(0.5, -0.8, 0.06),
        Cylinder(-1.2, 1.1, 0.30),
        Cylinder(0.6, 1.8, 0.20),
        Cylinder(-0.5, -1.3, 0.12),
        Cylinder(2.3, 0.95, 0.35),
    )
    furniture = (*box(1.9, -1.1, 0.5, 0.5, 0.3), *box(-2.0, -1.1, 0.4, 0.7, -0.2))
    return Scene(cylinders, (*box(0, 0, 5.6, 4.0), *furniture, *panel(-1.8, 0.2, 0.4, 1.3)))


def random_room(rng: np.random.Generator, cylinders: int = 10, clutter: int = 6) -> Scene:
    """A room 6 to 11 m across, with cylinders (some touching its walls), boxes and panels."""
    return _furnish(rng, cylinders, clutter, walled=True)


def open_field(rng: np.random.Generator, cylinders: int = 10, clutter: int = 6) -> Scene:
    """Like `random_room`, but with no walls, so that the background gives no return."""
    return _furnish(rng, cylinders, clutter, walled=False)


def cluttered_room(
    rng: np.random.Generator, round_things: int = 10, decoys: int = 10, *, walled: bool = True
) -> Scene:
    """A room with every kind of round thing, and of thing that might be taken for one."""
    floor = _Floor(rng)
    scene = Scene(walls=floor.walls() if walled else ())
    for kind in rng.choice(things.DECOY_KINDS, decoys):
        scene += things.random_thing(rng, kind, floor.place)
    for kind in rng.choice(things.ROUND_KINDS, round_things):
        scene += things.random_thing(rng, kind, floor.place)
    return scene


class _Floor:
    """A random rectangle round the sensor, which hands out free places."""

    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng
        self.size = rng.uniform(6, 11, 2)
        self.middle = rng.uniform(-0.25, 0.25, 2) * self.size
        self.yaw = rng.uniform(-math.pi, math.pi)
        self.turn = complex(math.cos(self.yaw), math.sin(self.yaw))
        self.taken = [(0j, SENSOR_CLEARANCE)]

    def walls(self) -> tuple[Wall, ...]:
        centre = complex(*self.middle) * self.turn
        return box(centre.real, centre.imag, self.size[0], self.size[1], self.yaw)

    def place(self, radius: float, *, touching: bool = False) -> tuple[float, float]:
        for _ in range(1000):
            spot = self.rng.uniform(-1, 1, 2)
            if touching:
                spot[self.rng.integers(2)] = self.rng.choice([-1, 1])
            centre = complex(*(self.middle + spot * (self.size / 2 - radius))) * self.turn
            if all(abs(centre - other) >= radius + room for other, room in self.taken):
                self.taken.append((centre, radius))
                return centre.real, centre.imag
        raise ValueError(f"the room is full after {len(self.taken) - 1} things")


def _furnish(rng: np.random.Generator, count: int, clutter: int, *, walled: bool) -> Scene:
    floor = _Floor(rng)
    walls = list(floor.walls()) if walled else []
    for _ in range(clutter):
        width, depth = rng.uniform(0.25, 1, 2).tolist()
        heading = rng.uniform(0, math.pi)
        if rng.random() < 0.5:
            walls += box(*floor.place(math.hypot(width, depth) / 2), width, depth, heading)
        else:
            walls += panel(*floor.place(width / 2), width, heading)
    cylinders = [
        Cylinder(*floor.place(radius, touching=rng.random() < TOUCHING_SHARE), radius)
        for radius in rng.uniform(0.04, 0.4, count).tolist()
    ]
    return Scene(tuple(cylinders), tuple(walls))
