"""Scans, clouds and transforms in; results out."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count
from math import inf
from typing import TYPE_CHECKING, Any

from circle_fit_ros.config import Config
from circle_fit_ros.detection.scan import ScanError
from circle_fit_ros.frames.buffer import TransformBuffer
from circle_fit_ros.frames.clock import SECOND, stamp_of
from circle_fit_ros.frames.locator import Locator
from circle_fit_ros.pipeline.inputs import Arrival, read_transforms
from circle_fit_ros.pipeline.job import Job, Wait
from circle_fit_ros.pipeline.jumps import Cause, JumpGate, Ruling
from circle_fit_ros.pipeline.lap import MAX_SENSORS, Lap
from circle_fit_ros.pipeline.queue import Queue
from circle_fit_ros.pipeline.results import Notice, Result, SensorHealth, Skip, Statistics
from circle_fit_ros.pipeline.sensor import Sensor
from circle_fit_ros.pipeline.stages import Stages
from circle_fit_ros.tracking.results import Landmark

if TYPE_CHECKING:
    from circle_fit_ros.localisation.landmarks import LandmarkMap
    from circle_fit_ros.localisation.results import Fix
    from circle_fit_ros.pipeline.navigation import Navigation

SAME_CLOCK = 60 * SECOND  # `now` tells the time if a sensor's stamps are this near to it


class Pipeline:
    """Turns LaserScan, PointCloud2 and TFMessage objects, from rclpy or rosbags, into results.

    `now` is in seconds on any steady clock, such as a bag's record time. Each scan comes back
    once, as a Result or a Skip. Set `explain` to get the rejected segments too. Without
    `keeps_inventory`, memory is bounded by `max_tracks`. A bad map or dock raises ValueError.
    """

    def __init__(self, config: Config | None = None, keeps_inventory: bool = True) -> None:
        self.config = config or Config()
        self.explain = False
        self.statistics = Statistics()
        self._keeps_inventory = keeps_inventory
        self._inventories: dict[int, list[Landmark]] = {}
        self._transforms = TransformBuffer()
        self._queue = Queue()
        self._numbers = count()
        self._navigation: Navigation | None = None
        self._lap = Lap(1, self.config, self.statistics, keeps_inventory)
        self._gate = JumpGate(self._lap.sensors)
        self.configure(self.config)

    @property
    def waiting(self) -> int:
        """How many scans wait for a transform."""
        return len(self._queue)

    @property
    def landmarks(self) -> LandmarkMap | None:
        """The posts of `landmark_map`."""
        return self._navigation.landmarks if self._navigation else None

    @property
    def fix(self) -> Fix | None:
        """The localiser's latest word, even if its scan gave no Result."""
        localiser = self._navigation.localiser if self._navigation else None
        return localiser.latest if localiser else None

    def sensors(self) -> list[SensorHealth]:
        """Every sensor heard in this lap, for diagnostics."""
        return [sensor.health(self.config) for sensor in self._lap.sensors.values()]

    def take_notices(self) -> list[Notice]:
        """What has happened since the last call that a log should tell."""
        notices = list(self.statistics.notices)
        self.statistics.notices.clear()
        return notices

    def inventory(self) -> dict[int, list[Landmark]]:
        """The still objects of each lap so far."""
        return {**self._inventories, self._lap.number: self._lap.inventory()}

    def configure(self, config: Config) -> None:
        """Changes the parameters, keeping the learnt noise, the transforms and the tracks.

        If it raises ValueError for a bad map or dock, nothing has changed.
        """
        navigation = None
        if config.landmark_map or config.dock_posts:
            from circle_fit_ros.pipeline.navigation import Navigation

            navigation = Navigation(config, self._navigation)
        self.config, self._navigation = config, navigation
        self._lap.configure(config)
        self._stages = Stages(config, self._lap, self._transforms, navigation)
        self._queue.retry()
        if not config.enabled:
            self._queue = Queue()
            self._gate.clear()

    def set_pose(
        self, x: float, y: float, yaw: float, covariance: Sequence[float] | None = None
    ) -> None:
        """Tells the localiser where it is, with 9 numbers over (x, y, yaw) for how nearly."""
        if not (self._navigation and self._navigation.localiser):
            raise ValueError("a pose needs a landmark_map")
        self._navigation.localiser.set_pose(x, y, yaw, covariance)

    def add_transforms(self, message: Any, static: bool = False) -> None:
        """Takes in a message from /tf or /tf_static. Call `poll` for the scans that it frees."""
        for parent, child, stamp, pose in read_transforms(message):
            self._transforms.add(parent, child, stamp, pose, static)
        self._queue.retry()

    def push(self, message: Any, now: float, topic: str = "") -> list[Result | Skip]:
        """Takes in a LaserScan, a PointCloud2 or a StampedScan.

        Returns what is finished, which may be earlier scans and not this.
        """
        if not self.config.enabled:
            return []
        try:
            arrival = Arrival(message, topic, now, next(self._numbers))
        except ScanError as error:
            skip = Skip(stamp_of(message.header), error.cause, str(error), topic)
            return [*self.poll(now), self._count(skip)]
        return self._follow(self._gate.take(arrival)) + self.poll(now)

    def poll(self, now: float) -> list[Result | Skip]:
        """The waiting scans whose transform has come, or whose time is up."""
        released = self._queue.release(self._attempt, now - self.config.transform_timeout)
        return [self._count(each) for each in released]

    def flush(self) -> list[Result | Skip]:
        """Finishes or drops every waiting scan, at the end of a recording."""
        return self._follow(self._gate.flush()) + self.poll(inf)

    def _attempt(self, job: Job, last_chance: bool) -> Result | Skip | Wait:
        return self._stages.attempt(job, last_chance, self.explain)

    def _count(self, outcome: Result | Skip) -> Result | Skip:
        if isinstance(outcome, Skip):
            self.statistics.skipped[outcome.cause] += 1
        else:
            self.statistics.scans += 1
            self.statistics.circles += len(outcome.circles)
        return outcome

    def _follow(self, rulings: list[Ruling]) -> list[Result | Skip]:
        """Acts on what the gate has made of the stamps."""
        finished: list[Result | Skip] = []
        for cause, arrivals in rulings:
            if cause is Cause.NEW_LAP:
                finished += self.poll(inf)
                self._begin_lap(arrivals[0])
            elif cause is Cause.CLOCK_SET:
                self._lap.set_clock(self._lap.sensors[arrivals[0].key], arrivals[0].now)
            for arrival in arrivals:
                job = self._salvage(arrival) if cause is Cause.WILD_STAMP else self._admit(arrival)
                if skip := (self._queue.add(job) if isinstance(job, Job) else job):
                    finished.append(self._count(skip))
                if len(arrivals) > 1:
                    finished += self.poll(arrival.now)
        return finished

    def _admit(self, arrival: Arrival) -> Job | Skip:
        sensor = self._lap.sensor(arrival)
        if sensor is None:
            topic, frame = arrival.key
            detail = f"no room for {frame!r}: {MAX_SENSORS} frame ids are in use"
            return Skip(arrival.stamp, "too many frame ids", detail, topic)
        before = sensor.offset.ahead
        self._lap.advance(sensor, arrival)
        if sensor.offset.ahead:
            self._check_clocks(sensor, arrival, is_news=not before)
        return Job(arrival, sensor, sensor.clock.time, sensor.offset.ahead)

    def _check_clocks(self, sensor: Sensor, arrival: Arrival, is_news: bool) -> None:
        """Asks the transforms, or else `now`, which of two clocks that differ is the wrong one."""
        lap, other = self._lap, self._lap.reference
        true_time = Locator(self._transforms, self._stages.fixed_frame, sensor.frame).latest
        now, stamps = int(arrival.now * SECOND), (sensor.clock.time, sensor.offset.time)
        if true_time or min(abs(now - stamp) for stamp in stamps) < SAME_CLOCK:
            lap.trust_nearer(sensor, true_time or now)
        wrong, right = (other, sensor) if lap.reference is not other else (sensor, other)
        if wrong and right is not wrong and (is_news or wrong is other):
            seconds = wrong.offset.ahead / SECOND
            way = f"{abs(seconds):.2f} s {'ahead of' if seconds > 0 else 'behind'}"
            detail = f"the stamps of {wrong} are {way} those of {right}"
            self.statistics.notices.append(Notice(arrival.stamp, "clock offset", detail))

    def _salvage(self, arrival: Arrival) -> Job | Skip:
        """A scan with a wild stamp is still good in its own frame, but cannot be placed."""
        sensor = self._lap.sensors.get(arrival.key)
        if sensor is None:  # forgotten while its scan was held
            return self._admit(arrival)
        due = sensor.clock.time + sensor.clock.period
        detail = f"one stamp of {sensor} is out of line by {(arrival.stamp - due) / SECOND:+.3f} s"
        job = Job(arrival, sensor, due, sensor.offset.ahead)
        if self._stages.fixed_frame or self._navigation:
            return job.skip("wild stamp", detail)
        self.statistics.notices.append(Notice(arrival.stamp, "wild stamp", detail))
        return job

    def _begin_lap(self, first: Arrival) -> None:
        old, sensor = self._lap, self._lap.sensors[first.key]
        ended, ahead = sensor.clock.reached, sensor.offset.ahead
        self._transforms.begin_lap(ended - ahead, first.stamp - ahead)
        if self._keeps_inventory:
            self._inventories[old.number] = old.inventory()
        old.end()
        self._lap = Lap(old.number + 1, self.config, self.statistics, self._keeps_inventory)
        self._gate = JumpGate(self._lap.sensors)
        if self._navigation:
            self._navigation.restart()
        self._stages = Stages(self.config, self._lap, self._transforms, self._navigation)
        self.statistics.restarts += 1
        detail = (
            f"the stamps went back by {(ended - first.stamp) / SECOND:.1f} s, so lap "
            f"{self._lap.number} begins, with no tracks and nothing learnt"
        )
        self.statistics.notices.append(Notice(first.stamp, "new lap", detail))
