"""Checks that posts which fit a dock's pattern also stand as a dock's posts do.

Two posts at the right distance are little proof, since furniture and rough walls hold many pairs.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

Places = NDArray[np.complex128]

# In radii:
ON_POST = 1.3  # returns this near to a centre, noise apart, are the post's own
SHOULDER = 4.0  # how far beside the outer posts the way must be clear
THIN = 4.0  # the widest thing that may be another leg

JUMP = 0.06  # m between the ranges of separate things
BEAM_GAP = 0.02  # rad between neighbouring returns of one thing, at most
CROWD = 1.8  # times a pair's width, within which another leg makes it part of a chair
BLOCKED = 0.12  # the share of the returns about the dock that may lie in its way
PLATE = 5  # returns between the posts that make a plate


class Surroundings:
    """A scan's returns in order, the lidar and the posts, all as x + iy in the dock's frame."""

    def __init__(
        self, returns: Places, lidar: complex, posts: Places, radius: float, noise: float
    ) -> None:
        self._returns, self._ranges = returns, np.abs(returns - lidar)
        self._radius, self._stray = radius, 2.5 * noise
        self._apart = np.abs(returns[:, None] - posts).min(axis=1)
        self._is_own = self._apart < ON_POST * radius + self._stray
        self._width = float(np.ptp(posts.imag))
        self._depths = returns.real - posts.real.min()
        self._beside = np.abs(returns.imag - posts.imag.min() - self._width / 2) - self._width / 2

    def is_clear(self) -> bool:
        """Whether the posts stand out: nothing else lies level with them or just before them."""
        margin = SHOULDER * self._radius
        is_about = (self._beside < margin) & (np.abs(self._depths) < self._width / 2 + margin)
        is_level = self._depths < self._radius - self._stray
        return bool(np.sum(is_about & is_level & ~self._is_own) <= BLOCKED * np.sum(is_about))

    def is_plain(self) -> bool:
        """Whether there is open space or a flat plate between the posts."""
        is_between = (self._beside < -self._radius) & (np.abs(self._depths) < self._width)
        plate = self._returns[is_between & ~self._is_own]
        if len(plate) < PLATE:
            return True
        plate = plate - plate.mean()
        slope = plate.real @ plate.imag / (plate.imag @ plate.imag + 1e-12)
        return bool(np.median(np.abs(plate.real - slope * plate.imag)) < self._stray / 2)

    def is_alone(self) -> bool:
        """Whether no other thin thing stands near the posts, in the open or half behind one."""
        returns, ranges = self._returns, self._ranges
        cuts = np.flatnonzero(np.abs(np.diff(returns)) > JUMP + BEAM_GAP * ranges[1:]) + 1
        first, last = np.append(0, cuts), np.append(cuts, len(returns)) - 1
        is_leg = np.abs(returns[last] - returns[first]) < THIN * self._radius
        # A lone return beside a post is a mixed one.
        may_peep = (ranges[first] != ranges[last]) & (self._depths[first] > self._width / 2)
        for end, beside in ((first, first - 1), (last, (last + 1) % len(returns))):
            deeper = ranges[beside] - ranges[end]
            is_far_aside = np.abs(returns[beside] - returns[end]) > 2 * np.abs(deeper)
            is_leg &= (deeper > 0) | is_far_aside | (may_peep & self._is_own[beside])
        apart = self._apart[(first + last) // 2][is_leg]
        return not np.any((apart > THIN * self._radius) & (apart < CROWD * self._width))
