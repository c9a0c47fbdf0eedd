"""The circles that matched, as they are published."""

from __future__ import annotations

from typing import TYPE_CHECKING

from circle_fit_ros.tracking.circle import Circle

if TYPE_CHECKING:
    from circle_fit_ros.frames.sweep import arc_start_in, move
    from circle_fit_ros.geometry.gaussian import Gaussian
    from circle_fit_ros.geometry.pose import Pose
    from circle_fit_ros.localisation.posts import Posts
    from circle_fit_ros.localisation.view import View
else:
    from cython.cimports.circle_fit_ros.frames.sweep import arc_start_in, move
    from cython.cimports.circle_fit_ros.geometry.gaussian import Gaussian
    from cython.cimports.circle_fit_ros.geometry.pose import Pose
    from cython.cimports.circle_fit_ros.localisation.posts import Posts
    from cython.cimports.circle_fit_ros.localisation.view import View


def matched_circles(view: View, posts: Posts, body: Pose) -> list[Circle]:
    """The spots that the filter has used, in the map, for a body at that pose."""
    lidar, shape, circles = body.compose(view.step.mount), Gaussian(), []
    for spot in view.spots:
        if spot.post < 0:
            continue
        seen = spot.detection
        shape.read(seen)
        shape.revise(0, 0, 1, spot.growth / spot.var_radius, spot.pull / spot.var_radius)
        move(shape, lidar)
        ux, uy, _ = body.rotate(spot.ux, spot.uy, 0)
        x = posts.x[spot.post] - spot.miss_along * ux + spot.miss_across * uy
        y = posts.y[spot.post] - spot.miss_along * uy - spot.miss_across * ux
        _, _, z = lidar.apply(seen.x, seen.y, 0)
        xy, xr, yr = shape.xy, shape.xr, shape.yr
        covariance = (shape.xx, xy, xr, xy, shape.yy, yr, xr, yr, shape.rr)
        fields = (
            posts.ids[spot.post], x, y, z, shape.radius, covariance, 0.0, 0.0, seen.probability,
            seen.rmse, arc_start_in(lidar, seen), seen.arc_span, seen.beam_count, seen.refined,
            view.stamp,
        )  # fmt: skip
        circles.append(tuple.__new__(Circle, fields))  # Circle(*fields) is several times slower
    return circles
