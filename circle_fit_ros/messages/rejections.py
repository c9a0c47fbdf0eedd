"""Rejected segments as markers for RViz: a colour and a namespace for each reason."""

from collections import defaultdict
from itertools import cycle
from typing import TYPE_CHECKING

import numpy as np

from circle_fit_ros.detection.reasons import NAMES
from circle_fit_ros.messages.canvas import SPHERE_LIST, Color, Style
from circle_fit_ros.messages.labels import Label, draw_labels, text_style
from circle_fit_ros.messages.picture import PictureBuilder

if TYPE_CHECKING:
    from circle_fit_ros.pipeline import Result

# Easy to tell apart on RViz's dark ground, and from the scan, the circles and the tracks.
PALETTE: dict[str, Color] = {
    "olive": (0.6, 0.6, 0.15, 1.0),
    "brown": (0.65, 0.4, 0.2, 1.0),
    "lavender": (0.8, 0.72, 1.0, 1.0),
    "teal": (0.1, 0.6, 0.6, 1.0),
    "red": (1.0, 0.25, 0.25, 1.0),
    "orange": (1.0, 0.6, 0.1, 1.0),
    "pink": (1.0, 0.65, 0.75, 1.0),
    "purple": (0.65, 0.35, 0.95, 1.0),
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

    def _draw(self, result: "Result") -> None:
        # Rejections are in the scan's frame, and a marker there would slide as the robot moves.
        dots: defaultdict[str, list[list[float]]] = defaultdict(list)
        labels = []
        for rejection in result.rejections:
            reason, points = rejection.reason, rejection.points
            dots[reason] += points[:: -(-len(points) // MOST_POINTS)].tolist()
            if (probability := getattr(rejection, "probability", 0.0)) >= NEAR_MISS:
                x, y = ((points[0] + points[-1]) / 2).tolist()
                x, y, z = result.pose.apply(x, y, 0.0) if result.pose else (x, y, 0.0)
                reach = float(np.hypot(*(points[-1] - points[0]))) / 2 + DOT[0]
                style = text_style(reason, PALETTE[COLORS[reason]])
                labels.append(Label(f"{reason}\np={probability:.2f}", style, x, y, z, reach))
        pose = result.pose
        origin = (pose.x, pose.y, pose.z) if pose else (0.0, 0.0, 0.0)
        rotation = (pose.qx, pose.qy, pose.qz, pose.qw) if pose else (0.0, 0.0, 0.0, 1.0)
        for reason, places in dots.items():
            style = Style(reason, SPHERE_LIST, PALETTE[COLORS[reason]], DOT)
            marker = self._canvas.add(style, *origin)
            turn = marker.pose.orientation
            turn.x, turn.y, turn.z, turn.w = rotation
            marker.points = self._canvas.points(places)
        draw_labels(self._canvas, labels)
