"""Turns matched circles into linear equations on the state, and reads what is left of them."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from math import sqrt

    from circle_fit_ros.localisation.belief import Belief
    from circle_fit_ros.localisation.errors import Errors
    from circle_fit_ros.localisation.posts import Posts
    from circle_fit_ros.localisation.state import (
        LIDARS,
       
        OFFSET,
        SLOPE,
        SPIN,
        VX,
        VY,
        YAW,
        State,
        X,
        Y,
    )  # fmt: skip
    from circle_fit_ros.localisation.view import Spot, View
else:
    from cython.cimports.circle_fit_ros.localisation.belief import Belief
    from cython.cimports.circle_fit_ros.localisation.errors import Errors
    from cython.cimports.circle_fit_ros.localisation.posts import Posts
    from cython.cimports.circle_fit_ros.localisation.state import (
        LIDARS,
       
        OFFSET,
        SLOPE,
        SPIN,
        VX,
        VY,
        YAW,
        State,
        X,
        Y,
    )  # fmt: skip
    from cython.cimports.circle_fit_ros.localisation.view import Spot, View
    from cython.cimports.libc.math import sqrt

SLOTS = 128  # the most posts that one scan uses, and whose errors are remembered
OUTLIER = 9.0  # the chi-square from which a match counts for less
OTHER_RADIUS = 16.0  # the chi-square from which a post's radius is not imposed on its circle
ENOUGH = 3  # matches whose residuals say something about their errors


class Equations:
    """Two rows for each post, along its beam and across: `rows @ correction = misses`.

    Each row is divided by its standard deviation. A post keeps its slot from scan to scan, and
    the rows of those not matched now are zero. `fresh` lists the slots that changed hands.
    """

    def __init__(self, posts: Posts, errors: Errors, state: State) -> None:
        self.posts, self.errors, self.state = posts, errors, state
        self.slot_of = np.full(posts.count, -1, np.intp)
        self.post_in, self.filled_at = np.zeros(SLOTS, np.intp), np.zeros(SLOTS, np.intp)
        self.sigmas, self.shares, self.last = np.zeros((3, 2 * SLOTS))
        self.miss_values = self.misses = np.zeros(2 * SLOTS)
        self.scans = self.used = self.count = 0
        self.fresh: list[int] = []
        self.resize()

    def resize(self) -> None:
        self.row_values = self.rows = np.zeros((2 * SLOTS, self.state.size))

    def fill(self, view: View, belief: Belief) -> None:
        """Writes the rows, linearised at the belief's pose."""
        self.scans += 1
        self.count = 0
        self.fresh.clear()
        self.row_values[: 2 * self.used, :] = 0
        self.miss_values[: 2 * self.used] = 0
        for spot in view.spots:
            if spot.post >= 0 and self.count == SLOTS:
                spot.post = -1
            if spot.post >= 0:
                self.add(view, belief, spot, 2 * self.claim(spot.post))
                self.count += 1

    def claim(self, post: int) -> int:
        slot = self.slot_of[post]
        if slot < 0 or self.post_in[slot] != post:
            if self.used < SLOTS:
                slot = self.used
                self.used += 1
            else:
                slot = int(np.argmin(self.filled_at))
            self.slot_of[post], self.post_in[slot] = slot, post
            self.last[2 * slot] = self.last[2 * slot + 1] = 0
            self.fresh.append(slot)
        self.filled_at[slot] = self.scans
        return slot

    def add(self, view: View, belief: Belief, spot: Spot, row: int) -> None:
        posts, errors, post = self.posts, self.errors, spot.post
        # A known radius tells how far behind the face the centre lies.
        surprise, total = posts.radius[post] - spot.radius, spot.var_radius + posts.var_radius[post]
        spot.pull = spot.var_radius / total if surprise**2 < OTHER_RADIUS * total else 0.0
        spot.growth = spot.pull * surprise
        posts.learn_radius(post, spot.radius, spot.var_radius)

        x, y = belief.to_body(posts.x[post], posts.y[post])
        x, y = x - spot.x, y - spot.y
        offset = self.state.mean[LIDARS + 2 * view.step.sensor + OFFSET]
        along = x * spot.ux + y * spot.uy - spot.slope_along * spot.growth - offset
        across = y * spot.ux - x * spot.uy - spot.slope_across * spot.growth
        explained, survey = spot.pull * spot.var_radius, errors.var_survey + posts.var_centre[post]
        own_along = errors.along * (spot.var_along - explained * spot.slope_along**2)
        own_across = errors.across * (spot.var_across - explained * spot.slope_across**2)
        var_along, var_across = max(own_along, 0.0) + survey, max(own_across, 0.0) + survey
        excess = max((along**2 / var_along + across**2 / var_across) / OUTLIER, 1.0)
        self.shares[row], self.shares[row + 1] = 1 - survey / var_along, 1 - survey / var_across
        self.sigmas[row], self.sigmas[row + 1] = sqrt(excess * var_along), sqrt(excess * var_across)
        self.write(row, view, belief, spot, spot.ux, spot.uy, along)
        self.write(row + 1, view, belief, spot, -spot.uy, spot.ux, across)

    def write(
        self, row: int, view: View, belief: Belief, spot: Spot, x: float, y: float, miss: float
    ) -> None:
        """The equation for the direction (x, y) of the body, in which the post is `miss` away."""
        state, rows, weight = self.state, self.row_values, 1 / self.sigmas[row]
        east, north = belief.rotate(x, y)
        lever = spot.x * y - spot.y * x
        miss += east * (belief.x - state.mean[X]) + north * (belief.y - state.mean[Y])
        self.miss_values[row] = weight * (miss + lever * (belief.radius - state.mean[YAW]))
        rows[row, X], rows[row, Y], rows[row, YAW] = weight * east, weight * north, weight * lever
        lag = weight * state.lag(view, spot)
        rows[row, VX], rows[row, VY], rows[row, SPIN] = lag * x, lag * y, lag * lever
        vx, vy, spin = state.velocity(view.step)
        swept = weight * view.untimed * (vx * x + vy * y + spin * lever)
        lidar = LIDARS + 2 * view.step.sensor
        rows[row, lidar + SLOPE] = swept * spot.phase
        rows[row, lidar + OFFSET] = weight * (x * spot.ux + y * spot.uy)

    def review(self, view: View, left: NDArray[np.float64], taken: NDArray[np.float64]) -> float:
        """Learns from the misses that are `left`, and returns their RMS in metres.

        `taken` is the share of each row's random error that went into the state.
        """
        errors, squares = self.errors, 0.0
        kept = 1 - 1.5 / self.count  # of a lasting error, after three unknowns have been fitted
        for spot in view.spots:
            if spot.post < 0:
                continue
            first = 2 * self.slot_of[spot.post]
            spot.miss_along = left[first] * self.sigmas[first]
            spot.miss_across = left[first + 1] * self.sigmas[first + 1]
            squares += spot.miss_along**2 + spot.miss_across**2
            for row in range(first, first + 2):
                if self.count >= ENOUGH:
                    expected = errors.lasting * kept + (1 - errors.lasting) * (1 - taken[row])
                    errors.hear(row > first, self.shares[row], left[row] ** 2 / max(expected, 0.1))
                    if self.last[row] != 0:
                        errors.hear_again(self.last[row], left[row])
                self.last[row] = left[row]
        errors.settle(self.used)
        return sqrt(squares / self.count)
