"""Follows circles through a few seconds of scans, to see how still things seem to move.

Points of the plane are complex numbers here, and times are seconds from the newest scan.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from circle_fit_ros.detection.results import Detection
from circle_fit_ros.frames.buffer import Chain

Floats = NDArray[np.float64]
Points = NDArray[np.complex128]

MAX_CIRCLES, MAX_TRAILS = 16, 6  # the nearest of a scan, and the longest trails: more add little
NEAREST = 0.3  # m; a circle nearer than this may be part of the robot
SLACK = 0.08  # m; how far a still thing's centre may seem to move for reasons other than timing
LONGEST_JUMP = 3.0  # sweeps' worth of motion by which timing may move a circle between scans
FEWEST_SIGHTINGS = 6


class View(NamedTuple):
    """What one scan saw. `moment` is its stamp, in nanoseconds."""

    moment: int
    detections: list[Detection]
    beams: int


class Path(NamedTuple):
    """The sensor's position and unwrapped heading in the target frame."""

    times: Floats
    positions: Points
    headings: Floats


class Trails(NamedTuple):
    """A row for each thing, and a column for each view.

    `rays` run from the sensor to the circle, as placed at the stamp. `places` say where in the
    array it was. `variances` are those of its bearing. Entries that are not `seen` mean nothing.
    """

    seen: NDArray[np.bool_]
    rays: Points
    places: Floats
    variances: Floats


def sample_path(chain: Chain, moments: range | list[int], newest: int) -> Path:
    poses = [chain.at(moment) for moment in moments]
    ahead = np.array([complex(*pose.rotate(1, 0, 0)[:2]) for pose in poses])
    positions = np.array([complex(pose.x, pose.y) for pose in poses])
    return Path((np.array(moments) - newest) * 1e-9, positions, np.unwrap(np.angle(ahead)))


def follow(views: list[View], stamps: Path, upside_down: bool, sweep: float) -> Trails:
    """The longest trails that may be of still things. `stamps` is the path at the views' stamps."""
    steps = np.diff(stamps.times)
    turn = LONGEST_JUMP * sweep * np.max(np.abs(np.diff(stamps.headings)) / steps)
    travel = sweep * np.max(np.abs(np.diff(stamps.positions)) / steps)
    slack = SLACK + LONGEST_JUMP * travel

    tips = np.empty(0, np.complex128)  # where each trail was last seen
    sightings = []
    for view, position, heading in zip(views, stamps.positions, stamps.headings, strict=True):
        rays, places, variances = _read(view)
        rays = (rays.conj() if upside_down else rays) * np.exp(1j * heading)
        rows = _match(tips - position, rays, slack, turn)
        new = rows < 0
        rows[new] = len(tips) + np.arange(new.sum())
        tips = np.concatenate([tips, rays[new]])
        tips[rows] = position + rays
        sightings.append((rows, rays, places, variances))

    shape = len(tips), len(views)
    trails = Trails(np.zeros(shape, bool), np.ones(shape, complex), np.zeros(shape), np.ones(shape))
    for column, (rows, *values) in enumerate(sightings):
        for table, value in zip(trails, (True, *values), strict=True):
            table[rows, column] = value
    counts = trails.seen.sum(axis=1)
    is_still = _may_be_still(trails, stamps, SLACK / 2 + travel)
    rows = np.flatnonzero(is_still & (counts >= max(FEWEST_SIGHTINGS, len(views) // 3)))
    rows = rows[np.argsort(-counts[rows], kind="stable")[:MAX_TRAILS]]
    return Trails(trails.seen[rows], trails.rays[rows], trails.places[rows], trails.variances[rows])


def centres(trails: Trails, stamps: Path) -> Points:
    """Each trail's mean position, as a column."""
    return _mean(trails.rays + stamps.positions, trails.seen)


def _may_be_still(trails: Trails, stamps: Path, slack: float) -> NDArray[np.bool_]:
    expected, to_sensor = centres(trails, stamps) - stamps.positions, np.exp(-1j * stamps.headings)
    # Turning moves nothing toward the sensor or away from it, whatever the timing.
    keeps_range = _spread(np.abs(trails.rays) - np.abs(expected), trails.seen) < slack
    # A mast, or someone who walks along, stays put in the scan.
    seen_moving, expected_moving = (
        _spread(rays * to_sensor, trails.seen) for rays in (trails.rays, expected)
    )
    return keeps_range & (seen_moving > expected_moving / 2)


def _mean(values: NDArray[Any], seen: NDArray[np.bool_]) -> NDArray[Any]:
    return np.asarray((values * seen).sum(axis=1) / seen.sum(axis=1))[:, None]


def _spread(values: NDArray[Any], seen: NDArray[np.bool_]) -> Floats:
    """The standard deviation of each row."""
    return np.asarray(np.sqrt(_mean(np.abs(values - _mean(values, seen)) ** 2, seen)[:, 0]))


def _read(view: View) -> tuple[Points, Floats, Floats]:
    """The centres of a view's circles, their places in the array and their bearings' variances."""
    ranged = [(d.x * d.x + d.y * d.y, index) for index, d in enumerate(view.detections)]
    chosen = sorted(each for each in ranged if each[0] > NEAREST**2)[:MAX_CIRCLES]
    circles = [view.detections[index] for _, index in chosen]
    fields = [(d.x, d.y, d.beam, d.var_x, d.cov_xy, d.var_y) for d in circles]
    x, y, beam, xx, xy, yy = np.array(fields, np.float64).reshape(-1, 6).T
    variances = (y * y * xx - 2 * x * y * xy + x * x * yy) / (x * x + y * y) ** 2
    return x + 1j * y, beam / max(view.beams - 1, 1), variances


def _match(old: Points, new: Points, slack: float, turn: float) -> NDArray[np.intp]:
    """For each new ray, the old one that it continues, or -1. Each must be the other's nearest."""
    if not (len(old) and len(new)):
        return np.full(len(new), -1, np.intp)
    ranges = np.abs(new)
    along = (np.abs(old)[:, None] - ranges) / slack
    across = np.angle(old[:, None] * new.conj()) / (turn + slack / ranges)
    costs = along**2 + across**2
    rows, columns = costs.argmin(axis=0), np.arange(len(new))
    return np.where((costs.argmin(axis=1)[rows] == columns) & (costs[rows, columns] < 1), rows, -1)
