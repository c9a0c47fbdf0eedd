"""Averages the detections of one object without pretending that they are independent.

Beams strike a still object at the same spots scan after scan, so its errors repeat. Detections
are therefore averaged within a viewpoint first, and each viewpoint then counts once.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import hypot, sqrt

    from circle_fit_ros.tracking.estimate import Estimate
else:
    from cython.cimports.circle_fit_ros.tracking.estimate import Estimate
    from cython.cimports.libc.math import hypot, sqrt

NEW_VIEW = 0.05  # a step of the sensor, as a share of the range, that makes a new viewpoint
# The shares of a detection's variance that no averaging removes.
SHARED_IN_VIEW = 0.75
SHARED_BY_VIEWS = 0.4
FADING = 0.98  # of older viewpoints at each new one, since odometry drifts
MOVING_MEMORY = 10.0  # detections
STILL_MEMORY = 200.0


class Fusion:
    """`estimate` is the result. A view is the offset from the object to the sensor."""

    def __init__(self, seen: Estimate, view_x: float, view_y: float) -> None:
        self.estimate = self.mean = self.present = seen.copy()
        self.past: Estimate | None = None
        self.view_x, self.view_y = view_x, view_y
        self.repeats = 0.0
        self.weight = self.past_weight = 0.0
        self.independent = self.past_independent = 1.0  # one over the effective number of views
        self.add(seen, view_x, view_y)

    def add(self, seen: Estimate, view_x: float, view_y: float) -> None:
        if hypot(view_x - self.view_x, view_y - self.view_y) > NEW_VIEW * hypot(view_x, view_y):
            self.past, self.past_independent = self.mean, self.independent
            self.past_weight = FADING * self.weight
            self.view_x, self.view_y, self.repeats = view_x, view_y, 0.0
        self.repeats = min(self.repeats + 1, STILL_MEMORY)
        self.present.blend(seen, 1 / self.repeats)

        self.mean = self.present.copy()
        self.mean.scale(SHARED_IN_VIEW + (1 - SHARED_IN_VIEW) / self.repeats)
        # Sharper views count for more, so that driving away does not blur a landmark.
        self.weight = self.past_weight + 1 / sqrt(self.mean.xx + self.mean.yy + self.mean.rr)
        old = self.past_weight / self.weight
        self.independent = old**2 * self.past_independent + (1 - old) ** 2
        if self.past is not None:
            self.mean.blend(self.past, old)
        self.estimate = self.mean.copy()
        self.estimate.scale(SHARED_BY_VIEWS + (1 - SHARED_BY_VIEWS) * self.independent)

    def move_to(self, seen: Estimate, view_x: float, view_y: float) -> None:
        """Forgets where the object was, and keeps what is known of its radius."""
        known = self.present if self.past is None else self.mean
        self.present = seen.copy()
        self.present.assume_radius(known.radius, known.rr)
        self.repeats = min(self.repeats, MOVING_MEMORY) if self.past is None else MOVING_MEMORY
        self.past, self.past_weight = None, 0.0
        self.view_x, self.view_y = view_x, view_y
