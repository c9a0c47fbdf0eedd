"""One scan as the report shows it: in the frame of its circles, with why the rest are none."""

from typing import NamedTuple

import numpy as np

from circle_fit_ros import Rejection
from circle_fit_ros.offline.cells import seconds
from circle_fit_ros.offline.report.plots import Points, View, discs, thin
from circle_fit_ros.pipeline import Circle, Result

MAX_POINTS = 1200  # of a scan; also of its long rejected segments
MAX_CIRCLES = 60
MAX_MISSES = 120
_SHORT_SEGMENT = 24  # points; all are drawn, since they may be a missed pole's


class BestCircle(NamedTuple):
    x: float
    y: float
    radius: float


class Miss(NamedTuple):
    """A rejected segment."""

    rejection: Rejection
    points: Points
    circle: BestCircle | None

    @property
    def place(self) -> Points:
        middle: Points = self.points[len(self.points) // 2]
        return middle


class Snapshot(NamedTuple):
    number: int
    elapsed: float  # seconds into the recording
    stamp: str
    result: Result
    sensor: tuple[float, float]
    returns: Points
    circles: list[Circle]
    misses: list[Miss]  # the likeliest circle first
    view: View


def snapshot(number: int, result: Result, origin: int) -> Snapshot:
    """`origin` is the time at which the recording began."""
    everything = result.scan.points()

    def miss(rejection: Rejection) -> Miss:
        points, circle = rejection.points, None
        if len(points) > _SHORT_SEGMENT:
            points = thin(points, MAX_POINTS, of=len(everything))
        if best := rejection.circle:
            ((x, y),) = _placed(np.array([[best.x, best.y]]), result).tolist()
            circle = BestCircle(x, y, best.radius)
        return Miss(rejection, _placed(points, result), circle)

    drawable = (each for each in result.rejections if len(each.points))
    likeliest = sorted(drawable, key=lambda each: (-each.probability, -len(each.points)))
    returns = _placed(thin(everything, MAX_POINTS), result)
    sensor, circles = sensor_place(result), result.circles[:MAX_CIRCLES]
    return Snapshot(
        number,
        (result.message.recorded - origin) / 1e9,
        seconds(result.stamp).decode(),
        result,
        sensor,
        returns,
        circles,
        [miss(each) for each in likeliest[:MAX_MISSES]],
        View(returns, discs(circles), sensor),
    )


def sensor_place(result: Result) -> tuple[float, float]:
    return (result.pose.x, result.pose.y) if result.pose else (0.0, 0.0)


def _placed(points: Points, result: Result) -> Points:
    if (pose := result.pose) is None:
        return points
    axes = np.array([pose.rotate(1, 0, 0)[:2], pose.rotate(0, 1, 0)[:2]])
    placed: Points = points @ axes + (pose.x, pose.y)
    return placed
