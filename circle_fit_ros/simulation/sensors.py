"""Lidar models: beam footprint, mixed returns, dropouts, noise and driver conventions."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from circle_fit_ros.detection.scan import Scan
from circle_fit_ros.simulation.scene import NO_CYLINDER, Scene

Pose = tuple[ArrayLike, ArrayLike, ArrayLike]

RAYS_PER_BEAM = 7
# Echoes nearer together than this always merge; ones farther apart than the second never do.
ONE_SURFACE = 0.1
MIXING_DEPTH = 1.5


class Observation(NamedTuple):
    """A scan with the truth of each beam: its cylinder (-1 for none) and noise-free range."""

    scan: Scan
    labels: NDArray[np.int64]
    true_ranges: NDArray[np.float64]


@dataclass(frozen=True, kw_only=True)
class Sensor:
    """A lidar and its driver. Lengths are in metres and angles in radians."""

    beams: int
    angle_min: float
    angle_increment: float
    rate: float
    range_min: float
    range_max: float
    noise: float = 0.0
    noise_growth: float = 0.0
    """Added to `noise` for each square metre of range, as in triangulation."""
    resolution: float = 0.0
    beam_width: float = 0.0
    sensitivity: float = 0.35
    """The share of a beam that the nearer surface must fill to give the return."""
    mixing: float = 0.0
    """The chance that a beam across an edge returns a range between its two surfaces."""
    dropout: float = 0.0
    repeated: float = 0.0
    """The share of beams that copy a neighbour, because there are fewer samples than bins."""
    no_return: float = math.inf
    masked: tuple[tuple[float, float], ...] = ()
    """Sectors, as (first angle, width), that never give a return."""

    def noise_at(self, ranges: ArrayLike) -> NDArray[np.float64]:
        """The standard deviation of a range."""
        return np.asarray(self.noise + self.noise_growth * np.square(ranges), dtype=np.float64)

    def fan(self) -> NDArray[np.float64]:
        """The angles from a beam's axis of the rays that stand for its footprint."""
        rays = RAYS_PER_BEAM if self.beam_width else 1
        return self.beam_width * ((np.arange(rays, dtype=np.float64) + 0.5) / rays - 0.5)

    def scan(self, scene: Scene, rng: np.random.Generator, pose: Pose = (0, 0, 0)) -> Scan:
        """Scan from (x, y, yaw). Give any of the three a value a beam to move during the sweep."""
        return self.observe(scene, rng, pose).scan

    def observe(
        self, scene: Scene, rng: np.random.Generator, pose: Pose = (0, 0, 0)
    ) -> Observation:
        """Like `scan`, with the truth."""
        bins = np.arange(self.beams)
        # Each bin shows the sample nearest to it; `source` is the first bin of each sample.
        spacing = 1 / (1 - self.repeated)
        phase = rng.random() * spacing if self.repeated else 0.0
        sample = np.round((bins - phase) / spacing)
        source = np.searchsorted(sample, sample)
        angles = self.angle_min + self.angle_increment * (sample * spacing + phase)

        true_ranges, labels = self._echoes(scene, rng, pose, angles)
        seen = (true_ranges < self.range_max) & (rng.random(self.beams) >= self.dropout)
        ranges = np.where(seen, true_ranges, 0.0)
        ranges += self.noise_at(ranges) * rng.standard_normal(self.beams)
        if self.resolution:
            ranges = np.round(ranges / self.resolution) * self.resolution
        seen &= (ranges >= self.range_min) & (ranges < self.range_max)
        for first, width in self.masked:
            seen &= (angles - first) % math.tau > width

        geometry = self.angle_min, self.angle_increment, self.range_min, self.range_max
        scan = Scan(np.where(seen, ranges, self.no_return)[source], *geometry)
        return Observation(scan, np.where(seen, labels, NO_CYLINDER)[source], true_ranges[source])

    def _echoes(
        self, scene: Scene, rng: np.random.Generator, pose: Pose, angles: NDArray[np.float64]
    ) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
        """The range and cylinder of each beam, from a fan of rays across its footprint."""
        x, y, yaw = pose
        hits, labels = scene.cast(x, y, angles + np.asarray(yaw) + self.fan()[:, None])

        front = hits <= hits.min(axis=0) + ONE_SURFACE
        chosen = np.where(front.mean(axis=0) >= self.sensitivity, front, ~front)
        mixed = (hits.max(axis=0) < hits.min(axis=0) + MIXING_DEPTH) & ~front.all(axis=0)
        mixed &= rng.random(self.beams) < self.mixing
        chosen |= mixed
        ranges = np.where(chosen, hits, 0).sum(axis=0) / chosen.sum(axis=0)
        label = labels[np.where(chosen, hits, np.inf).argmin(axis=0), np.arange(self.beams)]
        return ranges, np.where(mixed, NO_CYLINDER, label)


# Geometry and driver conventions are each product's. Noise, footprint and dropout figures are
# estimates for its class of sensor, not measurements of a unit.
SENSORS = {
    "lds01": Sensor(
        beams=360,
        angle_min=0.0,
        angle_increment=math.radians(1),
        rate=5,
        range_min=0.12,
        range_max=3.5,
        noise=0.005,
        noise_growth=0.0015,
        resolution=0.001,
        beam_width=0.005,
        mixing=0.2,
        dropout=0.02,
        no_return=0.0,
    ),
    "rplidar": Sensor(
        beams=720,
        angle_min=-math.pi,
        angle_increment=math.tau / 719,
        rate=10,
        range_min=0.15,
        range_max=12,
        noise=0.004,
        noise_growth=0.0008,
        resolution=0.00025,
        beam_width=0.004,
        mixing=0.2,
        dropout=0.02,
        repeated=0.3,
    ),
    "ld19": Sensor(
        beams=450,
        angle_min=0.0,
        angle_increment=math.radians(0.8),
        rate=10,
        range_min=0.02,
        range_max=12,
        noise=0.010,
        noise_growth=0.0001,
        resolution=0.001,
        beam_width=0.008,
        mixing=0.5,
        dropout=0.03,
        no_return=math.nan,
    ),
    "hokuyo": Sensor(
        beams=1081,
        angle_min=math.radians(-135),
        angle_increment=math.radians(0.25),
        rate=40,
        range_min=0.02,
        range_max=30,
        noise=0.010,
        noise_growth=0.0001,
        resolution=0.001,
        beam_width=0.004,
        mixing=0.7,
        dropout=0.002,
        no_return=65.533,
    ),
    "sick": Sensor(
        beams=811,
        angle_min=math.radians(-135),
        angle_increment=math.radians(1 / 3),
        rate=15,
        range_min=0.05,
        range_max=25,
        noise=0.015,
        noise_growth=0.0001,
        resolution=0.001,
        beam_width=0.008,
        mixing=0.5,
        dropout=0.002,
        no_return=0.0,
    ),
    "ideal": Sensor(
        beams=720,
        angle_min=-math.pi,
        angle_increment=math.radians(0.5),
        rate=10,
        range_min=0.05,
        range_max=20,
    ),
}
