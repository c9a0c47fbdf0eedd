"""Times the tracker, and the pipeline around the detector: python -m benchmarks.tracking_speed"""

import math
from dataclasses import replace
from functools import partial
from itertools import count

import numpy as np

from benchmarks.timing import best_times, print_table
from benchmarks.tracking_rig import IN_ODOM, play, simulate
from circle_fit_ros import Config, Detector, Scan
from circle_fit_ros.frames.sweep import Sweep
from circle_fit_ros.pipeline import Pipeline
from circle_fit_ros.simulation import SENSORS, Cylinder, Scene, random_room
from circle_fit_ros.tracking.sighting import Sighting, sightings
from circle_fit_ros.tracking.tracker import Tracker
from circle_fit_ros.tracking.viewer import Viewer

RING_SCANS = 30
Scans = list[tuple[list[Sighting], Sweep]]


def ring(circles: int) -> Scans:
    """Cylinders 0.31 m apart that go round the sensor at 0.3 m/s, with 18 beams on each."""
    beams, radius = 36 * circles, 0.05 * circles
    sensor = replace(SENSORS["ideal"], beams=beams, angle_increment=math.tau / beams, noise=0.003)
    rng, detector, scans = np.random.default_rng(0), Detector(), []
    for index in range(RING_SCANS):
        angles = np.arange(circles) * math.tau / circles + 0.03 * index / radius
        cylinders = [Cylinder(radius * math.cos(a), radius * math.sin(a), 0.08) for a in angles]
        scan = sensor.scan(Scene(tuple(cylinders)), rng)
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


if __name__ == "__main__":
    main()
