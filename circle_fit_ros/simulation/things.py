"""Round things, and things that might be taken for them. Each is a scene: add them together."""

import cmath
import math
from collections.abc import Callable
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from circle_fit_ros.simulation.scene import Cylinder, Decoy, Scene, Wall, box, panel
from circle_fit_ros.simulation.surfaces import GLOSSY, PLAIN, RETRO, Surface, uneven_outline

ROUND_KINDS = "post", "thin post", "tube", "reflector", "trunk", "legs"
DECOY_KINDS = "square post", "board", "box", "bush", "curtain"
BARK_RIDGES, CLOTH_FOLDS = 24, 8


def post(x: float, y: float, radius: float, surface: Surface = PLAIN) -> Scene:
    """A true cylinder. `RETRO` makes it a reflector, and `GLOSSY` a shiny tube."""
    cylinder = Cylinder(x, y, radius)
    return Scene((cylinder,), surfaces={cylinder: surface})


def trunk(
    rng: np.random.Generator,
    x: float,
    y: float,
    radius: float,
    ovality: float = 1.2,
    bark: float = 0.005,
) -> Scene:
    """An oval of this mean radius, with axes of `ovality` to 1 and bark of this RMS height."""
    outline = uneven_outline(rng, ovality, bark / radius, BARK_RIDGES)
    return post(x, y, radius, Surface(reflectivity=0.6, outline=outline))


def leg(rng: np.random.Generator, x: float, y: float, radius: float = 0.06) -> Scene:
    """A leg in trousers: oval by up to 1.4 to 1, with folds of 1 to 4 mm."""
    folds = rng.uniform(0.001, 0.004) / radius
    outline = uneven_outline(rng, rng.uniform(1, 1.4), folds, CLOTH_FOLDS)
    return post(x, y, radius, Surface(reflectivity=rng.uniform(0.3, 1), outline=outline))


def legs(rng: np.random.Generator, x: float, y: float) -> Scene:
    """A person's two legs, from touching to a stride apart."""
    radius = rng.uniform(0.05, 0.08)
    step = cmath.rect(radius + rng.uniform(0, 0.4) ** 2, rng.uniform(0, math.tau))
    left, right = complex(x, y) + step, complex(x, y) - step
    return leg(rng, left.real, left.imag, radius) + leg(rng, right.real, right.imag, radius)


def square_post(
    x: float, y: float, width: float, yaw: float = 0.0, surface: Surface = PLAIN
) -> Scene:
    decoy = Decoy("square post", x, y, width, width / math.sqrt(2))
    return _decoy(decoy, box(x, y, width, width, yaw), surface)


def board(x: float, y: float, width: float, yaw: float = 0.0, surface: Surface = PLAIN) -> Scene:
    return _decoy(Decoy("board", x, y, width, width / 2), panel(x, y, width, yaw), surface)


def bush(rng: np.random.Generator, x: float, y: float, width: float, leaves: int = 25) -> Scene:
    """Leaves of 2 to 6 cm, scattered over a disc."""
    spots = complex(x, y) + width / 2 * np.sqrt(rng.random(leaves)) * _turns(rng, leaves)
    halves = rng.uniform(0.01, 0.03, leaves) * _turns(rng, leaves)
    walls = tuple(map(_wall, (spots - halves).tolist(), (spots + halves).tolist()))
    return _decoy(Decoy("bush", x, y, width, width / 2 + 0.03), walls, PLAIN)


def curtain(rng: np.random.Generator, x: float, y: float, width: float, yaw: float = 0.0) -> Scene:
    """A rough flat thing, such as a coat or a row of books: steps of about 15 mm, 5 cm apart."""
    corners = math.ceil(width / 0.05) + 1
    line = np.linspace(-width / 2, width / 2, corners) + 1j * rng.normal(0, 0.015, corners)
    points = (complex(x, y) + line * cmath.rect(1, yaw)).tolist()
    walls = tuple(_wall(start, end) for start, end in pairwise(points))
    return _decoy(Decoy("curtain", x, y, width, float(np.abs(line).max())), walls, PLAIN)


def random_thing(
    rng: np.random.Generator, kind: str, place: Callable[[float], tuple[float, float]]
) -> Scene:
    """A thing of a usual size for its kind. `place` gives a spot with the room asked for."""

    def round_post(smallest: float, largest: float, surface: Surface) -> Scene:
        radius = rng.uniform(smallest, largest)
        return post(*place(radius), radius, surface)

    yaw = rng.uniform(0, math.tau)
    paint = Surface(reflectivity=rng.uniform(0.4, 1.6))
    match kind:
        case "post":
            return round_post(0.04, 0.3, paint)
        case "thin post":
            return round_post(0.02, 0.04, paint)
        case "tube":
            return round_post(0.025, 0.08, GLOSSY)
        case "reflector":
            return round_post(0.03, 0.06, RETRO)
        case "trunk":
            radius, ovality, bark = rng.uniform((0.08, 1, 0.001), (0.3, 1.2, 0.005)).tolist()
            return trunk(rng, *place(1.15 * radius), radius, ovality, bark)
        case "legs":
            return legs(rng, *place(0.3))
        case "square post":
            width = rng.uniform(0.05, 0.3)
            return square_post(*place(0.71 * width), width, yaw, paint)
        case "board":
            width = rng.uniform(0.08, 0.6)
            return board(*place(width / 2), width, yaw, paint)
        case "box":
            width, depth = rng.uniform(0.2, 0.8, 2).tolist()
            reach = math.hypot(width, depth) / 2
            x, y = place(reach)
            return _decoy(Decoy("box", x, y, width, reach), box(x, y, width, depth, yaw), paint)
        case "bush":
            width = rng.uniform(0.2, 0.7)
            return bush(rng, *place(width / 2 + 0.03), width)
        case "curtain":
            width = rng.uniform(0.3, 1.2)
            return curtain(rng, *place(width / 2), width, yaw)
    raise ValueError(f"kind must be one of {', '.join(ROUND_KINDS + DECOY_KINDS)}, not {kind!r}")


def _decoy(decoy: Decoy, walls: tuple[Wall, ...], surface: Surface) -> Scene:
    return Scene((), walls, dict.fromkeys(walls, surface), (decoy,))


def _wall(start: complex, end: complex) -> Wall:
    return Wall(start.real, start.imag, end.real, end.imag)


def _turns(rng: np.random.Generator, count: int) -> NDArray[np.complex128]:
    return np.asarray(np.exp(1j * rng.uniform(0, math.tau, count)))
