"""Holds each scan until the transforms say where it was taken from, or its time is up."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from circle_fit_ros.config import Config
from circle_fit_ros.frames.buffer import TransformBuffer
from circle_fit_ros.frames.clock import RESTART_JUMP, stamp_of
from circle_fit_ros.frames.sweep import Sweep
from circle_fit_ros.geometry.pose import Pose

MAX_WAITING = 200  # scans: a second's worth of the fastest sector scanners


Load = TypeVar("Load")


@dataclass(slots=True)
class Waiting(Generic[Load]):
    """A sweep that has yet to be placed, and its owner's `load`. `time` is its clock's."""

    load: Load
    frame: str
    arrival: float
    time: int
    sweep: Sweep
    time_increment: float
    scan_time: float
    failure: str = ""


class Locator(Generic[Load]):
    """The transforms, and the scans that are `waiting` for them."""

    def __init__(self) -> None:
        self.waiting: list[Waiting[Load]] = []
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

    def release(self, config: Config, now: float) -> list[Waiting[Load]]:
        """The scans that need wait no longer: located, in no need of it, or given up."""
        released: list[Waiting[Load]] = []
        queue, self.waiting = self.waiting, []
        for waiting in queue:
            if not config.target_frame or self._locate(waiting, config):
                released.append(waiting)
            elif now - waiting.arrival >= config.transform_timeout:
                released.append(self._give_up(waiting, config.target_frame))
            else:
                self.waiting.append(waiting)
        if len(self.waiting) > MAX_WAITING:
            released.append(self._give_up(self.waiting.pop(0), config.target_frame))
        return released

    def _locate(self, waiting: Waiting[Load], config: Config) -> bool:
        """Gives the sweep its pose in the target frame, if the transforms are there."""
        sweep = waiting.sweep
        sweep.set_timing(waiting.time_increment, waiting.scan_time, config)
        chain = self._transforms.chain(config.target_frame, waiting.frame)
        if chain is None:
            return False
        lacking = chain.lacking(sweep.first, sweep.last)
        # As in tf2, a zero stamp means "the latest", unless a simulation has only just begun.
        if sweep.stamp == 0 and (lacking or waiting.time):
            sweep.locate(chain, chain.latest())
        elif not lacking:
            sweep.locate(chain, sweep.stamp)
        return sweep.located

    def _give_up(self, waiting: Waiting[Load], target: str) -> Waiting[Load]:
        sweep, source = waiting.sweep, waiting.frame
        why = self._transforms.explain(target, source, sweep.first, sweep.last)
        waiting.failure = f"no transform from {source!r} to {target!r}: {why}"
        return waiting
