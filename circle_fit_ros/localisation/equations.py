"""Turns matched circles into linear equations on the state, and reads what is left of them."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from math import sqrt

    from circle_fit_ros.localisation import state as at
    from circle_fit_ros.localisation.belief import Belief
    from circle_fit_ros.localisation.errors import Errors
    from circle_fit_ros.localisation.posts import Posts
    from circle_fit_ros.localisation.state import State
    from circle_fit_ros.localisation.view import Spot, View
else:
    from cython.cimports.circle_fit_ros.localisation import state as at
    from cython.cimports.circle_fit_ros.localisation.belief import Belief
    from cython.cimports.circle_fit_ros.localisation.errors import Errors
    from cython.cimports.circle_fit_ros.localisation.posts import Posts
    from cython.cimports.circle_fit_ros.localisation.state import State
    from cython.cimports.circle_fit_ros.localisation.view import Spot, View
    from cython.cimports.libc.math import sqrt

SLOTS = 128  # the most posts that one scan uses, and whose errors are remembered
OUTLIER = 9.0  # the chi-square from which a match counts for less
OTHER_RADIUS = 16.0  # the chi-square from which a post's radius is not imposed on its circle
ENOUGH = 3  # matches whose residuals say something about their errors


class Equations:
    """Two rows for each post, along its beam and across: `rows @ correction = misses`.

    Each row is divided by its standard deviation. A post keeps its slot from scan to scan, and
    the rows of those not matched now are zero. `new_slots` are those that changed hands.
    `lasting` is the standard deviation of the part of each row's error that lasts.
    """

    def __init__(self, posts: Posts, errors: Errors, state: State) -> None:
        self.posts, self.errors, self.state = posts, errors, state
        self.slot_of = np.full(posts.count, -1, np.intp)
        self.post_in, self.filled_at = np.zeros(SLOTS, np.intp), np.zeros(SLOTS, np.intp)
        self.sigmas, self.shares, self.last = np.zeros((3, 2 * SLOTS))
        self.miss_values = self.misses = np.zeros(2 * SLOTS)
        self.lasting_values = self.lasting = np.zeros((2 * SLOTS, 1))
        self.scans = self.used = self.count = 0
        self.new_slots: list[int] = []
        self.resize()

    def resize(self) -> None:
        self.row_values = self.rows = np.zeros((2 * SLOTS, self.state.size))

    def fill(self, view: View, belief: Belief) -> None:
        """Writes the rows, linearised at the belief's pose."""
        self.scans += 1
        self.count = 0
        self.new_slots.clear()
        self.row_values[: 2 * self.used, :] = 0
        self.miss_values[: 2 * self.used] = 0
        for spot in view.spots:
            if spot.post >= 0 and self.count == SLOTS:
                spot.post = -1
            if spot.post >= 0:
                self.add(view, belief, spot, 2 * self.claim(spot.post))
                self.count += 1

    def claim(self, post: int) -> int:
        slot: int = self.slot_of[post]
        if slot < 0 or self.post_in[slot] != post:
            if self.used < SLOTS:
                slot = self.used
                self.used += 1
            else:
                slot = int(np.argmin(self.filled_at))
            self.slot_of[post], self.post_in[slot] = slot, post
            self.last[2 * slot] = self.last[2 * slot + 1] = 0
            self.new_slots.append(slot)
        self.filled_at[slot] = self.scans
        return slot

    def add(self, view: View, belief: Belief, spot: Spot, row: int) -> None:
        posts, errors, post = self.posts, self.errors, spot.post
        # A known radius tells how far behind the face the centre lies.
        posts.radii.learn(post, spot.radius, spot.var_radius)
        radius, var_radius = posts.radii.best(post)
        surprise, total = radius - spot.radius, spot.var_radius + var_radius
        spot.pull = spot.var_radius / total if surprise**2 < OTHER_RADIUS * total else 0.0
        spot.growth = spot.pull * surprise

        x, y = belief.to_body(posts.x[post], posts.y[post])
        x, y = x - spot.x, y - spot.y
        offset = self.state.mean[self.state.lidar(view.step) + at.OFFSET]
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
        miss += east * (belief.x - state.mean[at.X]) + north * (belief.y - state.mean[at.Y])
        self.miss_values[row] = weight * (miss + lever * (belief.radius - state.mean[at.YAW]))
        rows[row, at.X], rows[row, at.Y] = weight * east, weight * north
        rows[row, at.YAW] = weight * lever
        lag = weight * state.lag(view, spot)
        rows[row, at.VX], rows[row, at.VY], rows[row, at.SPIN] = lag * x, lag * y, lag * lever
        vx, vy, spin = state.velocity(view.step)
        lidar, swept = state.lidar(view.step), view.untimed * (vx * x + vy * y + spin * lever)
        rows[row, lidar + at.SLOPE] = weight * swept * spot.phase
        rows[row, lidar + at.OFFSET] = weight * (x * spot.ux + y * spot.uy)

    def review(self, view: View, gains: NDArray[np.float64], change: NDArray[np.float64]) -> float:
        """Learns from the misses that this change of the state leaves. Returns their RMS."""
        squares = 0.0
        for spot in view.spots:
            if spot.post >= 0:
                row = 2 * self.slot_of[spot.post]
                spot.miss_along = self.review_row(row, gains, change)
                spot.miss_across = self.review_row(row + 1, gains, change)
                squares += spot.miss_along**2 + spot.miss_across**2
        self.errors.settle(self.used)
        if self.count > 1:
            self.errors.hear_correction(change[at.X], change[at.Y], change[at.YAW])
        return sqrt(squares / self.count)

    def review_row(
        self, row: int, gains: NDArray[np.float64], change: NDArray[np.float64]
    ) -> float:
        errors, left, taken = self.errors, self.miss_values[row], 0.0
        for column in range(self.state.size):
            left -= self.row_values[row, column] * change[column]
            taken += self.row_values[row, column] * gains[row, column]
        share = self.shares[row]
        fresh = share * errors.fresh
        self.lasting_values[row, 0] = sqrt(1 - fresh)
        if self.count >= ENOUGH:
            # The state has taken up part of a new error, and three unknowns' worth of lasting ones.
            expected = (1 - fresh) * (1 - 1.5 / self.count) + fresh * (1 - taken)
            errors.hear(row % 2 == 1, share, left**2 / max(expected, 0.1))
            if self.last[row] != 0:
                errors.hear_again(share, left - self.last[row])
        self.last[row] = left
        return float(left * self.sigmas[row])
