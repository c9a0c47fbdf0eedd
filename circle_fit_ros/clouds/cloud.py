"""The points of a PointCloud2, whatever its layout."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from circle_fit_ros.detection.scan import MAX_POINTS, ScanError

SAMPLE = 2048  # points, enough to find the floor and the pattern of the rays
LAYER_THICKNESS = 0.005  # m
NEAREST, FARTHEST = 0.02, 1e6  # m; drivers put a ray with no return nearer or farther
# PointField's datatypes, which count from 1.
_TYPES = dict(enumerate(["i1", "u1", "i2", "u2", "i4", "u4", "f4", "f8", "i8", "u8"], 1))
_BRIGHTNESS = ("intensity", "intensities", "i", "reflectivity")  # in order of preference
# Spread evenly from 0 to 1 by the golden ratio, so with no period that a lidar's rings could share.
_FRACTIONS = np.sort(np.arange(SAMPLE) * (1 + 5**0.5) / 2 % 1)

Floats = NDArray[np.float32]


class Cloud:
    """`points` is (3, n), in the sensor's frame. No return is NaN, infinite or at the origin."""

    def __init__(self, points: Floats, intensity: NDArray[Any] | None = None) -> None:
        self.points, self.intensity = points, intensity
        count = points.shape[1]
        some = points.take((_FRACTIONS * count).astype(np.intp), 1) if count > SAMPLE else points
        self.sample = _returns(some)
        """A few thousand of the real returns, from all over the cloud."""
        self.returns = self.sample.shape[1] * max(count / SAMPLE, 1.0)
        """About how many there are in all."""

    def is_one_layer(self) -> bool:
        """Whether it is a 2D scan: all at one height, or all at one elevation."""
        return _is_one_layer(self.sample) and _is_one_layer(_returns(self.points))


def read_cloud(message: Any) -> Cloud:
    """The Cloud of a PointCloud2, from rclpy or rosbags. Raises ScanError if it is malformed."""
    count = int(message.height) * int(message.width)
    if count > MAX_POINTS:
        raise ScanError("too many points", f"{count:,} is over the limit of {MAX_POINTS:,}")
    points = np.empty((3, count), np.float32)
    if not count:
        return Cloud(points)
    fields = {field.name.lower(): field for field in message.fields}
    if not fields.keys() >= {"x", "y"}:
        raise ScanError("bad cloud", f"it needs the fields x and y, and has {list(fields)}")
    for row, name in zip(points, "xyz", strict=True):
        values = _view(message, fields[name]) if name in fields else np.zeros(count)
        if values.dtype.kind != "f":
            raise ScanError("bad cloud", f"{name} is an integer field, and not in metres")
        with np.errstate(all="ignore"):
            row.reshape(values.shape)[:] = values
    brightness = next((fields[name] for name in _BRIGHTNESS if name in fields), None)
    return Cloud(points, None if brightness is None else _view(message, brightness).reshape(-1))


def _view(message: Any, field: Any) -> NDArray[Any]:
    """One field of every point, as (height, width), without a copy."""
    if field.datatype not in _TYPES:
        raise ScanError("bad cloud", f"{field.name} has the unknown datatype {field.datatype}")
    kind = np.dtype((">" if message.is_bigendian else "<") + _TYPES[field.datatype])
    height, width, step = int(message.height), int(message.width), int(message.point_step)
    if field.offset + kind.itemsize > step:
        raise ScanError("bad cloud", f"{field.name} ends beyond the point_step of {step}")
    data = np.frombuffer(message.data, np.uint8)
    # Filters that take points out of a cloud often leave row_step at zero, or as it was.
    row_step = max(int(message.row_step), width * step) if height > 1 else 0
    needed = (height - 1) * row_step + width * step
    if len(data) < needed:
        detail = f"{height} by {width} points need {needed:,} bytes, and it has {len(data):,}"
        raise ScanError("bad cloud", detail)
    return np.ndarray((height, width), kind, data, int(field.offset), (row_step, step))


def _returns(points: Floats) -> Floats:
    size = np.abs(points)
    real = (size.max(axis=0) < FARTHEST) & (np.maximum(size[0], size[1]) > NEAREST)
    return np.compress(real, points, axis=1)


def _is_one_layer(points: Floats) -> bool:
    x, y, z = points
    if not len(z) or np.ptp(z) < LAYER_THICKNESS:
        return True
    reach = np.sqrt(x * x + y * y)
    return bool(np.ptp(z - reach * (z.sum() / reach.sum())) < LAYER_THICKNESS)
