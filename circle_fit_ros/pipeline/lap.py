"""All that is learnt from the scans of one lap of a replay, or of a live run.

A new lap begins with none of it, and so gives the same results as the last.
"""

from __future__ import annotations

from dataclasses import replace
from itertools import count

from circle_fit_ros.config import Config
from circle_fit_ros.frames.buffer import frame_name
from circle_fit_ros.frames.clock import SECOND
from circle_fit_ros.frames.lateness import KnownPlaces, Lateness
from circle_fit_ros.frames.offsets import DRIFT
from circle_fit_ros.frames.sweep import Sweep
from circle_fit_ros.pipeline.inputs import Arrival, SensorKey
from circle_fit_ros.pipeline.job import Job
from circle_fit_ros.pipeline.results import Statistics
from circle_fit_ros.pipeline.sensor import Sensor
from circle_fit_ros.tracking.assignment import load_solver
from circle_fit_ros.tracking.results import Landmark, Tracks
from circle_fit_ros.tracking.sighting import Sighting
from circle_fit_ros.tracking.tracker import Tracker

MAX_SENSORS = 256  # frame ids, over all topics
FORGOTTEN_AFTER = 10.0  # seconds of silence, after which a frame id may have to make room


class Lap:
    """A sensor for each frame id of each topic, and a tracker for each frame of the output."""

    def __init__(
        self, number: int, config: Config, statistics: Statistics, keeps_inventory: bool
    ) -> None:
        self.number, self._config, self._statistics = number, config, statistics
        self.sensors: dict[SensorKey, Sensor] = {}
        self.reference: Sensor | None = None
        """The sensor whose clock the others are compared with."""
        self.places = KnownPlaces()
        self.has_late_sensor = False
        self.results = 0
        self._keeps_inventory = keeps_inventory
        self._trackers: dict[str, Tracker] = {}
        self._latest: dict[str, Tracks] = {}
        self._ids = count(1)
        self.configure(config)

    def configure(self, config: Config) -> None:
        if config.track:
            load_solver()
        same_frame = frame_name(config.target_frame) == frame_name(self._config.target_frame)
        if not same_frame:
            self.places = KnownPlaces()
        if not (config.track and same_frame):
            self._trackers.clear()
            self._latest.clear()
        self._config = config
        for tracker in self._trackers.values():
            tracker.configure(config)
        for sensor in self.sensors.values():
            sensor.detector.configure(config)

    def sensor(self, arrival: Arrival) -> Sensor | None:
        """None if the frame id is new, and there is no room for it."""
        sensor = self.sensors.get(arrival.key)
        if sensor is None and (len(self.sensors) < MAX_SENSORS or self._make_room(arrival)):
            sensor = self.sensors[arrival.key] = Sensor(*arrival.key, self._config)
            self._statistics.watch(sensor.detector)
        return sensor

    def advance(self, sensor: Sensor, arrival: Arrival) -> None:
        """Moves the sensor's clock on, and compares it with the reference's."""
        sensor.clock.advance(arrival.stamp, arrival.content, arrival.now)
        if self.reference is None and arrival.stamp:
            self.reference = sensor
        if self.reference is not None and self.reference is not sensor:
            sensor.offset.compare(self.reference.offset)

    def trust_nearer(self, sensor: Sensor, true_time: int) -> None:
        """Makes a sensor whose clock is off the reference, if it is the one that is right."""
        ahead, error = sensor.offset.ahead, sensor.clock.time - true_time
        if sensor.clock.stamp and abs(error) < abs(error - ahead) - DRIFT:
            for each in self.sensors.values():
                relative = each.offset.ahead - ahead
                each.offset.restart(relative if abs(relative) > DRIFT else 0)
                each.lateness = Lateness()
            self.reference = sensor

    def set_clock(self, sensor: Sensor, now: float) -> None:
        """Starts a sensor's clock afresh, since it alone has jumped."""
        if sensor is self.reference:
            others = [each for each in self.sensors.values() if each is not sensor]
            self.reference = max(others, key=lambda each: each.clock.arrival)
            for each in others:
                each.offset.restart(each.offset.ahead)
        sensor.clock.reset()
        sensor.offset.restart(0)
        sensor.clock_set_at, sensor.lateness = now, Lateness()

    def track(self, frame: str, sightings: list[Sighting], sweep: Sweep, job: Job) -> Tracks:
        """Hands a scan to the frame's tracker, unless it is unsettled where it was taken from."""
        if not job.settled and frame in self._latest:
            return replace(self._latest[frame], changed=[], ended=[], overflow=0, shifted=False)
        if frame not in self._trackers:
            self._trackers[frame] = Tracker(self._config, self._ids, self._keeps_inventory)
        seen, time = sightings if job.settled else [], job.time - job.ahead
        tracks = self._trackers[frame].observe(seen, sweep, job.sensor.viewer, time)
        self._latest[frame] = tracks
        self._statistics.frame_shifts += tracks.shifted
        if tracks.overflow:
            limit = self._config.max_tracks
            detail = f"max_tracks ({limit}) is reached: the longest unseen are no longer published"
            self._statistics.drop("max_tracks", tracks.overflow, job.arrival.stamp, detail)
        return tracks

    def inventory(self) -> list[Landmark]:
        return sorted(row for tracker in self._trackers.values() for row in tracker.inventory())

    def end(self) -> None:
        """Hands its counts to the statistics."""
        for sensor in self.sensors.values():
            self._statistics.retire(sensor.detector)

    def _make_room(self, arrival: Arrival) -> bool:
        key, sensor = min(self.sensors.items(), key=lambda item: item[1].clock.arrival)
        silence = arrival.now - sensor.clock.arrival
        if silence < max(FORGOTTEN_AFTER, 2 * sensor.clock.period / SECOND):
            return False
        del self.sensors[key]
        self._statistics.retire(sensor.detector)
        detail = f"over {MAX_SENSORS} frame ids: forgot {sensor}, silent for {silence:.0f} s"
        self._statistics.drop("frame ids", 1, arrival.stamp, detail)
        if sensor is self.reference:
            self.reference = None
        if not self._config.target_frame:
            self._trackers.pop(sensor.frame, None)
            self._latest.pop(sensor.frame, None)
        return True
