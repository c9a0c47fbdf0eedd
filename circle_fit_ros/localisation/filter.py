"""An extended Kalman filter for the pose, whose covariance allows for errors that last.

The filter weighs every scan as if its errors were new. But a post that is wrong on the map, or
reads too near, does so in every scan, and averaging does not remove that. So `traces` keeps how
much of each post's lasting error has gone into the state, and `excess` the covariance that
follows from the same error going in again. The true covariance is `covariance + excess`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from scipy.linalg.lapack import dgesv

from circle_fit_ros.localisation.results import PlanarPose
from circle_fit_ros.localisation.state import LIDAR, WITH_ODOMETRY, WITHOUT_ODOMETRY

if TYPE_CHECKING:
    from math import log, nan

    from circle_fit_ros.localisation import state as at
    from circle_fit_ros.localisation.belief import Belief
    from circle_fit_ros.localisation.equations import ENOUGH, SLOTS, Equations
    from circle_fit_ros.localisation.errors import Errors
    from circle_fit_ros.localisation.motion import Step
    from circle_fit_ros.localisation.posts import Posts
    from circle_fit_ros.localisation.state import State
    from circle_fit_ros.localisation.view import View
else:
    from math import nan

    from cython.cimports.circle_fit_ros.localisation import state as at
    from cython.cimports.circle_fit_ros.localisation.belief import Belief
    from cython.cimports.circle_fit_ros.localisation.equations import ENOUGH, SLOTS, Equations
    from cython.cimports.circle_fit_ros.localisation.errors import Errors
    from cython.cimports.circle_fit_ros.localisation.motion import Step
    from cython.cimports.circle_fit_ros.localisation.posts import Posts
    from cython.cimports.circle_fit_ros.localisation.state import State
    from cython.cimports.circle_fit_ros.localisation.view import View
    from cython.cimports.libc.math import log

LEAST_GATE = 0.012  # m, so that a post that is a little off is still matched
SEEN_ODDS = 4.0  # that a post in view gives a circle
JOLT = 16.0  # the chi-square of a correction from which the motion is taken to have slipped


def symmetric(matrix: NDArray[np.float64]) -> NDArray[np.float64]:
    """Sets the matrix to the mean of itself and its transpose."""
    values = matrix
    for row in range(len(values)):
        for column in range(row):
            values[row, column] = (values[row, column] + values[column, row]) / 2
            values[column, row] = values[row, column]
    return matrix


class PoseFilter:
    """Call `predict` and then `correct` for each scan."""

    def __init__(self, posts: Posts, start: Belief) -> None:
        self.state, self.errors = State(*start.mean()), Errors()
        self.equations = Equations(posts, self.errors, self.state)
        self.covariance = np.pad(np.reshape(start.covariance(), (3, 3)), (0, at.LIDARS - 3))
        self.excess = np.zeros_like(self.covariance)
        self.traces = np.zeros((2 * SLOTS, at.LIDARS))
        self.step: Step | None = None
        self.matches, self.residual = 0, nan

    def predict(self, view: View) -> Belief:
        """Moves on to this scan and readies its spots for matching. Returns the pose to expect."""
        state, step, errors = self.state, view.step, self.errors
        if state.lidar(step) >= state.size:
            self.add_lidars(step.sensor + 1)
        if self.step is None or (self.step.odom is None) != (step.odom is None):
            self.change_motion(step)
        if self.step is not None:
            # Calm motion is believed only while enough posts would show a jolt.
            least = 0.0 if self.equations.count >= ENOUGH else 1.0
            state.set_noise(step, max(errors.shift, least), max(errors.turn, least))
            state.move(step)
            self.values = self.covariance
            for index in range(state.size):
                self.values[index, index] += state.variances[index]
            self.covariance = state.transition.dot(self.covariance).dot(state.transition.T)
        self.step = step
        self.values = self.covariance + self.excess
        self.prepare(view)
        return self.belief()

    def add_lidars(self, count: int) -> None:
        old, size = self.state.size, at.LIDARS + 2 * count
        self.state.resize(size)
        self.equations.resize()
        self.covariance = np.pad(self.covariance, (0, size - old))
        self.covariance[old:, old:] = np.diag(np.resize(LIDAR, size - old) ** 2)
        self.excess = np.pad(self.excess, (0, size - old))
        self.traces = np.pad(self.traces, ((0, 0), (0, size - old)))
        self.identity = np.eye(size)

    def change_motion(self, step: Step) -> None:
        """Forgets what was known of the motion, when odometry comes or goes."""
        motion = slice(at.VX, at.LIDARS)
        for matrix in (self.covariance, self.excess):
            matrix[motion] = matrix[:, motion] = 0
        self.traces[:, motion] = self.state.array[motion] = 0
        sigmas = WITHOUT_ODOMETRY if step.odom is None else WITH_ODOMETRY
        self.covariance[motion, motion] = np.diag(np.square(sigmas))
        self.errors.shift = self.errors.turn = 1
        if self.step is not None and step.odom is not None:  # its first step shows no motion
            self.covariance[:3, :3] += np.diag(np.square(WITHOUT_ODOMETRY[:3])) * step.seconds**2

    def prepare(self, view: View) -> None:
        """Straightens the spots, and says how far from its post each may lie."""
        state, errors, values = self.state, self.errors, self.values
        vx, vy, spin = state.velocity(view.step)
        slope, survey = state.lidar(view.step) + at.SLOPE, max(errors.var_survey, LEAST_GATE**2)
        # Clutter is taken to be spread evenly over bearings and ranges.
        clutter, farthest = max(len(view.spots) - self.equations.count, 0) + 0.5, 1.0
        for spot in view.spots:
            farthest = max(farthest, spot.range)
        for spot in view.spots:
            lag = state.lag(view, spot)
            spot.straighten(vx, vy, spin, lag)
            blur = spot.squared_speed(vx, vy, spin) * (view.untimed * spot.phase) ** 2
            blur *= values[slope, slope]
            blur += lag * lag * (values[at.VX, at.VX] + values[at.SPIN, at.SPIN] * spot.range**2)
            spot.gate_along = max(errors.along, 1.0) * spot.var_along + survey + blur
            spot.gate_across = max(errors.across, 1.0) * spot.var_across + survey + blur
            spot.log_clutter = log(clutter / (SEEN_ODDS * view.field * spot.range * farthest))

    def belief(self) -> Belief:
        """The mean's pose, with the covariance in `values`."""
        belief, mean, values = Belief.__new__(Belief), self.state.mean, self.values
        belief.x, belief.y = mean[at.X], mean[at.Y]
        belief.set_yaw(mean[at.YAW])
        belief.xx, belief.xy, belief.xr = values[0, 0], values[0, 1], values[0, 2]
        belief.yy, belief.yr, belief.rr = values[1, 1], values[1, 2], values[2, 2]
        return belief

    def correct(self, view: View, matched: Belief) -> None:
        """Takes in the spots that have a post. `matched` is about the pose that they give."""
        equations, state = self.equations, self.state
        equations.fill(view, matched)
        self.matches = equations.count
        for slot in equations.new_slots:
            self.traces[2 * slot : 2 * slot + 2] = 0
        used = 2 * equations.used
        traces, carried = self.traces[:used], state.transition
        if not equations.count:
            traces[:] = traces.dot(carried.T)
            self.excess, self.residual = carried.dot(self.excess).dot(carried.T), nan
            return
        self.allow_jolt(matched)
        rows, misses = equations.rows[:used], equations.misses[:used]
        kept = dgesv(self.identity + self.covariance.dot(rows.T.dot(rows)), self.identity)[2]
        self.covariance = symmetric(kept.dot(self.covariance))
        gains, carried = rows.dot(self.covariance), kept.dot(carried)
        correction = misses.dot(gains)
        state.array += correction
        self.residual = equations.review(view, gains, correction)

        old, new = traces.dot(carried.T), equations.lasting[:used] * gains
        again = old.T.dot(new)
        self.excess = symmetric(carried.dot(self.excess).dot(carried.T) + again + again)
        np.add(old, new, out=traces)

    def allow_jolt(self, matched: Belief) -> None:
        """Widens the covariance if the posts put the robot far outside it."""
        expected = self.belief()
        if expected.distance_to(matched) > JOLT:
            jolt = np.array(
                [matched.x - expected.x, matched.y - expected.y, matched.radius - expected.radius]
            )
            self.covariance[:3, :3] += np.outer(jolt, jolt)

    def pose(self, view: View) -> PlanarPose:
        """The pose at the stamp, with its true covariance."""
        self.values = self.covariance + self.excess
        belief = self.belief()
        vx, vy, spin = self.state.velocity(view.step)
        vx, vy = belief.rotate(vx, vy)
        slope = self.state.lidar(view.step) + at.SLOPE
        var_lag = view.lag_sigma**2 + self.values[slope, slope] * view.untimed**2 / 4
        belief.accumulate(vx, vy, spin, var_lag)
        x, y, yaw = belief.mean()
        return PlanarPose(x, y, yaw, belief.covariance())
