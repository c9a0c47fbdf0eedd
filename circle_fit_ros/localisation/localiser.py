"""The robot's pose on a map of posts, from the circles of each scan."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from circle_fit_ros.config import Config
from circle_fit_ros.detection.results import Detection
from circle_fit_ros.frames.buffer import TransformBuffer, frame_name
from circle_fit_ros.frames.sweep import Sweep
from circle_fit_ros.localisation.belief import Belief
from circle_fit_ros.localisation.finder import Finder
from circle_fit_ros.localisation.follower import Follower
from circle_fit_ros.localisation.landmarks import LandmarkMap
from circle_fit_ros.localisation.matched import matched_circles
from circle_fit_ros.localisation.matching import Matcher
from circle_fit_ros.localisation.motion import planar, yaw_of
from circle_fit_ros.localisation.odometry import Odometry, UnusableScanError
from circle_fit_ros.localisation.posts import Posts
from circle_fit_ros.localisation.results import Fix, Matched, State
from circle_fit_ros.localisation.view import MAX_SPOTS, View

INITIAL_SIGMAS = 0.3, 0.3, 0.15  # m, m and rad, for a pose given with no covariance
LEAST_SIGMAS = 0.05, 0.05, 0.02  # nobody places a robot better
SURE = 2  # matches that fix a pose, so that no search is needed


class Localiser:
    """One for all of a robot's lidars. `latest` is the last scan's result."""

    def __init__(self, config: Config, landmarks: LandmarkMap) -> None:
        self.latest: Fix | None = None
        self._frame, self._base = frame_name(config.map_frame), frame_name(config.base_frame)
        self._odometry = Odometry(config)
        self._matcher = Matcher(Posts(landmarks), MAX_SPOTS)
        self._finder = Finder(self._matcher)
        self._follower: Follower | None = None
        self._loss = ""  # why the last pose was given up
        self._is_finding = False
        if config.initial_pose:
            self.set_pose(*config.initial_pose[:3])  # type: ignore[arg-type]

    def set_pose(
        self, x: float, y: float, yaw: float, covariance: Sequence[float] | None = None
    ) -> None:
        """Starts again from this pose in the map. `covariance` is over (x, y, yaw), row by row."""
        given = np.reshape(np.zeros(9) if covariance is None else covariance, (3, 3))
        if not (np.isfinite([x, y, yaw]).all() and np.isfinite(given).all()):
            raise ValueError("an initial pose and its covariance must be finite")
        variances = np.where(given.diagonal() > 0, given.diagonal(), np.square(INITIAL_SIGMAS))
        matrix = np.diag(np.maximum(variances, np.square(LEAST_SIGMAS)))
        self._follower = Follower(self._matcher, Belief(x, y, yaw, tuple(matrix.flat)))
        self._finder.reset()
        self._loss = ""

    def is_ready(self, transforms: TransformBuffer, scan_frame: str, stamp: int) -> bool:
        """False if the scan should wait for its odometry. Once its time is up, use it anyway."""
        return self._odometry.is_ready(transforms, scan_frame, stamp)

    def update(
        self,
        detections: list[Detection],
        sweep: Sweep,
        transforms: TransformBuffer,
        scan_frame: str,
        time: int,
    ) -> Fix:
        """Takes a scan's circles, doubtful ones too, in its own frame."""
        body = self._odometry.body
        try:
            step = self._odometry.step(sweep, transforms, scan_frame, time)
        except UnusableScanError as error:
            self.latest = self._no_pose(
                self.latest.state if self.latest else "searching", str(error)
            )
            return self.latest
        if body not in ("", self._odometry.body):  # TF has come, so the pose is another frame's
            self._change_body(body, transforms)
        view = View(detections, sweep, step)
        self.latest = self._search(view, self._follow(view))
        return self.latest

    def _change_body(self, old: str, transforms: TransformBuffer) -> None:
        follower, self._follower = self._follower, None
        self._finder.reset()
        chain = transforms.chain(old, self._odometry.body)
        if follower and chain and not follower.doubt:
            pose = planar(*follower.belief.mean()).compose(chain.at(chain.latest()))
            self.set_pose(pose.x, pose.y, yaw_of(pose))

    def _follow(self, view: View) -> Fix | None:
        """The result, if a pose is believed."""
        follower = self._follower
        if follower is None:
            return None
        follower.follow(view)
        if follower.matches < SURE and follower.is_hopeless:
            self._follower = None
            self._loss = follower.doubt or "too few posts have matched for too long"
            return None
        return None if follower.doubt else self._fix(follower, view)

    def _search(self, view: View, fix: Fix | None) -> Fix:
        """Looks for a better pose, unless this scan leaves no doubt."""
        follower = self._follower
        if fix and follower and follower.is_proven and follower.matches >= SURE:
            if self._is_finding:
                self._finder.reset()
            self._is_finding, self._loss = False, ""
            return fix
        self._is_finding = True
        if fix:  # the search matches this scan's circles afresh
            fix = fix._replace(matched=list(fix.matched))
        found = self._finder.offer(view, follower if fix else None)
        if found:
            self._follower, self._loss = found, ""
            self._finder.reset()
            return self._fix(found, view)
        if fix and not self._finder.has_candidate:
            return fix
        loss = follower.doubt if follower else self._loss
        if loss and (follower is None or follower.has_matched):
            return self._no_pose("lost", f"{loss}; {self._finder.reason}")
        return self._no_pose("searching", f"{loss}; {self._finder.reason}".removeprefix("; "))

    def _fix(self, follower: Follower, view: View) -> Fix:
        odometry, pose = self._odometry, follower.filter.pose(view)
        body, odom = planar(pose.x, pose.y, pose.yaw), odometry.origin
        state: State = "tracking" if follower.is_tracking else "coasting"
        return Fix(
            odometry.stamp,
            self._frame,
            odometry.body,
            state,
            "" if follower.is_tracking else "no circle matches a post",
            pose,
            Matched(follower.matches, partial(matched_circles, view, self._matcher.posts, body)),
            follower.filter.residual,
            None if odom is None else body.compose(odom.inverse()),
        )

    def _no_pose(self, state: State, reason: str) -> Fix:
        stamp, body = self._odometry.stamp, self._odometry.body or self._base
        return Fix(stamp, self._frame, body, state, reason, None, [], math.nan, None)
