"""Circles, tracks and rejected segments as markers for RViz.

Labels are ASCII, which is all that RViz's font has, and avoid spaces, which it draws far too wide.
"""

import math
from typing import TYPE_CHECKING, Any

from circle_fit_ros.messages.canvas import ARROW, CYLINDER, SPHERE_LIST, TEXT, Canvas, Style
from circle_fit_ros.messages.parts import Lookup
from circle_fit_ros.messages.sectors import Sector, Sectors, sector_of

if TYPE_CHECKING:
    from circle_fit_ros.pipeline import Circle, Result

TEXT_SCALE = (0.08, 0.08, 0.08)
CIRCLE = Style("circles", CYLINDER, (0.1, 0.8, 0.4, 0.6), (1.0, 1.0, 0.1))
TRACK = Style("tracks", CYLINDER, (0.2, 0.6, 1.0, 0.6), (1.0, 1.0, 0.1))
HIDDEN_TRACK = TRACK._replace(color=(0.6, 0.6, 0.7, 0.4))
LABEL = Style("labels", TEXT, (1.0, 1.0, 1.0, 1.0), TEXT_SCALE)
VELOCITY = Style("velocity", ARROW, (1.0, 0.5, 0.1, 1.0), (1.0, 0.03, 0.03))
UNCERTAINTY = Style("uncertainty", CYLINDER, (1.0, 0.9, 0.2, 0.8), (1.0, 1.0, 0.12))
REJECTED_COLOR = (1.0, 0.35, 0.3, 1.0)

LABEL_HEIGHT = 0.2  # m above the scan plane, to clear the cylinder
SMALLEST_SCALE = 1e-3  # m; RViz warns about a zero scale
SLOWEST_SHOWN = 0.05  # m/s; below it an arrow would be all head
HIDDEN_AFTER = 300_000_000  # ns unseen until a track is greyed; a missed scan should not blink
ELLIPSE_SIGMAS = 2.4477  # holds 95% of a two-dimensional Gaussian
MOST_POINTS = 32  # shown of a rejected segment


def turn(marker: Any, yaw: float) -> None:
    orientation = marker.pose.orientation
    orientation.z, orientation.w = math.sin(yaw / 2), math.cos(yaw / 2)


class PictureBuilder:
    def __init__(self, lookup: Lookup) -> None:
        self._lookup = lookup
        self._canvas = Canvas(lookup)
        self._sectors = Sectors()

    def clear(self) -> Any:
        """The MarkerArray that erases the picture."""
        self._sectors = Sectors()
        return self._canvas.finish()


class MarkerBuilder(PictureBuilder):
    """Builds the picture of the circles or, when there are tracks, of those."""

    def build(self, result: "Result") -> Any:
        """The MarkerArray that replaces the last one."""
        # Tracks cover their whole frame, whichever sector brought them up to date.
        sector = sector_of(result) if result.tracks is None else Sector(result.frame, 0, math.pi)
        for shown in self._sectors.update(result, sector):
            self._canvas.place(shown.stamp, shown.frame)
            if shown.tracks is None:
                for circle in shown.circles:
                    self._draw(circle, CIRCLE, f"r={circle.radius:.3f}\np={circle.probability:.2f}")
            else:
                for track in shown.tracks:
                    self._draw_track(track, shown.stamp)
        return self._canvas.finish()

    def _draw(self, circle: "Circle", style: Style, label: str) -> None:
        scale = self._canvas.add(style, circle.x, circle.y, circle.z).scale
        scale.x = scale.y = max(2 * circle.radius, SMALLEST_SCALE)
        self._canvas.add(LABEL, circle.x, circle.y, circle.z + LABEL_HEIGHT).text = label

    def _draw_track(self, track: "Circle", stamp: int) -> None:
        label = f"#{track.id}\nr={track.radius:.3f}"
        if (speed := math.hypot(track.vx, track.vy)) >= SLOWEST_SHOWN:
            label += f"\n{speed:.2f}m/s"
            arrow = self._canvas.add(VELOCITY, track.x, track.y, track.z)
            arrow.scale.x = speed  # reaches where the track will be in a second
            turn(arrow, math.atan2(track.vy, track.vx))
        hidden = stamp - track.last_seen > HIDDEN_AFTER
        self._draw(track, HIDDEN_TRACK if hidden else TRACK, label)

        var_x, cov_xy, _, _, var_y, *_ = track.covariance
        mean, spread = (var_x + var_y) / 2, math.hypot((var_x - var_y) / 2, cov_xy)
        ellipse = self._canvas.add(UNCERTAINTY, track.x, track.y, track.z)
        scale = ellipse.scale
        scale.x, scale.y = diameter(mean + spread), diameter(mean - spread)
        turn(ellipse, math.atan2(2 * cov_xy, var_x - var_y) / 2)


def diameter(variance: float) -> float:
    return max(2 * ELLIPSE_SIGMAS * math.sqrt(max(variance, 0.0)), SMALLEST_SCALE)


class RejectionBuilder(PictureBuilder):
    """Builds the picture of the rejected segments, in a namespace for each reason."""

    def build(self, result: "Result") -> Any:
        """The MarkerArray that replaces the last one, in the scan's own frame."""
        new_point = self._lookup("geometry_msgs/msg/Point")
        for shown in self._sectors.update(result, sector_of(result)):
            self._canvas.place(shown.stamp, shown.scan_frame)
            for rejection in shown.rejections:
                points = rejection.points[:: -(-len(rejection.points) // MOST_POINTS)].tolist()
                dots = Style(rejection.reason, SPHERE_LIST, REJECTED_COLOR, (0.03, 0.03, 0.03))
                self._canvas.add(dots, 0.0, 0.0, 0.0).points = [
                    new_point(x=x, y=y) for x, y in points
                ]
                x, y = points[len(points) // 2]
                label = dots._replace(type=TEXT, scale=TEXT_SCALE)
                self._canvas.add(label, x, y, LABEL_HEIGHT).text = "\n".join(dots.namespace.split())
        return self._canvas.finish()
