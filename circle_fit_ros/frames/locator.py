"""Holds each scan until the transforms say where it was taken from, or its time is up."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from circle_fit_ros.config import Config
from circle_fit_ros.detection.results import Detection, Rejection
from circle_fit_ros.frames.buffer import TransformBuffer
from circle_fit_ros.frames.clock import RESTART_JUMP, stamp_of
from circle_fit_ros.frames.sweep import Sweep
from circle_fit_ros.geometry.pose import Pose
from circle_fit_ros.pipeline.lap import Sensor
from circle_fit_ros.pipeline.results import Skip

MAX_WAITING = 200  # scans: a second's worth of the fastest sector scanners


@dataclass(slots=True)
class Detected:
    """A scan whose circles have been found, and not yet placed. `time` is its clock's."""

    message: Any
    sensor: Sensor
    arrival: float
    time: int
    sweep: Sweep
    detections: list[Detection]
    rejections: list[Rejection]


class Locator:
    """The transforms, and the scans that are `waiting` for them."""

    def __init__(self) -> None:
        self.waiting: list[Detected] = []
        self._transforms = TransformBuffer()

    def add_transforms(self, message: Any, static: bool) -> None:
        for stamped in message.transforms:
            header, transform = stamped.header, stamped.transform
            shift, turn = transform.translation, transform.rotation
            try:
                pose = Pose(shift.x, shift.y, shift.z, turn.x, turn.y, turn.z, turn.w)
            except ValueError:
                continue  # as in tf2; a scan that needs this link is reported
            self._transforms.add(
                header.frame_id, stamped.child_frame_id, stamp_of(header), pose, static
            )

    def rewind(self, ended: int, stamp: int) -> None:
        """Drops the dynamic transforms of the lap that `ended`, as another begins at `stamp`."""
        # Links that are already nearer to the new time than to the old belong to the new lap.
        self._transforms.forget_beyond(max((stamp + ended) // 2, stamp + RESTART_JUMP))

    def release(self, config: Config, now: float) -> list[Detected | Skip]:
        """The scans that need wait no longer: located, in no need of it, or given up."""
        released: list[Detected | Skip] = []
        queue, self.waiting = self.waiting, []
        for detected in queue:
            if not config.target_frame or self._locate(detected, config):
                released.append(detected)
            elif now - detected.arrival >= config.transform_timeout:
                released.append(self._give_up(detected, config.target_frame))
            else:
                self.waiting.append(detected)
        if len(self.waiting) > MAX_WAITING:
            released.append(self._give_up(self.waiting.pop(0), config.target_frame))
        return released

    def _locate(self, detected: Detected, config: Config) -> bool:
        """Gives the sweep its pose in the target frame, if the transforms are there."""
        message, sweep = detected.message, detected.sweep
        sweep.set_timing(message.time_increment, message.scan_time, config)
        chain = self._transforms.chain(config.target_frame, detected.sensor.frame)
        if chain is None:
            return False
        lacking = chain.lacking(sweep.first, sweep.last)
        # As in tf2, a zero stamp means "the latest", unless a simulation has only just begun.
        if sweep.stamp == 0 and (lacking or detected.time):
            sweep.locate(chain, chain.latest())
        elif not lacking:
            sweep.locate(chain, sweep.stamp)
        return sweep.located

    def _give_up(self, detected: Detected, target: str) -> Skip:
        sweep, source = detected.sweep, detected.sensor.frame
        why = self._transforms.explain(target, source, sweep.first, sweep.last)
        detail = f"no transform from {source!r} to {target!r}: {why}"
        return Skip(sweep.stamp, "no transform", detail)
