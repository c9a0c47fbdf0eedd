"""A bounded buffer of transforms, in place of tf2, which bags without ROS cannot use.

Stamps are integer nanoseconds.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import deque
from typing import TYPE_CHECKING

from circle_fit_ros.frames.clock import RESTART_JUMP, SECOND

if TYPE_CHECKING:
    from circle_fit_ros.geometry.pose import Pose, make_pose
else:
    from cython.cimports.circle_fit_ros.geometry.pose import Pose, make_pose

MAX_FRAMES = 500
MAX_LISTED = 20  # frames named in a message
# A link keeps as long a history as tf2 does, or this many samples if that is more.
HISTORY, KEPT_SAMPLES = 10 * SECOND, 2000
MAX_SAMPLES = 10_000  # the history at 1 kHz
WITNESSES = 3  # samples that must carry on behind a lone leader to show that it is wild
# A link that has run on this long behind its newest sample has gone back in time for good.
RERUN_TIME, RERUN_SAMPLES = 2 * SECOND, 20
# A link that is sent this slowly and has never changed is a fixed one on /tf. It is taken to
# hold for a few periods, so that scans need not wait for each repeat.
SLOW_PERIOD = 400_000_000
HELD_PERIODS = 2


def frame_name(frame_id: str) -> str:
    """A frame id without the leading slash that ROS 1 allowed."""
    return frame_id.lstrip("/")


def seconds_text(gap: int) -> str:
    """A gap in seconds, which never reads as none."""
    return f"{max(float(gap) / SECOND, 0.001):.3f} s"


class Link:
    """The recent poses of one frame in its parent, oldest first.

    As in tf2, a late sample takes its place among the others. It may also be the first of a
    replay's next lap, so `rerun` keeps those that have come since the newest, in order of arrival.
    """

    def __init__(self, parent: str, child: str, is_static: bool) -> None:
        self.parent, self.child, self.is_static = parent, child, is_static
        self.changed = self.awaits_lap = self.began_lap = False
        self.newest = 0
        self.stamps: list[int] = []
        self.poses: list[Pose] = []
        self.rerun: deque[tuple[int, Pose]] = deque(maxlen=MAX_SAMPLES)

    def add(self, stamp: int, pose: Pose) -> None:
        if self.is_static or not self.stamps:
            self.restart([(stamp, pose)])
        elif stamp > self.newest:
            self.rerun.clear()
            self.insert(stamp, pose)
            self.awaits_lap = self.awaits_lap and stamp - self.stamps[0] < RERUN_TIME
        elif self.awaits_lap and stamp < self.stamps[0] - RESTART_JUMP:
            self.restart([(stamp, pose)])  # what it held was still on its way from the last lap
            self.awaits_lap = False
        else:
            self.add_late(stamp, pose)

    def add_late(self, stamp: int, pose: Pose) -> None:
        if self.rerun and stamp < self.rerun[len(self.rerun) - 1][0] - RESTART_JUMP:
            self.rerun.clear()
        self.rerun.append((stamp, pose))
        if stamp >= min(self.newest - HISTORY, self.stamps[0]):
            self.insert(stamp, pose)
        if self.newest - stamp <= RESTART_JUMP:
            return
        last = len(self.stamps) - 1
        is_proven = len(self.rerun) >= WITNESSES or self.newest - stamp > HISTORY
        if is_proven and last > 0 and self.stamps[last - 1] == stamp:
            # The link goes on from where it was, so the lone sample far ahead was a wild one.
            del self.stamps[last], self.poses[last]
            self.newest = stamp
            self.rerun.clear()
        elif len(self.rerun) >= RERUN_SAMPLES and stamp - self.rerun[0][0] > RERUN_TIME:
            self.restart(list(self.rerun))
            self.began_lap = True

    def insert(self, stamp: int, pose: Pose) -> None:
        self.changed = self.changed or not pose.matches(self.poses[0])
        index = len(self.stamps) if stamp > self.newest else bisect_left(self.stamps, stamp)
        self.newest = max(self.newest, stamp)
        if index < len(self.stamps) and self.stamps[index] == stamp:
            self.poses[index] = pose
            return
        self.stamps.insert(index, stamp)
        self.poses.insert(index, pose)
        is_old = len(self.stamps) > KEPT_SAMPLES and self.stamps[0] < stamp - HISTORY
        if is_old or len(self.stamps) > MAX_SAMPLES:
            del self.stamps[0], self.poses[0]

    def restart(self, samples: list[tuple[int, Pose]]) -> None:
        """Forgets all but these."""
        self.newest, pose = samples[0]
        self.stamps, self.poses, self.changed = [self.newest], [pose], False
        for stamp, pose in samples[1:]:
            self.insert(stamp, pose)
        self.rerun.clear()

    def span(self) -> tuple[int, int]:
        """The first and last moments at which a dynamic link is known."""
        first, last = self.stamps[0], self.newest
        period = (last - first) // max(len(self.stamps) - 1, 1)
        if self.changed or period < SLOW_PERIOD:
            return first, last
        return first - HELD_PERIODS * period, last + HELD_PERIODS * period

    def at(self, stamp: int) -> Pose:
        if not self.changed or len(self.stamps) == 1:
            return self.poses[0]
        after = min(max(bisect_left(self.stamps, stamp), 1), len(self.stamps) - 1)
        start, end = self.stamps[after - 1], self.stamps[after]
        before = self.poses[after - 1]
        return before.towards(self.poses[after], float(stamp - start) / (end - start))


class Chain:
    """The links from a source frame up to a common ancestor, and down to a target frame."""

    def __init__(self, up: list[Link], down: list[Link]) -> None:
        self.up, self.down = up, down

    def lacking(self, first: int, last: int) -> Link | None:
        """A link that is not known all the way from `first` to `last`, if there is one."""
        for link in self.up + self.down:
            if not link.is_static:
                start, end = link.span()
                if first < start or last > end:
                    return link
        return None

    def latest(self) -> int:
        """The last moment that every link has reached, which a zero stamp asks for in tf2."""
        links = self.up + self.down
        return min([link.newest for link in links if not link.is_static], default=0)

    def at(self, stamp: int) -> Pose:
        """The pose of the source in the target. Where a link is lacking, it is extrapolated."""
        pose = make_pose(0, 0, 0, 0, 0, 0, 1)
        for link in self.up:
            pose = link.at(stamp).compose(pose)
        for link in self.down:
            pose = link.at(stamp).inverse().compose(pose)
        return pose


class TransformBuffer:
    """The tree of frames, as /tf and /tf_static describe it."""

    def __init__(self) -> None:
        self.links: dict[str, Link] = {}  # by child, the least recently sent first
        self.ended: set[str] = set()  # the children whose links the last lap took with it

    def add(self, parent: str, child: str, stamp: int, pose: Pose, is_static: bool = False) -> None:
        """Records the pose of `child` in `parent`."""
        parent, child = frame_name(parent), frame_name(child)
        if parent == child or not parent or not child:
            return
        link = self.links.pop(child, None)
        if link is None or link.parent != parent or link.is_static != is_static:
            link = Link(parent, child, is_static)
            link.awaits_lap = child in self.ended
        link.add(stamp, pose)
        self.links[child] = link
        if len(self.links) > MAX_FRAMES:
            # Static links go last, since they are not sent again.
            dynamic = [name for name in self.links if not self.links[name].is_static]
            del self.links[next(iter(dynamic or self.links))]

    def chain(self, target: str, source: str) -> Chain | None:
        """The way from `source` to `target`, or None if they are not connected."""
        up, source_root = self.ancestry(frame_name(source))
        down, target_root = self.ancestry(frame_name(target))
        if source_root is None or source_root != target_root:
            return None
        while up and down and up[0] is down[0]:
            del up[0], down[0]
        return Chain(up[::-1], down)

    def ancestry(self, frame: str) -> tuple[list[Link], str | None]:
        """The links down to a frame from its root, and that root: None if they run in a circle."""
        links: list[Link] = []
        while len(links) <= len(self.links):
            link = self.links.get(frame)
            if link is None:
                return links, frame
            links.insert(0, link)
            frame = link.parent
        return links, None

    def explain(self, target: str, source: str, first: int, last: int) -> str:
        """Says why `source` cannot be put in `target` from `first` to `last`."""
        chain = self.chain(target, source)
        link = chain.lacking(first, last) if chain else None
        if link is not None:
            pair = f"{link.parent!r} to {link.child!r}"
            if last > link.newest:
                return f"{pair} ends {seconds_text(last - link.newest)} too early"
            return f"{pair} begins {seconds_text(link.stamps[0] - first)} too late"
        if not self.links:
            return "nothing has come on /tf or /tf_static"
        known = sorted({*self.links, *[each.parent for each in self.links.values()]})
        listed = ", ".join(map(repr, known[:MAX_LISTED])) + ", ..." * (len(known) > MAX_LISTED)
        return f"they are not connected; TF has {listed}"

    def begin_lap(self, ended: int, stamp: int) -> None:
        """Drops the dynamic transforms of the lap that `ended`, as another begins at `stamp`.

        Those of the new lap that have come already stay.
        """
        divide = max((stamp + ended) // 2, stamp + RESTART_JUMP)
        self.ended = set()
        for child, link in list(self.links.items()):
            is_new, link.began_lap = link.began_lap and not link.rerun, False
            if link.is_static or is_new or link.newest <= divide:
                continue
            if link.rerun and link.rerun[0][0] <= divide:
                link.restart(list(link.rerun))
                link.awaits_lap = True
            else:
                del self.links[child]
                self.ended.add(child)
