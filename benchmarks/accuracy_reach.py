"""How far off a post is still found, and what one to four beams are enough for."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from benchmarks.accuracy_scoring import View, command_line, inside_95, match, percent, spread_out
from benchmarks.timing import print_table
from circle_fit_ros import Config, Detector
from circle_fit_ros.simulation import (
    PLAIN,
    REAL_SENSORS,
    RETRO,
    SENSORS,
    Scene,
    Sensor,
    Surface,
    box,
    things,
)

RADII, REFLECTOR_RADIUS = (0.025, 0.05, 0.1, 0.2), 0.045
POSTS_A_SCAN, CLEARANCE = 8, 2.0
# Reach is sought outward in these steps, from where this many beams hit the post.
STEP, START_BEAMS, RELIABLE = 1.12, 14, 0.9
TAPE_INTENSITY = {"level": 2500.0, "flag": 1.0}
MOST_BEAMS = 5
FEW_BEAM_CASES = {
    "Can of 33 mm, lds01": (SENSORS["lds01"], 0.033, PLAIN),
    "Post of 45 mm, hokuyo": (SENSORS["hokuyo"], 0.045, PLAIN),
    "Post of 45 mm, real rplidar": (REAL_SENSORS["rplidar"], 0.045, PLAIN),
    "Post of 45 mm, real ld19": (REAL_SENSORS["ld19"], 0.045, PLAIN),
    "Reflector of 45 mm, real hokuyo": (REAL_SENSORS["hokuyo"], 0.045, RETRO),
    "Reflector of 30 mm, real lms": (REAL_SENSORS["lms"], 0.03, RETRO),
}
DOCK_DISTANCES = 0.5, 1.0, 1.5, 2.0


def stated(sensor: Sensor, radius: float, surface: Surface) -> Config:
    """The size, and for a reflector its brightness too, if the sensor reports any."""
    config = Config(expected_radius=radius)
    bright = TAPE_INTENSITY.get(sensor.intensity, 0.0)
    return replace(config, min_intensity=bright) if surface.retro else config


def posts_at(
    sensor: Sensor, distance: float, radius: float, surface: Surface, rng: np.random.Generator
) -> View:
    """Equal posts at about one distance, in a room whose walls are at least 2 m behind them."""
    spots = spread_out(sensor, rng, (distance * rng.uniform(0.97, 1.03, POSTS_A_SCAN)).tolist())
    side = 2 * (distance + CLEARANCE)
    posts = (things.post(*spot, radius, surface) for spot in spots)
    scene = sum(posts, Scene(walls=box(0, 0, side, side)))
    return View(scene, sensor, sensor.observe(scene, rng))


def _distances(sensor: Sensor, radius: float, beams: float) -> Iterator[float]:
    """Outward from where about this many beams hit a post, to the end of the sensor's range."""
    distance = min(2 * radius / (beams * sensor.angle_increment), sensor.range_max / 3)
    while distance < sensor.range_max:
        yield distance
        distance *= STEP


def _share_found(all_views: Sequence[View], config: Config) -> float:
    detector = Detector(config)
    found = [match(detector.detect(v.observation.scan), v.scene.cylinders, 1) for v in all_views]
    return sum(map(len, found)) / (POSTS_A_SCAN * len(found))


def reach(
    sensor: Sensor, radius: float, surface: Surface, seed: int, scenes: int
) -> tuple[float, float]:
    """The farthest distance at which 90% are found, on defaults and stated; 0 for none."""
    rng, farthest = np.random.default_rng(seed), [0.0, 0.0]
    configs = Config(), stated(sensor, radius, surface)
    for distance in _distances(sensor, radius, START_BEAMS):
        all_views = [posts_at(sensor, distance, radius, surface, rng) for _ in range(scenes)]
        shares = [_share_found(all_views, config) for config in configs]
        farthest = np.where(np.array(shares) >= RELIABLE, distance, farthest).tolist()
        if max(shares) < 0.5:
            break
    return farthest[0], farthest[1]


def few_beams(case: str, seed: int, scenes: int) -> tuple[dict[int, list[bool]], list[bool]]:
    """Whether each stated post was found, by its beams; and whether each circle held the truth."""
    sensor, radius, surface = FEW_BEAM_CASES[case]
    rng, detector = np.random.default_rng(seed), Detector(stated(sensor, radius, surface))
    found, inside = defaultdict(list), []
    for distance in _distances(sensor, radius, MOST_BEAMS):
        for _ in range(math.ceil(scenes / 3)):
            scene, _, (scan, labels, _) = posts_at(sensor, distance, radius, surface, rng)
            circles = detector.detect(scan)
            pairs = match(circles, scene.cylinders, 1)
            for index, truth in enumerate(scene.cylinders):
                # A range that the driver copied into two bins is one beam.
                copies = (scan.ranges == np.roll(scan.ranges, 1)) & (sensor.repeated > 0)
                found[int(np.sum((labels == index) & ~copies))].append(index in pairs)
                inside += [inside_95(circles[pairs[index]], truth)] if index in pairs else []
    return found, inside


def dock(sensor: Sensor, distance: float, seed: int, scenes: int) -> list[bool]:
    """Whether each scan gives both of two stated posts that touch a plate."""
    rng, detector = np.random.default_rng(seed), Detector(Config(expected_radius=0.03))
    scene = Scene(walls=box(distance + 0.08, 0, 0.1, 0.6) + box(0, 0, 8, 8))
    scene += things.post(distance, -0.15, 0.03) + things.post(distance, 0.15, 0.03)
    both = []
    for yaw in rng.uniform(-0.3, 0.3, scenes):
        circles = detector.detect(sensor.scan(scene, rng, (0, 0, yaw)))
        centres = [complex(each.x, each.y) * np.exp(1j * yaw) for each in circles]
        near = [any(abs(c - complex(p.x, p.y)) < 0.05 for c in centres) for p in scene.cylinders]
        both.append(all(near))
    return both


def report_reach(seed: int, scenes: int) -> None:
    posts = {f"{1000 * radius:.0f} mm": (radius, PLAIN) for radius in RADII}
    posts[f"{1000 * REFLECTOR_RADIUS:.0f} mm reflector"] = REFLECTOR_RADIUS, RETRO
    rows = []
    for name, sensor in REAL_SENSORS.items():
        pairs = [reach(sensor, radius, surface, seed, scenes) for radius, surface in posts.values()]
        rows.append([name, *(" / ".join(f"{d:.1f}" if d else "-" for d in pair) for pair in pairs)])
    print_table(["Reach in m: defaults / stated", *posts], rows)


def report_few_beams(seed: int, scenes: int) -> None:
    counts, rows = range(1, MOST_BEAMS + 1), []
    for case in FEW_BEAM_CASES:
        found, inside = few_beams(case, seed, scenes)
        rows.append([case, *(percent(found[beams]) for beams in counts), percent(inside)])
    print_table(["Found, by beams", *map(str, counts), "Inside 95%"], rows)
    rows = [
        [title, *(percent(dock(sensor, each, seed, 5 * scenes)) for each in DOCK_DISTANCES)]
        for title, sensor in (("rplidar", SENSORS["rplidar"]), ("real ld19", REAL_SENSORS["ld19"]))
    ]
    print_table(["Both posts of a dock", *(f"{each} m" for each in DOCK_DISTANCES)], rows)


if __name__ == "__main__":
    arguments = command_line(__doc__, scenes=5)
    report_few_beams(*arguments)
    report_reach(*arguments)
