"""Rejected segments as markers for RViz: a colour and a namespace for each reason."""

import math
from collections import defaultdict
from itertools import cycle
from typing import TYPE_CHECKING

from circle_fit_ros.detection.reasons import NAMES
from circle_fit_ros.detection.results import Rejection
from circle_fit_ros.geometry.pose import Pose
from circle_fit_ros.messages.canvas import SPHERE_LIST, Color, Style
from circle_fit_ros.messages.labels import Label, text_style
from circle_fit_ros.messages.picture import PictureBuilder

if TYPE_CHECKING:
    from circle_fit_ros.pipeline import Result

# Easy to tell apart on RViz's dark ground, and from the scan, the circles and the tracks.
PALETTE: dict[str, Color] = {
    "olive": (0.6, 0.6, 0.15, 1.0),
    "orange": (1.0, 0.6, 0.1, 1.0),
    "lavender": (0.8, 0.72, 1.0, 1.0),
    "brown": (0.65, 0.4, 0.2, 1.0),
    "teal": (0.1, 0.6, 0.6, 1.0),
    "purple": (0.65, 0.35, 0.95, 1.0),
    "pink": (1.0, 0.65, 0.75, 1.0),
    "red": (1.0, 0.25, 0.25, 1.0),
    "yellow": (1.0, 0.95, 0.2, 1.0),
    "cyan": (0.3, 0.95, 1.0, 1.0),
    "magenta": (1.0, 0.2, 0.85, 1.0),
    "lime": (0.7, 1.0, 0.3, 1.0),
}
COLORS = dict(zip((name for name in NAMES if name != "accepted"), cycle(PALETTE)))
DOT = (0.03, 0.03, 0.03)  # m
MOST_POINTS = 32  # shown of a segment
NEAR_MISS = 0.1  # the least probability of a segment's best circle that earns it a label


class RejectionBuilder(PictureBuilder):
    """Builds the picture of the rejected segments. Only the near misses get a label."""

    def _draw(self, result: "Result") -> list[Label]:
        # Rejections are in the scan's frame, and a marker there would slide as the robot moves.
        pose = result.pose or Pose()
        dots: defaultdict[str, list[list[float]]] = defaultdict(list)
        for rejection in result.rejections:
            step = math.ceil(len(rejection.points) / MOST_POINTS)
            dots[rejection.reason] += rejection.points[::step].tolist()
        for reason, places in dots.items():
            style = Style(reason, SPHERE_LIST, PALETTE[COLORS[reason]], DOT)
            marker = self._canvas.add(style, pose.x, pose.y, pose.z)
            turn = marker.pose.orientation
            turn.x, turn.y, turn.z, turn.w = pose.qx, pose.qy, pose.qz, pose.qw
            marker.points = self._canvas.points(places)
        return [label(each, pose) for each in result.rejections if each.probability >= NEAR_MISS]


def label(rejection: Rejection, pose: Pose) -> Label:
    reason, (first, last) = rejection.reason, rejection.points[[0, -1]].tolist()
    middle = pose.apply((first[0] + last[0]) / 2, (first[1] + last[1]) / 2, 0.0)
    text, style = (
        f"{reason}\np={rejection.probability:.2f}",
        text_style(reason, PALETTE[COLORS[reason]]),
    )
    return Label(text, style, *middle, math.dist(first, last) / 2 + DOT[0])
