"""Scenes to scan from the origin."""

import math

import numpy as np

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


def _furnish(rng: np.random.Generator, count: int, clutter: int, *, walled: bool) -> Scene:
    size = rng.uniform(6, 11, 2)
    middle = rng.uniform(-0.25, 0.25, 2) * size
    yaw = rng.uniform(-math.pi, math.pi)
    turn = complex(math.cos(yaw), math.sin(yaw))
    taken = [(0j, SENSOR_CLEARANCE)]

    def place(radius: float, *, touching: bool = False) -> tuple[float, float]:
        for _ in range(1000):
            spot = rng.uniform(-1, 1, 2)
            if touching:
                spot[rng.integers(2)] = rng.choice([-1, 1])
            centre = complex(*(middle + spot * (size / 2 - radius))) * turn
            if all(abs(centre - other) >= radius + room for other, room in taken):
                taken.append((centre, radius))
                return centre.real, centre.imag
        raise ValueError(f"{count} cylinders and {clutter} other things do not fit in the room")

    centre = complex(*middle) * turn
    walls: list[Wall] = list(box(centre.real, centre.imag, size[0], size[1], yaw)) if walled else []
    for _ in range(clutter):
        width, depth = rng.uniform(0.25, 1, 2).tolist()
        heading = rng.uniform(0, math.pi)
        if rng.random() < 0.5:
            walls += box(*place(math.hypot(width, depth) / 2), width, depth, heading)
        else:
            walls += panel(*place(width / 2), width, heading)
    cylinders = [
        Cylinder(*place(radius, touching=rng.random() < TOUCHING_SHARE), radius)
        for radius in rng.uniform(0.04, 0.4, count).tolist()
    ]
    return Scene(tuple(cylinders), tuple(walls))
