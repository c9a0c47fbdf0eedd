"""What the localiser and the dock finder say about a scan. Stamps are in nanoseconds."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, Literal, NamedTuple

from circle_fit_ros.geometry.pose import Pose
from circle_fit_ros.tracking.circle import Circle

State = Literal["searching", "tracking", "coasting", "lost"]


class PlanarPose(NamedTuple):
    """A place and a heading. `covariance` is the 3x3 matrix over (x, y, yaw), row by row."""

    x: float
    y: float
    yaw: float
    covariance: tuple[float, ...]


class Matched(Sequence[Circle]):
    """`count` circles that are made when first read, since most users want only the pose."""

    def __init__(self, count: int, make: Callable[[], list[Circle]]) -> None:
        self._count, self._make = count, make

    @cached_property
    def _circles(self) -> list[Circle]:
        return self._make()

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: Any) -> Any:
        return self._circles[index]

    def __iter__(self) -> Iterator[Circle]:
        return iter(self._circles)

    def __eq__(self, other: object) -> bool:
        return self._circles == other

    def __repr__(self) -> str:
        return repr(self._circles)


class Fix(NamedTuple):
    """Where `child_frame` is in the map's `frame`, or the reason why that is not known."""

    stamp: int
    """The scan's, or the newest so far if the scan came late."""
    frame: str
    child_frame: str
    """base_frame, or the lidar's frame if TF does not know base_frame."""
    state: State
    reason: str
    """A line for the log; empty while tracking."""
    pose: PlanarPose | None
    """None while searching or lost."""
    matched: Sequence[Circle]
    """The circles as measured, placed in `frame`, with the ids of their posts."""
    residual: float
    """The RMS distance of the matched circles from their posts; NaN if there are none."""
    map_to_odom: Pose | None
    """odom_frame in `frame`; None without a pose or without odometry."""


class DockPose(NamedTuple):
    """Where the dock is in `frame`, with x pointing into it."""

    stamp: int
    frame: str
    """base_frame, or the lidar's frame if TF does not link the two."""
    pose: PlanarPose
    z: float
    """The height of the scan in `frame`."""
