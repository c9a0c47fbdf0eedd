"""The robot's path on a map of posts, and how well the circles agreed with that map."""

import itertools
import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from circle_fit_ros.localisation.landmarks import LandmarkMap
from circle_fit_ros.localisation.results import Fix
from circle_fit_ros.offline.report.plots import SIDE, View, round_step
from circle_fit_ros.offline.report.samples import EvenSample

PATH_POINTS = 1500
_ARROW_SHARE = 0.06  # of the plot's side, which the longest residual is drawn to fill


class Moment(NamedTuple):
    elapsed: float  # seconds into the recording
    lap: int
    fix: Fix


@dataclass
class Post:
    """A post of the map, with sums over the circles that were matched to it, less its place."""

    name: str
    x: float
    y: float
    radius: float
    matches: int = 0
    sum_x: float = 0.0
    sum_y: float = 0.0
    sum_squares: float = 0.0

    @property
    def offset(self) -> tuple[float, float]:
        return self.sum_x / self.matches, self.sum_y / self.matches

    @property
    def rms(self) -> float:
        return math.sqrt(self.sum_squares / self.matches)


class Journey:
    def __init__(self, landmarks: LandmarkMap) -> None:
        details = landmarks.names, landmarks.centres.tolist(), landmarks.radii.tolist()
        self.posts = {
            number: Post(name, x, y, radius)
            for number, name, (x, y), radius in zip(landmarks.ids, *details, strict=True)
        }
        self.moments: EvenSample[Moment] = EvenSample(PATH_POINTS)
        self.latest: Fix | None = None

    def add(self, elapsed: float, lap: int, fix: Fix) -> None:
        self.latest = fix
        self.moments.add(Moment(elapsed, lap, fix))
        for circle in fix.matched:
            post = self.posts[circle.id]
            dx, dy = circle.x - post.x, circle.y - post.y
            post.matches += 1
            post.sum_x += dx
            post.sum_y += dy
            post.sum_squares += dx * dx + dy * dy

    def view(self) -> View:
        posts = [(post.x, post.y, post.radius) for post in self.posts.values()]
        places = [place for _, stretch in self.stretches() for place in stretch]
        return View(np.empty((0, 2)), posts, places)

    def stretches(self) -> list[tuple[str, list[tuple[float, float]]]]:
        """The path, in pieces of one state. It breaks where there was no pose, and between laps."""
        stretches: list[tuple[str, list[tuple[float, float]]]] = []
        end: tuple[int, list[tuple[float, float]]] = 0, []
        for (lap, state), moments in itertools.groupby(
            self.moments.items, lambda moment: (moment.lap, moment.fix.state)
        ):
            places = [(pose.x, pose.y) for each in moments if (pose := each.fix.pose)]
            if places:
                stretches.append((state, (end[1] if end[0] == lap else places[:1]) + places))
            end = lap, places[-1:]
        return stretches

    def matched(self) -> list[Post]:
        """The posts that were seen, the farthest from its place first."""
        seen = (post for post in self.posts.values() if post.matches)
        return sorted(seen, key=lambda post: -math.hypot(*post.offset))

    def magnification(self, view: View) -> float:
        longest = max((math.hypot(*post.offset) for post in self.matched()), default=0.0)
        return round_step(max(_ARROW_SHARE * SIDE / view.scale / max(longest, 1e-3) / 2, 1))

    def residuals(self) -> list[tuple[float, float]]:
        """Seconds into the recording, and millimetres."""
        moments = self.moments.items
        return [(each.elapsed, 1000 * each.fix.residual) for each in moments if each.fix.matched]
