"""Says where a scan was taken from, as far as the transforms tell. Stamps are in nanoseconds."""

from __future__ import annotations

from circle_fit_ros.frames.buffer import TransformBuffer
from circle_fit_ros.frames.sweep import Sweep
from circle_fit_ros.geometry.pose import Pose


class Locator:
    """Looks up one frame in another."""

    def __init__(self, transforms: TransformBuffer, target: str, source: str) -> None:
        self._transforms, self._target, self._source = transforms, target, source
        self._chain = transforms.chain(target, source)

    @property
    def latest(self) -> int:
        """The last moment that is known; 0 if the frames are not connected, or never move."""
        return self._chain.latest() if self._chain else 0

    def is_ahead(self, stamp: int) -> bool:
        """Whether the transforms have yet to reach `stamp`, and so any later one."""
        return self._chain is None or 0 < self.latest < stamp

    def pose(self, stamp: int, extrapolate: bool = False) -> Pose | None:
        """As in tf2, a zero stamp means the latest."""
        chain, moment = self._chain, stamp or self.latest
        if chain is None or (chain.lacking(moment, moment) and not extrapolate):
            return None
        return chain.at(moment)

    def locate(self, sweep: Sweep, time: int, last_chance: bool) -> bool:
        """Gives the sweep its poses, if they are known. `time` is that of its sensor's clock.

        At the `last_chance`, the pose at the stamp will do for the whole sweep.
        """
        chain, stamp = self._chain, sweep.stamp
        if chain is None:
            return False
        lacking = chain.lacking(sweep.first, sweep.last)
        # A zero stamp means the latest, unless a simulation has only just begun.
        if stamp == 0 and (lacking or time):
            sweep.locate(chain, chain.latest())
        elif not lacking or (last_chance and not chain.lacking(stamp, stamp)):
            sweep.locate(chain, stamp)
        return sweep.located

    def explain(self, stamp: int) -> str:
        """Why there is no pose at `stamp`."""
        why = self._transforms.explain(self._target, self._source, stamp, stamp)
        return f"no transform from {self._source!r} to {self._target!r}: {why}"
