"""Runs the localiser and the dock finder. Loaded only if a map or a dock is set."""

from __future__ import annotations

from typing import NamedTuple

from circle_fit_ros.config import Config
from circle_fit_ros.frames.buffer import TransformBuffer
from circle_fit_ros.frames.sweep import Sweep
from circle_fit_ros.localisation.dock import Dock
from circle_fit_ros.localisation.landmarks import LandmarkMap
from circle_fit_ros.localisation.localiser import Localiser
from circle_fit_ros.localisation.map_file import read_map
from circle_fit_ros.localisation.motion import planar
from circle_fit_ros.localisation.results import DockPose, Fix
from circle_fit_ros.pipeline.sensor import Findings

# The map as our own fix places it. It hangs below the robot's frames, under a name of its own, so
# that it never clashes with a map frame on /tf, which may be our own output come back.
OWN_MAP = "(the map as localised)"
_LOCALISER_SETTINGS = ("landmark_map", "initial_pose", "map_frame", "odom_frame", "base_frame")


class Guidance(NamedTuple):
    """What one scan says about where the robot and the dock are."""

    fix: Fix | None
    dock: DockPose | None


class Navigation:
    """One for all sensors. Raises ValueError for a bad map or dock."""

    def __init__(self, config: Config, before: Navigation | None = None) -> None:
        """Keeps as much from `before` as the new settings allow."""
        self._config = config
        self.landmarks: LandmarkMap | None = None
        self.localiser: Localiser | None = None
        self._dock = Dock(config) if config.dock_posts else None
        if before and before._agrees_on(config, "landmark_map"):
            self.landmarks = before.landmarks
        elif config.landmark_map:
            self.landmarks = read_map(config.landmark_map)
        if before and before._agrees_on(config, *_LOCALISER_SETTINGS):
            self.localiser = before.localiser
        else:
            self.restart()

    def restart(self) -> None:
        """Forgets the pose, as a new lap begins."""
        if self.landmarks is not None:
            self.localiser = Localiser(self._config, self.landmarks)

    def is_ready(self, transforms: TransformBuffer, frame: str, stamp: int) -> bool:
        return self.localiser is None or self.localiser.is_ready(transforms, frame, stamp)

    def update(
        self, findings: Findings, sweep: Sweep, transforms: TransformBuffer, time: int
    ) -> Guidance:
        circles, frame = findings.detections + findings.doubtful, findings.frame
        return Guidance(
            self.localiser.update(circles, sweep, transforms, frame, time)
            if self.localiser
            else None,
            self._dock.find(circles, sweep, transforms, frame) if self._dock else None,
        )

    def _agrees_on(self, config: Config, *names: str) -> bool:
        return all(getattr(config, name) == getattr(self._config, name) for name in names)


def link_map(fix: Fix | None, odom_frame: str, transforms: TransformBuffer) -> bool:
    """Enters OWN_MAP into the transforms, if the fix has a pose."""
    if fix is None or fix.pose is None:
        return False
    parent, pose = odom_frame, fix.map_to_odom
    if pose is None:
        x, y, yaw, _ = fix.pose
        parent, pose = fix.child_frame, planar(x, y, yaw)
    transforms.add(parent, OWN_MAP, 0, pose.inverse(), True)
    return True
