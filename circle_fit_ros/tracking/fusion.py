"""Averages the detections of one object without pretending that they are independent.

Beams strike a still object at the same spots scan after scan, so its errors repeat. Detections
are therefore averaged within a viewpoint first, and each viewpoint then counts once.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import hypot

    from circle_fit_ros.geometry.pose import Pose
    from circle_fit_ros.tracking.estimate import Estimate
else:
    from cython.cimports.circle_fit_ros.tracking.estimate import Estimate
    from cython.cimports.libc.math import hypot

NEW_VIEW = 0.05  # a step of the sensor, as a share of the range, that makes a new viewpoint
# The shares of a detection's variance that no averaging removes.
SHARED_IN_VIEW = 0.5
SHARED_BY_VIEWS = 0.3
# A fit's errors curve away from its thin ellipsoid, so where two ellipsoids cross is not to be
# trusted. Each is thickened by this share of its radius's variance.
THICKENING = 0.2
FADING = 0.98  # of older viewpoints at each new one, since odometry drifts
MOVING_MEMORY = 10.0  # detections
STILL_MEMORY = 200.0
SMALLEST_RADIUS = 0.001  # m


class Fusion:
    """`estimate` is the result. A view is the offset from the object to the sensor.

    `present` averages the detections of this viewpoint, `past` the earlier viewpoints, and `mean`
    them all. Their covariances are relative to the radius: a fit that comes out too small also
    claims too small an error, and would otherwise outweigh the rest.
    """

    def __init__(self, seen: Estimate, view_x: float, view_y: float) -> None:
        self.estimate = self.mean = self.present = relative(seen)
        self.past: Estimate | None = None
        self.view_x, self.view_y = view_x, view_y
        self.repeats = self.sharpness = 0.0
        self.past_views = self.past_sharpness = self.past_squares = 0.0
        self.add(seen, view_x, view_y)

    def add(self, seen: Estimate, view_x: float, view_y: float) -> None:
        if hypot(view_x - self.view_x, view_y - self.view_y) > NEW_VIEW * hypot(view_x, view_y):
            self.begin_view(view_x, view_y)
        self.repeats = min(self.repeats + 1, STILL_MEMORY)
        self.present.blend(relative(seen), 1 / self.repeats)

        self.mean = self.present.copy()
        self.mean.scale(share_left(self.mean, SHARED_IN_VIEW, self.repeats))
        self.sharpness = 1 / self.mean.trace()
        views = self.past_views + 1
        if self.past is not None:
            self.mean.blend(self.past, self.past_views / views)
        # One sharp view among many blurred ones is in effect a single view.
        squares = self.past_squares + self.sharpness**2
        effective = (self.past_sharpness + self.sharpness) ** 2 / squares
        shrinkage = share_left(self.mean, SHARED_BY_VIEWS, effective) * effective / views
        self.estimate = self.mean.copy()
        self.estimate.scale(shrinkage * size(self.mean) ** 2)

    def begin_view(self, view_x: float, view_y: float) -> None:
        self.past, self.past_views = self.mean, FADING * (self.past_views + 1)
        self.past_sharpness = FADING * (self.past_sharpness + self.sharpness)
        self.past_squares = FADING**2 * (self.past_squares + self.sharpness**2)
        self.view_x, self.view_y, self.repeats = view_x, view_y, 0.0

    def move_to(self, seen: Estimate, view_x: float, view_y: float) -> None:
        """Forgets where the object was, and keeps what is known of its radius."""
        known = self.present if self.past is None else self.mean
        self.present = relative(seen)
        self.present.assume_radius(known.radius, known.rr)
        self.repeats = min(self.repeats, MOVING_MEMORY) if self.past is None else MOVING_MEMORY
        self.past = None
        self.past_views = self.past_sharpness = self.past_squares = 0.0
        self.view_x, self.view_y = view_x, view_y

    def deflate(self, swelling: float) -> None:
        """Takes out that much more swelling, in radians."""
        self.estimate, self.mean = self.estimate.deflated(swelling), self.mean.deflated(swelling)
        self.present = self.present.deflated(swelling)
        self.past = None if self.past is None else self.past.deflated(swelling)

    def carry(self, shift: Pose) -> None:
        """Moves it all with the frame."""
        self.estimate, self.mean = self.estimate.carried(shift), self.mean.carried(shift)
        self.present = self.present.carried(shift)
        self.past = None if self.past is None else self.past.carried(shift)
        self.view_x, self.view_y, _ = shift.rotate(self.view_x, self.view_y, 0)


def share_left(mean: Estimate, shared: float, count: float) -> float:
    """The share of a variance that averaging leaves. Blur repeats as long as the motion does."""
    shared += (1 - shared) * mean.blur
    return shared + (1 - shared) / count


def relative(seen: Estimate) -> Estimate:
    """A detection as it is weighed."""
    weighed = seen.copy()
    weighed.pad(THICKENING * seen.rr)
    weighed.scale(1 / size(seen) ** 2)
    return weighed


def size(circle: Estimate) -> float:
    return max(circle.radius, SMALLEST_RADIUS)
