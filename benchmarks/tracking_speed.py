"""Times the tracker, and the pipeline around the detector: python -m benchmarks.tracking_speed"""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import count

import numpy as np

from benchmarks.timing import best_times, print_table
from benchmarks.tracking_rig import IN_ODOM, START, play, scan_message, simulate, tf_message
from circle_fit_ros import Config, Detector, Scan
from circle_fit_ros.frames.sweep import Sweep
from circle_fit_ros.pipeline import Pipeline, Result
from circle_fit_ros.simulation import SENSORS, Cylinder, Scene, random_room
from circle_fit_ros.tracking.sighting import Sighting, sightings
from circle_fit_ros.tracking.tracker import Tracker
from circle_fit_ros.tracking.viewer import Viewer

RING_SCANS = 30
PATCH, PATCH_SCANS = 100, 6  # landmarks in one place, and the scans that confirm them
Scans = list[tuple[list[Sighting], Sweep]]


def ring_scan(circles: int, turn: float, radius: float) -> Scan:
    """A scan from the middle of a ring of cylinders, with 36 beams to each."""
    beams = 36 * circles
    sensor = replace(SENSORS["ideal"], beams=beams, angle_increment=math.tau / beams, noise=0.003)
    angles = np.arange(circles) * math.tau / circles + turn
    cylinders = [Cylinder(radius * math.cos(a), radius * math.sin(a), 0.08) for a in angles]
    return sensor.scan(Scene(tuple(cylinders)), np.random.default_rng(round(1e6 * turn)))


def ring(circles: int) -> Scans:
    """Cylinders 0.31 m apart that go round the sensor at 0.3 m/s, with 18 beams on each."""
    radius, detector, scans = 0.05 * circles, Detector(), []
    for index in range(RING_SCANS):
        scan = ring_scan(circles, 0.03 * index / radius, radius)
        sweep = Sweep(scan, (index + 1) * 10**8)
        scans.append((sightings(sweep, detector.detect(scan)), sweep))
    return scans


def tracker_times() -> list[float]:
    """The tracker's seconds a scan with 20 circles and with 200."""

    def follow(scans: Scans, circles: int) -> None:
        tracker, viewer = Tracker(IN_ODOM, count(1)), Viewer()
        for seen, sweep in scans:
            tracks = tracker.observe(seen, sweep, viewer, sweep.stamp)
        assert tracks.count >= 0.95 * circles

    jobs = [partial(follow, ring(circles), circles) for circles in (20, 200)]
    return [each / RING_SCANS for each in best_times(*jobs, rounds=30)]


def pipeline_times() -> list[float]:
    """Seconds a Hokuyo scan: detection alone, the default pipeline, with TF, and with tracks."""
    scene = random_room(np.random.default_rng(1))
    events = simulate(SENSORS["hokuyo"], lambda _: scene, 2, lambda t: (0, 0, 0.2 * t), (0, 0.75))
    scans = [event for event in events if event[1] == "/scan"]

    def detect() -> None:
        detector = Detector()
        for _, _, m in scans:
            detector.detect(
                Scan(m.ranges, m.angle_min, m.angle_increment, m.range_min, m.range_max)
            )

    jobs = [
        detect,
        lambda: play(Pipeline(), scans),
        lambda: play(Pipeline(Config(target_frame="odom")), events),
        lambda: play(Pipeline(IN_ODOM), events),
    ]
    return [each / len(scans) for each in best_times(*jobs, rounds=30)]


def with_landmarks(landmarks: int, pipeline: Pipeline) -> Pipeline:
    """Shows the pipeline that many landmarks, a ring at a time, far from the origin."""
    # Rings of two sizes take turns. The same ring in a new place would be a jump of the frame.
    scans = [ring_scan(PATCH, 0, radius) for radius in (3.5, 4.5)]
    for index in range(PATCH_SCANS * landmarks // PATCH):
        patch, stamp = index // PATCH_SCANS, START - 500 + index / 10
        place = 100 + 30 * (patch % 25), 100 + 30 * (patch // 25), 0
        pipeline.add_transforms(tf_message("odom", "surveyor", stamp, place))
        pipeline.push(scan_message(scans[patch % 2], stamp, "surveyor"), stamp - START)
    return pipeline


def landmark_times() -> list[float]:
    """The pipeline's seconds a Hokuyo scan with 500 and 50,000 landmarks out of view."""
    scene = random_room(np.random.default_rng(1))
    events = simulate(SENSORS["hokuyo"], lambda _: scene, 0.5)
    scans = [message for _, topic, message in events if topic == "/scan"]

    def job(pipeline: Pipeline) -> Callable[[], None]:
        pipeline.add_transforms(tf_message("odom", "laser", 0), static=True)
        ticks = count()

        def run() -> None:
            for message, tick in zip(scans, ticks, strict=False):
                stamp = message.header.stamp
                stamp.sec, stamp.nanosec = divmod(round((START + tick / 40) * 1e9), 10**9)
                (result,) = pipeline.push(message, tick / 40)
            assert isinstance(result, Result) and result.changed

        return run

    sizes = (500, 500), (50_000, 500), (50_000, 100_000)
    jobs = []
    for landmarks, limit in sizes:
        pipeline = with_landmarks(landmarks, Pipeline(replace(IN_ODOM, max_tracks=limit)))
        assert len(pipeline.inventory()[1]) == landmarks
        jobs.append(job(pipeline))
    return [each / len(scans) for each in best_times(*jobs, rounds=30)]


def _report(title: str, names: list[str], times: list[float]) -> None:
    rows = [
        [name, f"{1e6 * time:.0f}", f"{time / times[0]:.2f}"]
        for name, time in zip(names, times, strict=True)
    ]
    print_table([title, "µs a scan", "Ratio"], rows)


def main() -> None:
    _report("Tracker", ["20 circles", "200 circles"], tracker_times())
    stages = ["Detector alone", "Defaults", "Target frame, 50 Hz TF", "The same with tracks"]
    _report("Pipeline, 1,081 beams", stages, pipeline_times())
    sizes = ["500", "50,000", "50,000, all published"]
    _report("Pipeline, landmarks out of view", sizes, landmark_times())


if __name__ == "__main__":
    main()
