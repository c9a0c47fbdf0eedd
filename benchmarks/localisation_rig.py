"""Simulated drives among mapped posts, run through the pipeline and compared with the truth.

A pose is an array of x, y and yaw.
"""

import math
import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from circle_fit_ros import Config
from circle_fit_ros.localisation.results import Fix
from circle_fit_ros.pipeline import Pipeline, Result, StampedScan
from circle_fit_ros.simulation import Cylinder, Scene, Sensor
from circle_fit_ros.simulation.surfaces import PLAIN, Surface

Floats = NDArray[np.float64]
Route = Callable[[Floats], Floats]  # from n times to (n, 3) poses
START = 1_000_000_000_000
ODOMETRY_STEPS = 4  # for each scan
CHI_SQUARE_95 = 7.815  # with three degrees of freedom


class Drift(NamedTuple):
    """Odometry's errors: in scale, in rad a metre, and at random in m and rad for each √m."""

    scale: float = 0.01
    veer: float = 0.002
    shift: float = 0.005
    turn: float = 0.002


class Moment(NamedTuple):
    """A scan, the true pose at its stamp, and the odometry from then until the next scan."""

    scan: StampedScan
    truth: Floats
    odometry: list[Any]


@dataclass
class Outcome:
    """`errors` and `covariances` are those of the scans that have a pose: `posed`."""

    fixes: list[Fix]
    truths: Floats

    def __post_init__(self) -> None:
        poses = [fix.pose for fix in self.fixes if fix.pose]
        self.posed = np.array([fix.pose is not None for fix in self.fixes], bool)
        self.errors = np.reshape([pose[:3] for pose in poses], (-1, 3)) - self.truths[self.posed]
        self.errors[:, 2] = (self.errors[:, 2] + math.pi) % math.tau - math.pi
        self.covariances = np.reshape([pose.covariance for pose in poses], (-1, 3, 3))
        self.distances = np.hypot(self.errors[:, 0], self.errors[:, 1])
        self.degrees = np.degrees(np.abs(self.errors[:, 2]))
        scaled = np.linalg.solve(self.covariances, self.errors[..., None])[..., 0]
        self.chi_squares = (scaled * self.errors).sum(axis=1)

    @property
    def inside(self) -> float:
        """The share of poses whose 95% ellipsoid holds the truth."""
        return float(np.mean(self.chi_squares < CHI_SQUARE_95))

    @property
    def wrong(self) -> int:
        """How many poses are both far off and sure of themselves."""
        return int(np.sum(((self.distances > 0.2) | (self.degrees > 3)) & (self.chi_squares > 25)))


def scatter(rng: np.random.Generator, count: int, width: float, height: float) -> Floats:
    """Places at random in a rectangle about the origin, one to each cell of a grid."""
    columns = math.ceil(math.sqrt(1.5 * count * width / height))
    rows = math.ceil(1.5 * count / columns)
    cells = np.column_stack(np.divmod(rng.permutation(columns * rows)[:count], rows))
    shares = (cells + rng.uniform(0.05, 0.95, (count, 2))) / (columns, rows)
    return np.asarray((shares - 0.5) * (width, height))


def posts(centres: ArrayLike, radii: ArrayLike, surface: Surface = PLAIN) -> Scene:
    places = np.reshape(centres, (-1, 2))
    table = np.column_stack([places, np.broadcast_to(radii, len(places))])
    cylinders = tuple(Cylinder(*row) for row in table.tolist())
    return Scene(cylinders, surfaces=dict.fromkeys(cylinders, surface))


def clear_of(centres: Floats, route: Route, seconds: float, gap: float = 0.6) -> Floats:
    """Those places that the route does not come near."""
    path = route(np.linspace(0, seconds, 400))[:, :2]
    return np.asarray(centres[np.linalg.norm(centres[:, None] - path, axis=2).min(axis=1) > gap])


def steered(
    speed: float,
    spin: Callable[[Floats], Floats],
    start: ArrayLike = (0, 0, 0),
    length: float = 200,
) -> Route:
    """The route of a robot that turns at `spin(time)` rad/s, for `length` seconds."""
    step, (x, y, yaw) = 0.005, np.asarray(start)
    grid = np.arange(0, length, step)
    yaws = yaw + np.append(0, np.cumsum(spin(grid[:-1] + step / 2)) * step)
    headings = np.exp(0.5j * (yaws[1:] + yaws[:-1]))
    places = x + 1j * y + np.append(0, np.cumsum(headings) * speed * step)
    table = places.real, places.imag, yaws
    return lambda times: np.column_stack([np.interp(times, grid, column) for column in table])


def transform(parent: str, child: str, pose: ArrayLike, stamp: int = 0, roll: bool = False) -> Any:
    """A TFMessage for a planar pose, or with `roll` for one that is upside down."""
    x, y, yaw = np.asarray(pose).tolist()
    c, s = math.cos(yaw / 2), math.sin(yaw / 2)
    turn = dict(zip("xyzw", (c, s, 0.0, 0.0) if roll else (0.0, 0.0, s, c), strict=True))
    time = SimpleNamespace(sec=stamp // 10**9, nanosec=stamp % 10**9)
    motion = SimpleNamespace(
        translation=SimpleNamespace(x=x, y=y, z=0.0), rotation=SimpleNamespace(**turn)
    )
    header = SimpleNamespace(frame_id=parent, stamp=time)
    stamped = SimpleNamespace(header=header, child_frame_id=child, transform=motion)
    return SimpleNamespace(transforms=[stamped])


def dead_reckoning(truths: Floats, drift: Drift, rng: np.random.Generator) -> Floats:
    """What odometry makes of true poses. It begins at its own origin."""
    moves = np.diff(truths[:, 0] + 1j * truths[:, 1]) * np.exp(-1j * truths[:-1, 2])
    lengths = np.abs(moves)
    noise = rng.standard_normal((3, len(moves))) * np.sqrt(lengths)
    turns = np.diff(truths[:, 2]) * (1 + drift.scale) + drift.veer * lengths + drift.turn * noise[2]
    yaws = np.append(0, np.cumsum(turns))
    moves = moves * (1 + drift.scale) + drift.shift * (noise[0] + 1j * noise[1])
    places = np.append(0, np.cumsum(moves * np.exp(1j * yaws[:-1])))
    return np.column_stack([places.real, places.imag, yaws])


def drive(
    scene: Scene | Callable[[float], Scene],
    sensor: Sensor,
    route: Route,
    seconds: float,
    rng: np.random.Generator,
    drift: Drift | None = None,
    sweep: float = 1.0,
    felt: Route | None = None,
) -> Iterator[Moment]:
    """Scans from a lidar at base_link, which moves on while it sweeps.

    `sweep` is 1 for beams in order, -1 for the reverse and 0 for all at once. The odometry
    follows `felt`, if that is not the route. The scene may be a function of time.
    """
    count = round(seconds * sensor.rate)
    times = np.arange(count * ODOMETRY_STEPS + 1) / (ODOMETRY_STEPS * sensor.rate)
    stamps = (START + np.round(times * 1e9).astype(int)).tolist()
    odometry = dead_reckoning((felt or route)(times), drift or Drift(), rng)
    increment = abs(sensor.angle_increment) / math.tau / sensor.rate
    lags = abs(sweep) * increment * np.arange(sensor.beams)[:: -1 if sweep < 0 else 1]
    for first in range(0, count * ODOMETRY_STEPS, ODOMETRY_STEPS):
        time = times[first]
        x, y, yaw = route(time + lags).T
        scan = sensor.scan(scene if isinstance(scene, Scene) else scene(time), rng, (x, y, yaw))
        steps = range(first + (first > 0), first + ODOMETRY_STEPS + 1)
        yield Moment(
            StampedScan(stamps[first], "laser", scan, increment, 1 / sensor.rate),
            route(times[first : first + 1])[0],
            [transform("odom", "base_link", odometry[step], stamps[step]) for step in steps],
        )


def pipeline_for(centres: ArrayLike, radius: float = 0.0, **settings: Any) -> Pipeline:
    """A pipeline with these posts as its map."""
    rows = [f"{x!r},{y!r},{radius or ''}" for x, y in np.asarray(centres, float).tolist()]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "map.csv")
        path.write_text("\n".join(["x,y,radius", *rows]))
        return Pipeline(Config(landmark_map=str(path), **settings))


def localise(
    pipeline: Pipeline, moments: Iterable[Moment], odometry: bool = True, until: float = math.inf
) -> Outcome:
    """Runs a drive, with TF or with none, and stops early once `until` scans have had a pose."""
    if odometry:
        pipeline.add_transforms(transform("base_link", "laser", (0, 0, 0)), static=True)
    results, truths = [], []
    for moment in moments:
        for message in moment.odometry if odometry else []:
            pipeline.add_transforms(message)
        finished = pipeline.push(moment.scan, moment.scan.stamp / 1e9)
        results += finished
        truths.append(moment.truth)
        until -= sum(bool(isinstance(r, Result) and r.fix and r.fix.pose) for r in finished)
        if until <= 0:
            break
    results += pipeline.flush()
    fixes = [each.fix for each in results if isinstance(each, Result) and each.fix]
    return Outcome(fixes, np.array(truths))
