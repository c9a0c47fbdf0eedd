"""Takes one scan through the stages: circles, their moment, the pose, the frame, tracks."""

from __future__ import annotations

from typing import TYPE_CHECKING

from circle_fit_ros.config import Config
from circle_fit_ros.detection.scan import ScanError
from circle_fit_ros.frames.buffer import TransformBuffer, frame_name
from circle_fit_ros.frames.lateness import LONGEST_DELAY, places_of
from circle_fit_ros.frames.locator import Locator
from circle_fit_ros.frames.sweep import Sweep
from circle_fit_ros.pipeline.inputs import StampedScan
from circle_fit_ros.pipeline.job import Job, Wait
from circle_fit_ros.pipeline.lap import Lap
from circle_fit_ros.pipeline.results import Result, Skip
from circle_fit_ros.pipeline.sensor import Findings
from circle_fit_ros.tracking.sighting import published, sightings

if TYPE_CHECKING:
    from circle_fit_ros.pipeline.navigation import Navigation


class Stages:
    """The stages under one Config, in one lap."""

    def __init__(
        self, config: Config, lap: Lap, transforms: TransformBuffer, navigation: Navigation | None
    ) -> None:
        self._config, self._lap, self._transforms = config, lap, transforms
        self._navigation = navigation
        self._with_doubtful = config.track or navigation is not None
        self._target = frame_name(config.target_frame)
        on_own_map = bool(config.landmark_map) and self._target == frame_name(config.map_frame)
        self._awaited = "" if on_own_map else self._target
        self.fixed_frame = self._awaited or (config.odom_frame if config.landmark_map else "")
        """A frame on TF in which still things keep still; empty if none is named."""

    def attempt(self, job: Job, last_chance: bool, explain: bool) -> Result | Skip | Wait:
        """Carries on from where the job last had to wait."""
        if job.findings is None:
            try:
                found = self._find(job, last_chance, explain)
            except ScanError as error:
                return job.skip(error.cause, str(error))
            if not isinstance(found, Findings):
                return found
            job.findings = found
        findings, sensor = job.findings, job.sensor
        if findings.levelling:
            self._transforms.add(sensor.frame, findings.frame, 0, findings.levelling, True)
        if job.moment is None:
            job.moment = self._moment(job, findings, last_chance)
            if job.moment is None:
                return Wait.WITH_LATER_SCANS
        sweep = sensor.sweep(findings, job.moment, self._config)
        if self._navigation and job.guidance is None and job.settled:
            navigation, transforms = self._navigation, self._transforms
            if not (last_chance or navigation.is_ready(transforms, findings.frame, job.moment)):
                return Wait.WITH_LATER_SCANS
            job.guidance = navigation.update(findings, sweep, transforms, job.time - job.ahead)
        unplaced = self._place(job, findings, sweep, last_chance)
        return unplaced or self._finish(job, findings, sweep)

    def _find(self, job: Job, last_chance: bool, explain: bool) -> Findings | Skip | Wait:
        reading, sensor, config = job.arrival.reading, job.sensor, self._config
        if isinstance(reading, StampedScan):
            return sensor.find(reading, self._with_doubtful, explain)
        mount = None
        if self._awaited:
            locator = Locator(self._transforms, self._awaited, sensor.frame)
            moment = reading.stamp and reading.stamp - job.ahead
            mount = locator.pose(moment)
            if mount is None:
                return self._wait(job, locator, moment, last_chance)
        elif self._navigation:
            mount = Locator(self._transforms, config.base_frame, sensor.frame).pose(0)
        return sensor.find_in_cloud(
            reading.stamp, reading.cloud, mount, config, self._with_doubtful, explain
        )

    def _moment(self, job: Job, findings: Findings, last_chance: bool) -> int | None:
        """The stamp on the clock of the transforms, or None to wait for more of them."""
        stamp, lateness = job.arrival.stamp, job.sensor.lateness
        if not (stamp and job.ahead and self.fixed_frame):
            return stamp
        corrected = stamp - job.ahead
        if not -LONGEST_DELAY < job.ahead < 0:
            return corrected  # no scan arrives before it is taken, or that long after
        if not lateness.is_decided:
            self._lap.has_late_sensor = True
            locator = Locator(self._transforms, self.fixed_frame, findings.frame)
            if locator.latest and locator.is_ahead(corrected) and not last_chance:
                return None
            one, other = locator.pose(stamp, extrapolate=True), locator.pose(corrected)
            if one and other:
                places = places_of(findings.detections, one), places_of(findings.detections, other)
                job.settled = lateness.weigh(*places, self._lap.places)
                if job.settled and not lateness.is_decided:
                    return corrected  # either will do, and this one keeps step with the others
        return corrected if lateness.is_clock else stamp

    def _place(
        self, job: Job, findings: Findings, sweep: Sweep, last_chance: bool
    ) -> Skip | Wait | None:
        """Locates the sweep in the target frame. Returns what stands in the way, if anything."""
        transforms, config = self._transforms, self._config
        if self._awaited:
            locator = Locator(transforms, self._awaited, findings.frame)
            if not locator.locate(sweep, job.time, last_chance):
                return self._wait(job, locator, sweep.stamp, last_chance)
            self._learn(job, findings, sweep)
        elif self.fixed_frame:
            in_odometry = job.sensor.sweep(findings, sweep.stamp, config)
            if Locator(transforms, self.fixed_frame, findings.frame).locate(
                in_odometry, job.time, True
            ):
                self._learn(job, findings, in_odometry)
        if self._target and not self._awaited:
            return self._place_on_map(job, findings, sweep)
        return None

    def _place_on_map(self, job: Job, findings: Findings, sweep: Sweep) -> Skip | None:
        from circle_fit_ros.pipeline.navigation import OWN_MAP, link_map

        fix = job.guidance.fix if job.guidance else None
        if not link_map(fix, self._config.odom_frame, self._transforms):
            why = fix.reason if fix else f"the clock of {job.sensor} is in doubt"
            return job.skip("not localised", f"no pose in {self._target!r}: {why}")
        locator = Locator(self._transforms, OWN_MAP, findings.frame)
        if not locator.locate(sweep, job.time, True):
            return job.skip("no transform", locator.explain(sweep.stamp))
        return None

    def _learn(self, job: Job, findings: Findings, sweep: Sweep) -> None:
        """Learns from a sweep that is located in the fixed frame."""
        if job.settled:
            job.sensor.timer.learn(sweep, findings.detections, self._config)
            if self._lap.has_late_sensor:
                self._lap.places.add(places_of(findings.detections, sweep.pose))

    def _wait(self, job: Job, locator: Locator, stamp: int, last_chance: bool) -> Skip | Wait:
        if last_chance:
            return job.skip("no transform", locator.explain(stamp))
        return Wait.WITH_LATER_SCANS if locator.is_ahead(stamp) else Wait.ALONE

    def _finish(self, job: Job, findings: Findings, sweep: Sweep) -> Result:
        lap, sensor, sure = self._lap, job.sensor, len(findings.detections)
        frame = self._target or sensor.frame
        pose = sweep.pose if sweep.located else None
        if findings.levelling and not sweep.located:
            Locator(self._transforms, sensor.frame, findings.frame).locate(sweep, job.time, True)
            pose = sweep.pose
        doubtful = findings.doubtful if self._config.track else []
        seen = sightings(sweep, findings.detections + doubtful)
        fix, dock = job.guidance or (None, None)
        lap.results += 1
        return Result(
            job.arrival.stamp,
            frame,
            sensor.frame,
            findings.stamped.scan,
            job.arrival.message,
            pose,
            published(seen[:sure]),
            lap.track(frame, seen, sweep, job) if self._config.track else None,
            findings.rejections,
            lap.number > 1 and lap.results == 1,
            sensor.topic,
            lap.number,
            published(seen[sure:]),
            fix,
            dock,
        )
