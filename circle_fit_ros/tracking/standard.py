"""How much evidence a track needs to be believed round, and so to be published."""

from __future__ import annotations

from typing import TYPE_CHECKING

from circle_fit_ros.config import Config

if TYPE_CHECKING:
    from math import sqrt

    from circle_fit_ros.tracking.evidence import log_odds_of
    from circle_fit_ros.tracking.track import Track
    from circle_fit_ros.tracking.viewer import Viewer
else:
    from cython.cimports.circle_fit_ros.tracking.evidence import log_odds_of
    from cython.cimports.libc.math import sqrt

# The log odds under `min_probability` to which a published track may fall, so that none flickers.
STILL_DOUBT, MOVING_DOUBT = 0.5, 2.0
# A few lucky fits must not name a track, so it needs these log odds over its number of detections.
WARINESS = 6.0
# From afar a square post looks as round as any. So while the robot drives, a still thing needs
# these log odds until it has been seen from that many sides, or has gone out of sight.
UNMISTAKABLE, TELLING_SIDES = 3.0, 8
PAUSE, OUT_OF_SIGHT = 0.5, 3.0  # seconds


class Standard:
    """`threshold` is `min_probability` as log odds."""

    def __init__(self, config: Config) -> None:
        self.threshold, self.fixed = log_odds_of(config.min_probability), bool(config.target_frame)
        self.min_radius, self.max_radius = config.min_radius, config.max_radius

    def judge(self, track: Track, viewer: Viewer) -> None:
        """Sets whether it is believed."""
        if track.believed:
            bar = self.threshold - (MOVING_DOUBT if track.moving else STILL_DOUBT)
        else:
            bar = self.bar_for(track, self.will_tell_more(track, viewer))
        likely = track.evidence.log_odds >= bar
        track.believed = track.confirmed and likely and (track.believed or self.is_sized(track))

    def bar_for(self, track: Track, can_wait: bool) -> float:
        """The log odds that it needs to be published."""
        wariness = max(WARINESS / max(track.evidence.support - 1, 1.0), can_wait * UNMISTAKABLE)
        return max(self.threshold, min(self.threshold, 0.0) + wariness)

    def will_tell_more(self, track: Track, viewer: Viewer) -> bool:
        """Whether the robot is on its way to views of a still thing that will show its outline."""
        driving = self.fixed and viewer.reckoning.rest < PAUSE
        in_view = track.age(viewer.time) < track.presence.viewer.patience(OUT_OF_SIGHT, 2.5)
        return driving and in_view and not track.moving and track.evidence.sides < TELLING_SIDES

    def is_waiting(self, track: Track) -> bool:
        """Whether it would be published, but for the views that were still to come."""
        likely = track.evidence.log_odds >= self.bar_for(track, False)
        return likely and track.confirmed and not track.believed and self.is_sized(track)

    def is_sized(self, track: Track) -> bool:
        """Whether its radius may lie in the range."""
        doubt = 2 * sqrt(track.place.rr)
        return self.min_radius - doubt <= track.place.radius <= self.max_radius + doubt
