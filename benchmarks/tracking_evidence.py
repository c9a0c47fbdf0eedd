"""What many scans make of squares, trunks, real poles and legs.

python -m benchmarks.tracking_evidence
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from benchmarks.recordings import RECORDINGS
from benchmarks.timing import print_table
from benchmarks.tracking_rig import IN_ODOM, Event, play, recorded, simulate
from circle_fit_ros import Config
from circle_fit_ros.pipeline import Circle, Pipeline
from circle_fit_ros.simulation import REAL_SENSORS, Cylinder, Decoy, Scene, Sensor, box, things
from circle_fit_ros.tracking.results import Landmark

SPACING = 1.2  # m between the things of a row
SPEED = 0.8  # m/s
LEAD = 3.0  # m driven before the first thing and after the last
NEAR = 0.15  # m, within which a landmark is of a thing
Placed = TypeVar("Placed", Landmark, Circle)
KINDS = [kind for kind in things.ROUND_KINDS + things.DECOY_KINDS if kind != "legs"]
LIDARS = "lds01", "rplidar", "ld19", "hokuyo", "sick"


def places(rng: np.random.Generator, count: int) -> list[tuple[float, float]]:
    """Two ragged rows, 0.8 to 2 m to either side of the x axis."""
    return [
        (SPACING * (index // 2) + rng.uniform(-0.2, 0.2), (-1) ** index * rng.uniform(0.8, 2))
        for index in range(count)
    ]


def drive_past(sensor: Sensor, scene: Scene, count: int, seed: int) -> list[Event]:
    """One straight pass between the rows, at 10 scans a second or the sensor's rate if lower."""
    length = SPACING * (count // 2 - 1) + 2 * LEAD
    sensor = replace(sensor, rate=min(sensor.rate, 10))
    return simulate(
        sensor,
        lambda _: scene,
        length / SPEED,
        lambda t: (SPEED * t - LEAD, 0 * t, 0 * t),
        seed=seed,
    )


def inventory(events: list[Event], config: Config = IN_ODOM) -> list[Landmark]:
    pipeline = Pipeline(config)
    play(pipeline, events)
    return pipeline.inventory()[1]


def at(thing: Cylinder | Decoy, landmarks: Sequence[Placed], reach: float = NEAR) -> list[Placed]:
    return [each for each in landmarks if math.hypot(each.x - thing.x, each.y - thing.y) < reach]


def hall(count: int) -> Scene:
    return Scene(walls=box(SPACING * count / 4, 0, SPACING * count / 2 + 3 * LEAD, 7))


def posts_scene(seed: int, count: int) -> Scene:
    """Cylinders and square posts of 8 to 20 cm, half of each, in a hall."""
    rng = np.random.default_rng(seed)
    scene = hall(count)
    for (x, y), is_round in zip(places(rng, count), rng.permutation(count) % 2, strict=True):
        width, yaw = rng.uniform((0.08, 0), (0.2, math.tau))
        scene += things.post(x, y, width / 2) if is_round else things.square_post(x, y, width, yaw)
    return scene


class Posts(NamedTuple):
    cylinders: float
    """The share that the inventory lists once."""
    squares: float
    glimpsed: float
    """The share of the squares that were published at any time on the way."""


def posts(sensor: Sensor, seeds: range, count: int = 24) -> Posts:
    cylinders, squares, glimpsed = [], [], []
    for seed in seeds:
        scene, pipeline = posts_scene(seed, count), Pipeline(IN_ODOM)
        results = play(pipeline, drive_past(sensor, scene, count, seed))
        listed, tracks = pipeline.inventory()[1], [t for result in results for t in result.changed]
        cylinders += [len(at(each, listed)) == 1 for each in scene.cylinders]
        squares += [bool(at(each, listed)) for each in scene.decoys]
        glimpsed += [bool(at(each, tracks)) for each in scene.decoys]
    return Posts(*(float(np.mean(each)) for each in (cylinders, squares, glimpsed)))


def orchard_scene(seed: int, count: int) -> Scene:
    """Trunks of 1.2 to 1 with 5 mm of bark, each with leaves between it and the path."""
    rng, scene = np.random.default_rng(seed), Scene()
    for x, y in places(rng, count):
        radius, y = rng.uniform(0.08, 0.2), y + math.copysign(0.4, y)
        scene += things.trunk(rng, x, y, radius)
        scene += things.bush(rng, x, y - math.copysign(radius + 0.4, y), 0.7, leaves=5)
    return scene


class Trunks(NamedTuple):
    listed: float
    inside: float
    """The share of those listed whose mean radius lies within two standard deviations."""
    error: float
    others: float
    """Landmarks that are no trunk, or a second one of a trunk, for each trunk."""


def trunks(sensor: Sensor, seeds: range, count: int = 20) -> Trunks:
    errors, sigmas, rows = [], [], 0
    for seed in seeds:
        scene = orchard_scene(seed, count)
        listed = inventory(drive_past(sensor, scene, count, seed))
        rows += len(listed)
        for trunk in scene.cylinders:
            for found in at(trunk, listed)[:1]:
                errors.append(abs(found.radius - trunk.radius))
                sigmas.append(found.sd_radius)
    total, inside = count * len(seeds), np.less(errors, 2 * np.array(sigmas)).mean()
    return Trunks(len(errors) / total, inside, np.median(errors), (rows - len(errors)) / total)


def mixed_things(seed: int, count: int) -> list[tuple[str, Scene]]:
    """Things of every still kind that the simulator has, in two rows."""
    rng = np.random.default_rng(seed)
    spots = [(x, 1.3 * y) for x, y in places(rng, count)]
    kinds = [KINDS[index % len(KINDS)] for index in rng.permutation(count)]
    return [(kind, things.random_thing(rng, kind, lambda _: spots.pop(0))) for kind in kinds]


def clutter(sensor: Sensor, seeds: range, count: int = 22) -> dict[str, float]:
    """For each kind of thing, the share that leaves a landmark, in a hall with all kinds."""
    found: dict[str, list[bool]] = {kind: [] for kind in KINDS}
    for seed in seeds:
        parts = mixed_things(seed, count)
        scene = sum((part for _, part in parts), hall(count))
        listed = inventory(drive_past(sensor, scene, count, seed))
        for kind, part in parts:
            found[kind] += [bool(at(each, listed)) for each in part.cylinders]
            found[kind] += [bool(at(each, listed, each.reach)) for each in part.decoys]
    return {kind: float(np.mean(each)) for kind, each in found.items()}


class Poles(NamedTuple):
    ids: int
    moving: float
    """The share of the rows that have a velocity."""
    near: list[float]
    far: list[float]
    """Each pole's median radius while the sensor is within 2 m of it, and beyond 4 m."""
    landmarks: list[Landmark]


def lab_poles() -> Poles:
    pipeline = Pipeline(replace(IN_ODOM, min_intensity=1))
    rows: list[tuple[int, float, float, bool]] = []
    for result in play(pipeline, recorded("lab-poles")):
        assert result.pose is not None
        for each in result.tracks or ():
            distance = math.hypot(each.x - result.pose.x, each.y - result.pose.y)
            rows.append((each.id, distance, each.radius, bool(each.vx or each.vy)))
    ids, distances, radii, moving = np.array(rows).T
    near, far = distances < 2, distances > 4
    both = sorted(set(ids[near]) & set(ids[far]))
    medians = [[np.median(radii[band & (ids == i)]) for i in both] for band in (near, far)]
    return Poles(len(set(ids)), moving.mean(), medians[0], medians[1], pipeline.inventory()[1])


class Legs(NamedTuple):
    ids: int
    moving_rows: int
    ghosts: float
    """The share of the moving rows with no return within 0.3 m."""
    median_life: float


def legs() -> Legs:
    results = play(Pipeline(Config(track=True)), recorded("legs.bag"))
    scans: Counter[int] = Counter()
    movers: list[Circle] = []
    gaps = []
    for result in results:
        points = result.scan.points()
        for track in result.tracks or ():
            scans[track.id] += 1
            if track.vx or track.vy:
                movers.append(track)
                gaps.append(np.hypot(*(points - (track.x, track.y)).T).min())
    period = (results[-1].stamp - results[0].stamp) / 1e9 / (len(results) - 1)
    life = period * np.median([scans[mover] for mover in {each.id for each in movers}])
    return Legs(len(scans), len(movers), np.greater(gaps, 0.3).mean(), life)


def report_simulations() -> None:
    rows = []
    for name in LIDARS:
        rows.append([name, *(f"{each:.1%}" for each in posts(REAL_SENSORS[name], range(100, 115)))])
    print_table(["Sensor", "Cylinders listed", "Squares listed", "Squares ever published"], rows)
    rows = []
    for name in LIDARS:
        listed, inside, error, others = trunks(REAL_SENSORS[name], range(100, 108))
        rows.append(
            [name, f"{listed:.0%}", f"{1000 * error:.1f} mm", f"{inside:.0%}", f"{others:.2f}"]
        )
    print_table(
        ["Sensor", "Trunks listed", "Radius error", "Within 2 sigma", "Others a trunk"], rows
    )
    shares = [clutter(REAL_SENSORS[name], range(100, 105)) for name in LIDARS]
    rows = [[kind, *(f"{each[kind]:.0%}" for each in shares)] for kind in KINDS]
    print_table(["Listed", *LIDARS], rows)


def report_recordings() -> None:
    poles = lab_poles()
    apart = 1000 * np.abs(np.subtract(poles.near, poles.far)).max()
    radii = [1000 * each.radius for each in poles.landmarks]
    cells = f"{poles.moving:.1%}", f"{min(radii):.0f} to {max(radii):.0f} mm", f"{apart:.1f} mm"
    header = ["Recording", "Ids", "Rows with a velocity", "Radii", "Near against far, at worst"]
    print_table(header, [["lab-poles", poles.ids, *cells]])
    ids, rows, ghosts, life = legs()
    header = ["Recording", "Ids", "Moving rows", "With no return within 0.3 m", "Median life"]
    print_table(header, [["legs.bag", ids, rows, f"{ghosts:.1%}", f"{life:.1f} s"]])


def main() -> None:
    if RECORDINGS.is_dir():
        report_recordings()
    report_simulations()


if __name__ == "__main__":
    main()
