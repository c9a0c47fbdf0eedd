"""Finds a dock by the pattern of its posts: the matching of a map, turned round."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from circle_fit_ros.config import Config
from circle_fit_ros.detection.results import Detection
from circle_fit_ros.frames.buffer import TransformBuffer, frame_name
from circle_fit_ros.frames.sweep import Sweep
from circle_fit_ros.geometry.pose import Pose
from circle_fit_ros.localisation.belief import Belief
from circle_fit_ros.localisation.landmarks import LandmarkMap
from circle_fit_ros.localisation.matching import Matcher
from circle_fit_ros.localisation.motion import Step
from circle_fit_ros.localisation.posts import Posts
from circle_fit_ros.localisation.results import DockPose, PlanarPose
from circle_fit_ros.localisation.view import MAX_SPOTS, Spot, View

MOST_POSTS = 32
NEAREST_POSTS, FARTHEST_POSTS = 0.02, 20.0  # m apart
BUILT_TO = 0.003  # m, the standard deviation of a post's place on the dock
TOLERANCE = 3.5  # standard deviations
VAGUEST = 0.2  # rad; a heading that is known less well is no answer
CROWD = 1.8  # times the pattern's size, within which a further post makes a pair part of a chair
MARGIN = 3.0  # log odds over the next candidate


class Candidate(NamedTuple):
    """`belief` is the robot's pose in the dock's frame."""

    score: float
    belief: Belief
    members: frozenset[int]


class Dock:
    """Raises ValueError if `config.dock_posts` is no pattern that could be found."""

    def __init__(self, config: Config) -> None:
        self._base = frame_name(config.base_frame)
        pattern = LandmarkMap.of(np.reshape(config.dock_posts, (-1, 2)), config.expected_radius)
        if not 2 <= len(pattern.ids) <= MOST_POSTS:
            raise ValueError(f"dock_posts must give 2 to {MOST_POSTS} posts")
        self._matcher = Matcher(Posts(pattern), MAX_SPOTS)
        places = self._matcher.posts.centres() @ [1, 1j]
        apart = np.abs(places - places[:, None])
        self._size = float(apart.max())
        if np.sort(apart)[:, 1].min() < NEAREST_POSTS or self._size > FARTHEST_POSTS:
            raise ValueError("dock_posts must lie 0.02 to 20 m apart; are they in metres?")
        self._ends = divmod(int(apart.argmax()), len(places))
        self._is_pair = len(places) == 2

    def find(
        self,
        detections: list[Detection],
        sweep: Sweep,
        transforms: TransformBuffer,
        scan_frame: str,
    ) -> DockPose | None:
        """The dock, if this scan's circles show all of its posts and nothing else like them."""
        if len(detections) < 2:
            return None
        chain = transforms.chain(self._base, scan_frame)
        mount = Pose() if chain is None else chain.at(chain.latest())
        spots = View(detections, sweep, Step(mount)).spots
        candidates = sorted(self._candidates(spots), key=lambda each: -each.score)
        if not candidates or candidates[0].score < 0:
            return None
        best = candidates[0]
        if len(candidates) > 1 and candidates[1].score > best.score - MARGIN:
            return None
        frame = scan_frame if chain is None else self._base
        return DockPose(sweep.stamp, frame, _inverse(best.belief), mount.z)

    def _candidates(self, spots: list[Spot]) -> list[Candidate]:
        for spot in spots:
            spot.gate_along = spot.var_along + BUILT_TO**2
            spot.gate_across = spot.var_across + BUILT_TO**2
            spot.log_clutter = -math.log(max(spot.probability, 1e-3))
        places = np.array([complex(spot.x, spot.y) for spot in spots])
        variances = np.array([spot.gate_along + spot.gate_across for spot in spots])
        apart = np.abs(places - places[:, None])
        fits = (apart - self._size) ** 2 < TOLERANCE**2 * (variances + variances[:, None])
        found = []
        for first, second in np.argwhere(fits & (apart > 0)).tolist():
            self._matcher.from_pair(spots, first, second, *self._ends)
            trial = self._matcher.trial
            belief = trial.belief
            if trial.count < self._matcher.posts.count or belief.mean()[0] >= 0:
                continue
            if belief.covariance()[8] > VAGUEST**2 or 2 * trial.misfit > TOLERANCE**2 * (
                trial.count - 1
            ):
                continue
            members = frozenset(index for index in range(len(spots)) if trial.post_of(index) >= 0)
            crowd = np.flatnonzero(np.minimum(apart[first], apart[second]) < CROWD * self._size)
            if self._is_pair and any(spots[i].probability > 0.5 for i in set(crowd) - members):
                continue
            found.append(Candidate(trial.score, belief.copy(), members))
        return found


def _inverse(belief: Belief) -> PlanarPose:
    """The dock in the robot's frame, from the robot in the dock's."""
    x, y = belief.to_body(0, 0)
    yaw = belief.mean()[2]
    c, s = math.cos(yaw), math.sin(yaw)
    slopes = np.array([[-c, -s, y], [s, -c, -x], [0, 0, -1]])
    covariance = slopes @ np.reshape(belief.covariance(), (3, 3)) @ slopes.T
    return PlanarPose(x, y, -yaw, tuple(covariance.ravel().tolist()))
