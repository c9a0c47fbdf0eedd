"""Circles and tracks as markers for RViz."""

import math
from functools import lru_cache
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from circle_fit_ros.messages.canvas import ARROW, CYLINDER, LINE_STRIP, SPHERE_LIST, Style
from circle_fit_ros.messages.labels import Label, text_style
from circle_fit_ros.messages.parts import Lookup, set_yaw
from circle_fit_ros.messages.picture import PictureBuilder
from circle_fit_ros.messages.sectors import Sector, sector_of

if TYPE_CHECKING:
    from circle_fit_ros.pipeline import Circle, Result

CIRCLE = Style("circles", CYLINDER, (0.1, 0.8, 0.4, 0.6), (1.0, 1.0, 0.1))
TRACK = Style("tracks", CYLINDER, (0.2, 0.6, 1.0, 0.6), (1.0, 1.0, 0.1))
HIDDEN_TRACK = TRACK._replace(color=(0.6, 0.6, 0.7, 0.4))
OLD_TRACKS = Style("old tracks", SPHERE_LIST, (0.6, 0.6, 0.7, 1.0), (0.1, 0.1, 0.1))
LABEL = text_style("labels", (1.0, 1.0, 1.0, 1.0))
VELOCITY = Style("velocity", ARROW, (1.0, 0.5, 0.1, 1.0), (1.0, 0.03, 0.03))
UNCERTAINTY = Style("uncertainty", LINE_STRIP, (1.0, 0.9, 0.2, 1.0), (0.008, 1.0, 1.0))

SMALLEST_SCALE = 1e-3  # m; RViz warns about a zero scale
SLOWEST_SHOWN = 0.05  # m/s; below it an arrow would be all head
HIDDEN_AFTER = 300_000_000  # ns unseen until a track is greyed; a missed scan should not blink
MOST_HIDDEN = 30  # tracks drawn in full though out of view: those seen last
ELLIPSE_SIGMAS = 2.4477  # holds 95% of a two-dimensional Gaussian
ELLIPSE_LIFT = 0.06  # m above the scan plane: just over the cylinder's top
CORNERS_BY_ROOT = 1.5  # times the root of the half axis in mm: the outline strays about 2 mm
FEWEST_CORNERS, MOST_CORNERS = 4, 32


class MarkerBuilder(PictureBuilder):
    """Builds the picture of the circles or, when there are tracks, of those."""

    def __init__(self, lookup: Lookup) -> None:
        super().__init__(lookup)
        self._new_point = lookup("geometry_msgs/msg/Point")
        self._outline = lru_cache(maxsize=1024)(self._new_outline)

    def _sector(self, result: "Result") -> Sector:
        # Tracks cover their whole frame, whichever sector brought them up to date.
        return sector_of(result) if result.tracked is None else Sector(result.frame, 0, math.pi)

    def _draw(self, result: "Result") -> list[Label]:
        if (tracks := result.tracks) is not None:
            return self._draw_tracks(tracks, result.stamp)
        return [
            self._draw_body(each, CIRCLE, f"r={each.radius:.3f}\np={each.probability:.2f}")
            for each in result.circles
        ]

    def _draw_tracks(self, tracks: "list[Circle]", stamp: int) -> list[Label]:
        """Those long out of view become dots in one marker, which costs far less."""
        hidden = [track for track in tracks if stamp - track.last_seen > HIDDEN_AFTER]
        hidden.sort(key=attrgetter("last_seen"), reverse=True)
        if old := hidden[MOST_HIDDEN:]:
            dots = self._canvas.add(OLD_TRACKS, 0.0, 0.0, old[0].z)
            dots.points = self._canvas.points([(track.x, track.y) for track in old])
        seen = [track for track in tracks if stamp - track.last_seen <= HIDDEN_AFTER]
        labels = [self._draw_track(track, TRACK) for track in seen]
        return labels + [self._draw_track(track, HIDDEN_TRACK) for track in hidden[:MOST_HIDDEN]]

    def _draw_body(self, circle: "Circle", style: Style, text: str) -> Label:
        scale = self._canvas.add(style, circle.x, circle.y, circle.z).scale
        scale.x = scale.y = max(2 * circle.radius, SMALLEST_SCALE)
        return Label(text, LABEL, circle.x, circle.y, circle.z, circle.radius)

    def _draw_track(self, track: "Circle", style: Style) -> Label:
        text = f"#{track.id}\nr={track.radius:.3f}"
        if (speed := math.hypot(track.vx, track.vy)) >= SLOWEST_SHOWN:
            text += f"\n{speed:.2f}m/s"
            arrow = self._canvas.add(VELOCITY, track.x, track.y, track.z)
            arrow.scale.x = speed  # reaches where the track will be in a second
            set_yaw(arrow.pose.orientation, math.atan2(track.vy, track.vx))

        var_x, cov_xy, _, _, var_y, *_ = track.covariance
        mean, spread = (var_x + var_y) / 2, math.hypot((var_x - var_y) / 2, cov_xy)
        ellipse = self._canvas.add(UNCERTAINTY, track.x, track.y, track.z + ELLIPSE_LIFT)
        ellipse.points = self._outline(half_axis(mean + spread), half_axis(mean - spread))
        set_yaw(ellipse.pose.orientation, math.atan2(2 * cov_xy, var_x - var_y) / 2)
        return self._draw_body(track, style, text)

    def _new_outline(self, along: int, across: int) -> list[Any]:
        """A closed ellipse about the origin, with these half axes in millimetres."""
        corners = 4 * round(CORNERS_BY_ROOT * math.sqrt(along) / 4)  # so that both axes end in one
        corners = min(max(corners, FEWEST_CORNERS), MOST_CORNERS)
        angles = [math.tau * (corner % corners) / corners for corner in range(corners + 1)]
        return [
            self._new_point(x=1e-3 * along * math.cos(angle), y=1e-3 * across * math.sin(angle))
            for angle in angles
        ]


def half_axis(variance: float) -> int:
    """In whole millimetres, so that outlines recur and can be kept."""
    return max(round(1e3 * ELLIPSE_SIGMAS * math.sqrt(max(variance, 0.0))), 1)
