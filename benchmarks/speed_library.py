"""The library's speed: the detector, the Hyper fit, and growth with the number of beams."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import circle_fit
import numpy as np
from numpy.typing import NDArray

from benchmarks import baseline
from benchmarks.recordings import RECORDINGS, read_scans
from benchmarks.timing import best_times, print_table
from circle_fit_ros import Config, Detector, Scan, fit_hyper
from circle_fit_ros.simulation import SENSORS, Cylinder, Scene, Sensor, random_room

SEED, SCANS = 6000, 200
TOPICS = {
    "gazebo-pillars": "/scan",
    "rplidar-walls.bag": "/scan_rplidar",
    "legs.bag": "/scan",
    "three-scanners.bag": "/left_scan",
    "racecar-40hz": "/scan",
    "lds02-mcap": "/scan",
    "neato-moving": "/scan",
    "beacons.npy": "",
}
HEADER = ["Beams", "Baseline, µs", "Ours, µs", "Ratio", "Ratio, `refine` off"]


def room_scans(sensors: Sequence[Sensor]) -> list[Scan]:
    rng = np.random.default_rng(SEED)
    return [sensor.scan(random_room(rng), rng) for sensor in sensors]


def detection_job(scans: Sequence[Scan], detect: Callable[..., object]) -> Callable[[], object]:
    """Calls `detect` with the fields of each scan in turn."""
    fields = [(s.ranges, s.angle_min, s.angle_increment, s.range_min, s.range_max) for s in scans]
    return lambda: [detect(*each) for each in fields]


def ours(config: Config) -> Callable[..., object]:
    detect = Detector(config).detect
    return lambda *fields: detect(Scan(*fields))


def against_baseline(name: str, scans: Sequence[Scan]) -> tuple[list[object], list[float]]:
    """A table row, and the ratios with `refine` on and off."""
    rivals = baseline.detect, ours(Config()), ours(Config(refine=False))
    theirs, on, off = best_times(*(detection_job(scans, detect) for detect in rivals))
    times = [f"{1e6 * each / len(scans):.0f}" for each in (theirs, on)]
    ratios = [theirs / on, theirs / off]
    return [name, len(scans[0].ranges), *times, *(f"{ratio:.1f}" for ratio in ratios)], ratios


def detector() -> None:
    rows, ratios = zip(
        *(against_baseline(name, room_scans([each] * SCANS)) for name, each in SENSORS.items()),
        strict=True,
    )
    means = [f"**{mean:.1f}**" for mean in np.exp(np.log(ratios).mean(axis=0))]
    print_table(["Simulated rooms", *HEADER], [*rows, ["Geometric mean", "", "", "", *means]])

    counts = np.random.default_rng(SEED).integers(430, 470, SCANS).tolist()
    changing = [replace(SENSORS["ld19"], beams=n, angle_increment=2 * np.pi / n) for n in counts]
    others = {"ld19, beam count changing": room_scans(changing)}
    if RECORDINGS.is_dir():
        others |= {name: read_scans(name, topic)[:SCANS] for name, topic in TOPICS.items()}
    print_table(["Other scans", *HEADER], [against_baseline(*each)[0] for each in others.items()])


def hyper() -> None:
    fits = ("hyperSVD", "hyperLSQ", "kmh", "prattSVD", "riemannSWFLa", "taubinSVD")
    rows = []
    for count, calls in (30, 200), (1_000_000, 1):
        rng = np.random.default_rng(SEED)
        angles = rng.uniform(0, 2, count)
        points = np.column_stack([np.cos(angles), np.sin(angles)]) + rng.normal(0, 0.01, (count, 2))

        def repeat(fit: Callable[[Any], object], data: Any = points, calls: int = calls) -> object:
            return [fit(data) for _ in range(calls)]

        peers = [getattr(circle_fit, name) for name in fits]
        own, *theirs = best_times(*(partial(repeat, fit) for fit in (fit_hyper, *peers)), rounds=5)
        fastest = f"{min(theirs) / own:.1f} (`{fits[int(np.argmin(theirs))]}`)"
        rows.append([f"{count:,}", f"{1e6 * own / calls:,.1f}", f"{theirs[0] / own:.1f}", fastest])
    print_table(["Points", "`fit_hyper`, µs", "Ratio to `hyperSVD`", "To the fastest fit"], rows)


def awkward_scans(beams: int) -> dict[str, list[Scan]]:
    """Ten scans of each kind. All but the arc, which fills a narrow scan, go a full turn."""
    rng, step = np.random.default_rng(SEED), 2 * np.pi / beams
    sensor = replace(SENSORS["hokuyo"], beams=beams, angle_min=-np.pi, angle_increment=step)
    narrow = replace(sensor, angle_min=-0.6, angle_increment=1.2 / beams)

    def made(ranges: Callable[[], NDArray[Any]]) -> list[Scan]:
        return [Scan(ranges(), -np.pi, step) for _ in range(10)]

    def zigzag(period: float) -> list[Scan]:
        teeth = 2 + 0.24 * abs(np.arange(beams) / period % 1 - 0.5)
        return made(lambda: teeth + rng.normal(0, 0.002, beams))

    return {
        "Rooms": room_scans([sensor] * 10),
        "Pure noise": made(lambda: rng.uniform(0.1, 10, beams)),
        "Shallow noise": made(lambda: rng.uniform(2, 2.2, beams)),
        "Zigzag, every beam": zigzag(2),
        "Zigzag, 30 teeth": zigzag(beams / 30),
        "Zigzag, 12 beams a tooth": zigzag(12),
        "One long arc": [narrow.scan(Scene((Cylinder(0.8, 0, 0.45),)), rng) for _ in range(10)],
    }


def growth() -> None:
    counts = 360, 3600, 36_000
    scans = [awkward_scans(count) for count in counts]
    rows = []
    for kind in scans[0]:
        times = best_times(*(detection_job(each[kind], ours(Config())) for each in scans))
        each_beam = [1e8 * time / count for time, count in zip(times, counts, strict=True)]
        worst = max(each_beam[1:]) / each_beam[0]
        rows.append([kind, *(f"{time:.0f}" for time in each_beam), f"{worst:.2f}"])
    print_table(["ns a beam", *(f"{count:,} beams" for count in counts), "Most growth"], rows)


def main() -> None:
    detector()
    hyper()
    growth()


if __name__ == "__main__":
    main()
