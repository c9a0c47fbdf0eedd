"""Lidar models: beam footprint, mixed returns, dropouts, noise and driver conventions."""

import math
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from circle_fit_ros.detection.scan import Scan
from circle_fit_ros.simulation import optics
from circle_fit_ros.simulation.scene import NO_CYLINDER, Scene

Pose = tuple[ArrayLike, ArrayLike, ArrayLike]

RAYS_PER_BEAM = 7
# Smooths white noise over about four beams, and keeps its variance.
RIPPLE = np.exp(-((np.arange(-5, 6) / 1.5) ** 2) / 2)
RIPPLE /= np.linalg.norm(RIPPLE)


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
    smooth_noise: float = 0.0
    """The share of the noise's variance that a beam has in common with its neighbours."""
    offset: float = 0.0
    """The standard deviation of an error that all of a cylinder's ranges share, in every scan."""
    glare: float = 0.0
    """How much too far the middle of a near, glossy thing reads."""
    stray_light: float = 0.0
    """The angle beside a reflector 1 m away within which beams show its trail or halo."""
    intensity: Literal["none", "level", "flag", "constant"] = "none"
    """What `Scan.intensities` holds: see `optics.intensities`."""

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

        x, y, yaw = pose
        hits = scene.trace(x, y, angles + np.asarray(yaw) + self.fan()[:, None])
        mixes = rng.random(self.beams) < self.mixing
        echoes = optics.echoes(scene, hits, self.sensitivity, mixes)
        true_ranges = echoes.ranges
        if self.glare or self.offset:
            errors = optics.surface_errors(scene, echoes, self.glare, self.offset)
            echoes = echoes._replace(ranges=echoes.ranges + errors)
        if self.stray_light:
            echoes = optics.with_stray_light(echoes, angles, self.stray_light, self.range_max, rng)

        seen = (echoes.ranges < self.range_max) & (rng.random(self.beams) >= self.dropout)
        ranges = np.where(seen, echoes.ranges, 0.0)
        ranges += self.noise_at(ranges) * self._unit_noise(rng)
        if self.resolution:
            ranges = np.round(ranges / self.resolution) * self.resolution
        seen &= (ranges >= self.range_min) & (ranges < self.range_max)
        for first, width in self.masked:
            seen &= (angles - first) % math.tau > width

        geometry = self.angle_min, self.angle_increment, self.range_min, self.range_max
        intensities = None
        if self.intensity != "none":
            intensities = (seen * optics.intensities(echoes, self.intensity, rng))[source]
        scan = Scan(np.where(seen, ranges, self.no_return)[source], *geometry, intensities)
        labels = np.where(seen, echoes.labels, NO_CYLINDER)
        return Observation(scan, labels[source], true_ranges[source])

    def _unit_noise(self, rng: np.random.Generator) -> NDArray[np.float64]:
        noise = rng.standard_normal(self.beams)
        if not self.smooth_noise:
            return noise
        smooth = np.convolve(rng.standard_normal(self.beams + len(RIPPLE) - 1), RIPPLE, "valid")
        mixed = math.sqrt(1 - self.smooth_noise) * noise + math.sqrt(self.smooth_noise) * smooth
        return np.asarray(mixed)


def realistic(sensor: Sensor) -> Sensor:
    """The same sensor with what real scans show: smooth errors, offsets, glare and intensities."""
    return replace(
        sensor, smooth_noise=0.5, offset=0.003, glare=0.05, stray_light=0.05, intensity="level"
    )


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

# Triangulation finds a spot on an image, so stray light does not shift it as it does a pulse.
REAL_SENSORS = {
    "lds01": replace(realistic(SENSORS["lds01"]), stray_light=0.0),
    "rplidar": replace(realistic(SENSORS["rplidar"]), stray_light=0.0, intensity="constant"),
    "ld19": realistic(SENSORS["ld19"]),
    "hokuyo": realistic(SENSORS["hokuyo"]),
    "sick": replace(realistic(SENSORS["sick"]), beam_width=0.015, stray_light=0.02),
    "lms": Sensor(
        beams=361,
        angle_min=math.radians(-90),
        angle_increment=math.radians(0.5),
        rate=5,
        range_min=0.05,
        range_max=80,
        noise=0.006,
        resolution=0.01,
        beam_width=0.015,
        mixing=0.7,
        dropout=0.002,
        no_return=81.91,
        smooth_noise=0.5,
        offset=0.005,
        glare=0.05,
        intensity="flag",
    ),
}
