"""3D lidars over a level floor, on which a scene's cylinders and walls stand upright."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from circle_fit_ros.simulation.rays import Crossings, Floats, Indices, Rays
from circle_fit_ros.simulation.scene import NOTHING, Hits, Scene, first_hits

# Turns of a non-repeating pattern in a cloud, and its nods a turn: an irrational number.
PATTERN_TURNS, PATTERN_NODS = 18.1, (1 + math.sqrt(5)) / 2
PAINT_LEVEL, TAPE_LEVEL = 50.0, 255.0


class Cloud(NamedTuple):
    """A row for each ray, ring by ring or in time order. A ray with no return is NaN."""

    points: NDArray[np.float32]
    """(n, 3), in the sensor's frame."""
    ring: NDArray[np.uint16] | None
    intensity: NDArray[np.float32]
    """Up to 100 for paint, and 255 for reflective tape."""
    labels: Indices
    """The cylinder that each ray hit, or -1."""


@dataclass(frozen=True, kw_only=True)
class CloudSensor:
    """A 3D lidar with thin beams. With no `rings`, its pattern never repeats."""

    rays: int
    rings: int
    lowest: float
    highest: float
    """The elevations that bound the field of view."""
    rate: float = 10
    range_min: float = 0.3
    range_max: float = 100
    noise: float = 0.01
    dropout: float = 0.005
    height: float = 0.5
    """Above the floor."""
    pitch: float = 0.0
    """About the sensor's y axis: positive looks down."""

    def cloud(
        self,
        scene: Scene,
        rng: np.random.Generator,
        pose: tuple[float, float, float] = (0, 0, 0),
        *,
        pole_height: ArrayLike = 1.5,
        wall_height: ArrayLike = 2.5,
    ) -> Cloud:
        """One cloud from (x, y, yaw). Give a height for all, or one for each cylinder or wall."""
        azimuth, elevation, ring = self._pattern(rng)
        level = np.cos(elevation)
        own = np.column_stack([level * np.cos(azimuth), level * np.sin(azimuth), np.sin(elevation)])
        tilted = (own[:, 0] + 1j * own[:, 2]) * np.exp(-1j * self.pitch)
        level = np.hypot(tilted.real, own[:, 1])
        rays = Rays(pose[0], pose[1], pose[2] + np.arctan2(own[:, 1], tilted.real))
        poles = np.broadcast_to(pole_height, len(scene.cylinders))
        tops = np.concatenate([poles, np.broadcast_to(wall_height, len(scene.walls))])
        hits = self._hits(scene, rays, tilted.imag / level, tops)

        ranges = hits.ranges / level + self.noise * rng.standard_normal(len(level))
        seen = (ranges >= self.range_min) & (ranges < self.range_max)
        seen &= rng.random(len(level)) >= self.dropout
        paint = PAINT_LEVEL * scene.property_of(hits.things, "reflectivity") * hits.facing
        tape = scene.property_of(hits.things, "retro") > 0
        intensity = seen * np.where(tape, TAPE_LEVEL, np.minimum(paint.round(), 100))
        points = own * np.where(seen, ranges, np.nan)[:, None]
        labels = scene.labels_of(np.where(seen, hits.things, NOTHING))
        return Cloud(points.astype(np.float32), ring, intensity.astype(np.float32), labels)

    def _pattern(
        self, rng: np.random.Generator
    ) -> tuple[Floats, Floats, NDArray[np.uint16] | None]:
        """Each ray's azimuth, elevation and ring."""
        if self.rings:
            columns = self.rays // self.rings
            ring, column = np.divmod(np.arange(self.rings * columns), columns)
            # The lasers fire in turn while the head spins, so each ring has its own bearings.
            azimuth = math.tau * (column + ring / self.rings + rng.random()) / columns - math.pi
            elevations = np.linspace(self.lowest, self.highest, self.rings, dtype=np.float64)
            return azimuth, elevations[ring], ring.astype(np.uint16)
        # Four lasers, one above another, nod up and down as they spin.
        step, laser = np.divmod(np.arange(self.rays), 4)
        azimuth = math.tau * (PATTERN_TURNS * 4 * step / self.rays + rng.uniform(0, 1000))
        share = 0.47 * (1 + np.sin(PATTERN_NODS * azimuth)) + 0.02 * laser
        return azimuth, self.lowest + share * (self.highest - self.lowest), None

    def _hits(self, scene: Scene, rays: Rays, slopes: Floats, tops: Floats) -> Hits:
        """The first side, lid or floor that each ray meets, and how far off it is in plan."""
        ray, thing, distance, facing = scene.crossings(rays)
        side = self.height + slopes[ray] * distance <= tops[thing]
        radii = np.array([each.radius for each in scene.cylinders] + [0.0] * len(scene.walls))
        with np.errstate(divide="ignore", invalid="ignore"):
            to_lid = (tops[thing] - self.height) / slopes[ray]
        lid = ~side & (to_lid > distance) & (to_lid < distance + 2 * radii[thing] * facing)
        steepness = np.abs(slopes) / np.hypot(1, slopes)
        down, met = np.flatnonzero(slopes < 0), side | lid
        crossings = Crossings(
            np.concatenate([ray[met], down]),
            np.concatenate([thing[met], np.full(len(down), NOTHING)]),
            np.concatenate([np.where(lid, to_lid, distance)[met], -self.height / slopes[down]]),
            np.concatenate([np.where(lid, steepness[ray], facing)[met], steepness[down]]),
        )
        return first_hits(crossings, slopes.shape)


# Ray counts and fields of view are those of a Velodyne VLP-16, an Ouster OS1-128 and a Livox
# Mid-360 at 10 Hz. The noise is an estimate, and the Livox's pattern only a likeness.
CLOUD_SENSORS = {
    "vlp16": CloudSensor(rays=28_800, rings=16, lowest=math.radians(-15), highest=math.radians(15)),
    "os128": CloudSensor(
        rays=131_072, rings=128, lowest=math.radians(-22.5), highest=math.radians(22.5)
    ),
    "livox": CloudSensor(
        rays=20_000, rings=0, lowest=math.radians(-7), highest=math.radians(52), noise=0.015
    ),
}
