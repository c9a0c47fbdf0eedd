"""Finds a dock by the pattern of its posts: the matching of a map, turned round."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from circle_fit_ros.config import Config
from circle_fit_ros.detection.results import Detection
from circle_fit_ros.detection.scan import Scan
from circle_fit_ros.frames.buffer import Chain, TransformBuffer, frame_name
from circle_fit_ros.frames.sweep import Sweep
from circle_fit_ros.geometry.pose import Pose
from circle_fit_ros.localisation.belief import Belief
from circle_fit_ros.localisation.bumps import Outline
from circle_fit_ros.localisation.landmarks import LandmarkMap
from circle_fit_ros.localisation.matching import Matcher
from circle_fit_ros.localisation.motion import Step, planar
from circle_fit_ros.localisation.odometry import read_velocity
from circle_fit_ros.localisation.posts import Posts
from circle_fit_ros.localisation.results import DockPose, PlanarPose
from circle_fit_ros.localisation.surroundings import Surroundings
from circle_fit_ros.localisation.view import MAX_SPOTS, Spot, View

MOST_POSTS = 32
NEAREST_POSTS, FARTHEST_POSTS = 0.02, 20.0  # m apart
BUILT_TO = 0.003  # m, the standard deviation of a post's place on the dock and of its ranges
TOLERANCE = 3.5  # standard deviations
VAGUEST = 0.07  # rad; a heading that is known less well is no answer
STEEPEST = math.radians(65)  # from the dock's axis
LEAST_PROBABILITY = 0.2
LEAST_BEAMS = 5  # on the two outer posts together
REACH = 8.0  # times the pattern's size; from farther, too much looks like it, unless it is bright
MARGIN = 3.0  # log odds over the next candidate
RADIUS_STEP = 1.4  # between the radii that are tried if none is stated
MOST_PAIRS = 200  # a scan with more is a thicket


class Candidate(NamedTuple):
    """`belief` is the robot in the dock's frame. `pair` are the spots of the outermost posts."""

    score: float
    belief: Belief
    radius: float
    spots: list[Spot]
    pair: tuple[int, int]


class Dock:
    """Raises ValueError if `config.dock_posts` is no pattern that could be found."""

    def __init__(self, config: Config) -> None:
        self._config, self._base = config, frame_name(config.base_frame)
        self._odom = frame_name(config.odom_frame)
        pattern = LandmarkMap.of(np.reshape(config.dock_posts, (-1, 2)))
        if not 2 <= len(pattern.ids) <= MOST_POSTS:
            raise ValueError(f"dock_posts must give 2 to {MOST_POSTS} posts")
        self._matcher = Matcher(Posts(pattern), MAX_SPOTS)
        places = self._matcher.posts.centres().view(np.complex128)[:, 0]
        apart = np.abs(places - places[:, None])
        self._places = places
        nearest, self._size = float(np.sort(apart)[:, 1].min()), float(apart.max())
        if nearest < NEAREST_POSTS or self._size > FARTHEST_POSTS:
            raise ValueError("dock_posts must lie 0.02 to 20 m apart; are they in metres?")
        self._ends, self._middle = divmod(int(apart.argmax()), len(places)), complex(places.mean())
        least, most = max(config.min_radius, 0.01), min(config.max_radius, nearest / 4)
        steps = np.exp(np.arange(math.log(least), math.log(most), math.log(RADIUS_STEP)))
        self._radii = [config.expected_radius] if config.expected_radius else steps.tolist()

    def find(
        self, detections: list[Detection], sweep: Sweep, transforms: TransformBuffer, frame: str
    ) -> DockPose | None:
        """The dock, if this scan shows all of its posts and nothing else like them."""
        chain = transforms.chain(self._base, frame)
        mount = Pose() if chain is None else chain.at(chain.latest())
        if self._config.min_intensity:  # brightness is proof enough, and shows against any plate
            found = self._candidates(View(self._wanted(detections), sweep, Step(mount)).spots)
        else:
            outline = Outline(sweep.scan, REACH * self._size)
            spots = View(self._posts_in(outline, detections), sweep, Step(mount)).spots
            found = [
                each
                for each in self._candidates(spots)
                if self._is_docklike(each, sweep.scan, mount, outline.noise)
            ]
        found.sort(key=lambda each: -each.score)
        if not found or (len(found) > 1 and found[1].score > found[0].score - MARGIN):
            return None
        frame = self._base if chain else frame
        best = self._straightened(found[0], sweep, transforms.chain(self._odom, frame))
        return DockPose(sweep.stamp, frame, _inverse(best.belief), mount.z)

    def _straightened(self, found: Candidate, sweep: Sweep, odometry: Chain | None) -> Candidate:
        """Allows for the robot's motion, which matters most for posts on both sides of the seam."""
        if odometry is None or not sweep.timed:
            return found
        step = Step(Pose())
        read_velocity(step, odometry, min(sweep.stamp, odometry.latest()))
        for spot in found.spots:
            spot.straighten(step.vx, step.vy, step.spin, sweep.lag(spot.detection.beam))
        return self._try(found.spots, *found.pair) or found

    def _is_docklike(self, candidate: Candidate, scan: Scan, mount: Pose, noise: float) -> bool:
        lidar = planar(*candidate.belief.mean()).compose(mount)
        axes = [complex(*lidar.rotate(*axis)[:2]) for axis in ((1, 0, 0), (0, 1, 0))]
        origin = complex(lidar.x, lidar.y)
        returns = scan.points() @ axes + origin
        around = Surroundings(returns, origin, self._places, candidate.radius, noise)
        is_pair = len(self._places) == 2
        return around.is_clear() and (not is_pair or (around.is_plain() and around.is_alone()))

    def _posts_in(self, outline: Outline, detections: list[Detection]) -> list[Detection]:
        """One circle for each thing: the bump that fits it best, or else its detection."""
        is_stated = self._config.expected_radius > 0
        bumps = [each for radius in self._radii for each in outline.bumps(radius, is_stated)]
        bumps.sort(key=lambda each: -each.probability * each.beam_count)
        circles = [
            each
            for each in self._wanted(bumps + detections, REACH * self._size)
            if each.probability >= LEAST_PROBABILITY and each.beam_count > 1
        ]
        places = np.array([complex(each.x, each.y) for each in circles])
        overlap = np.abs(places - places[:, None]) < [1.5 * each.radius for each in circles]
        is_repeat = np.tril(overlap, -1).any(axis=1)
        return [each for each, repeat in zip(circles, is_repeat, strict=True) if not repeat]

    def _wanted(self, circles: list[Detection], reach: float = math.inf) -> list[Detection]:
        near, far = self._config.min_range, min(self._config.max_range or math.inf, reach)
        wanted = [
            each for each in circles if near <= math.hypot(each.x, each.y) - each.radius <= far
        ]
        return wanted[:MAX_SPOTS]

    def _candidates(self, spots: list[Spot]) -> list[Candidate]:
        places = np.array([complex(spot.x, spot.y) for spot in spots])
        variances = np.array([spot.var_along + spot.var_across + BUILT_TO**2 for spot in spots])
        apart = np.abs(places - places[:, None])
        fits = (apart - self._size) ** 2 < TOLERANCE**2 * (variances + variances[:, None])
        pairs = np.argwhere(fits & (apart > 0)).tolist()
        if len(pairs) > MOST_PAIRS:
            return []
        return [found for pair in pairs if (found := self._try(spots, *pair))]

    def _try(self, spots: list[Spot], first: int, second: int) -> Candidate | None:
        """The dock whose two farthest posts are these spots. All its posts are equally thick."""
        one, two = spots[first], spots[second]
        beams = one.detection.beam_count + two.detection.beam_count
        if not _are_alike(one, two) or (beams < LEAST_BEAMS and not self._config.min_intensity):
            return None
        share = one.var_radius / (one.var_radius + two.var_radius)
        radius = one.radius + share * (two.radius - one.radius)
        sized = [spot.of_radius(radius, BUILT_TO**2) for spot in spots]
        self._matcher.from_pair(sized, first, second, *self._ends)
        trial, count = self._matcher.trial, self._matcher.posts.count
        x, y, _ = trial.belief.mean()
        is_in_front = x < 0 and abs(np.angle(self._middle - complex(x, y))) < STEEPEST
        is_exact = 2 * trial.misfit < TOLERANCE**2 * (count - 1)
        is_sharp = trial.belief.covariance()[8] < VAGUEST**2
        if trial.count == count and is_in_front and is_exact and is_sharp:
            return Candidate(trial.score, trial.belief.copy(), radius, spots, (first, second))
        return None


def _are_alike(one: Spot, other: Spot) -> bool:
    variance = one.var_radius + other.var_radius + BUILT_TO**2
    return (one.radius - other.radius) ** 2 < TOLERANCE**2 * variance


def _inverse(belief: Belief) -> PlanarPose:
    """The dock in the robot's frame, from the robot in the dock's."""
    x, y = belief.to_body(0, 0)
    yaw = belief.mean()[2]
    c, s = math.cos(yaw), math.sin(yaw)
    slopes = np.array([[-c, -s, y], [s, -c, -x], [0, 0, -1]])
    covariance = slopes @ np.reshape(belief.covariance(), (3, 3)) @ slopes.T
    return PlanarPose(x, y, -yaw, tuple(covariance.ravel().tolist()))
