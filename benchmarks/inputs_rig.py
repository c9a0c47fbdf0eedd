"""PointCloud2 messages and scenes of poles, for the benchmark of inputs and the tests."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from benchmarks.tracking_rig import START, STORE, tf_message
from circle_fit_ros.pipeline import Circle
from circle_fit_ros.simulation import Cylinder, Scene, box

DATATYPES = {"i1": 1, "u1": 2, "i2": 3, "u2": 4, "i4": 5, "u4": 6, "f4": 7, "f8": 8}
# As Ouster's and Velodyne's drivers pad them.
PADDED = np.dtype(
    {
        "names": ["x", "y", "z", "intensity"],
        "formats": ["<f4"] * 4,
        "offsets": [0, 4, 8, 16],
        "itemsize": 32,
    }
)


def cloud_message(
    points: ArrayLike,
    stamp: float = START,
    frame: str = "lidar",
    layout: "np.dtype[Any]" = PADDED,
    rows: int = 1,
    row_padding: int = 0,
    **others: ArrayLike,
) -> Any:
    """A PointCloud2 of (n, 3) points. `others` fill the layout's other fields."""
    points = np.asarray(points)
    records = np.zeros(len(points), layout)
    fields = []
    for name, (kind, offset, *_) in (layout.fields or {}).items():
        records[name] = (dict(zip("xyz", points.T, strict=False)) | others).get(name, 0)
        field = STORE.types["sensor_msgs/msg/PointField"]
        fields.append(field(name, offset, DATATYPES[kind.str[1:]], 1))
    data = np.pad(records.view(np.uint8).reshape(rows, -1), ((0, 0), (0, row_padding)))
    header = tf_message(frame, "", stamp).transforms[0].header
    sizes = layout[0].byteorder == ">", layout.itemsize, data.shape[1]
    message = STORE.types["sensor_msgs/msg/PointCloud2"]
    return message(header, rows, len(points) // rows, fields, *sizes, data.ravel(), False)


def poles_around(rng: np.random.Generator, walled: bool = True, farthest: float = 7.0) -> Scene:
    """Eight poles of radius 8 to 30 cm, none hiding another, in a hall or in the open."""
    turn = rng.uniform(0, math.tau)
    bearings = turn + np.arange(8) * math.tau / 8 + rng.uniform(-0.15, 0.15, 8)
    places = rng.uniform(1.5, farthest, 8) * np.exp(1j * bearings)
    radii = rng.uniform(0.08, 0.3, 8)
    poles = tuple(map(Cylinder, places.real.tolist(), places.imag.tolist(), radii.tolist()))
    return Scene(poles, box(0, 0, 20, 20, turn) if walled else ())


def compare(circles: list[Circle], poles: tuple[Cylinder, ...]) -> tuple[list[float], int]:
    """Each pole's error in centre or radius, whichever is larger, and the number of other circles.

    A pole with no circle on it has an infinite error.
    """
    errors = []
    for pole in poles:
        near = [
            max(apart, abs(circle.radius - pole.radius))
            for circle in circles
            if (apart := math.hypot(circle.x - pole.x, circle.y - pole.y)) < pole.radius
        ]
        errors.append(min(near, default=math.inf))
    return errors, len(circles) - sum(map(math.isfinite, errors))
