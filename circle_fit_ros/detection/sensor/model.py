"""All that is known about one lidar. Nothing changes it while a scan is judged."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import fabs

    from circle_fit_ros.detection.scan import Scan
    from circle_fit_ros.detection.segments.samples import Samples
    from circle_fit_ros.detection.sensor.familiar import FamiliarSizes
    from circle_fit_ros.detection.sensor.footprint import Footprint
    from circle_fit_ros.detection.sensor.noise import Noise
    from circle_fit_ros.detection.sensor.rays import Rays
else:
    from cython.cimports.libc.math import fabs

# Studying a scan costs as much as judging it, so a known sensor is studied once in this many.
INTERVAL = 64


class SensorModel:
    """Its `rays` and `noise` come from raw scans, and `footprint` and `sizes` from circles."""

    increment: float
    scans: int

    def __init__(self) -> None:
        self.rays, self.noise = Rays(), Noise()
        self.footprint, self.sizes = Footprint(), FamiliarSizes()

    def read(self, scan: "Scan", samples: "Samples") -> None:
        """Load a scan's samples, and study them if that is due.

        This comes before the verdicts, so that even the first scan is judged by its own noise.
        """
        rays, noise, increment = self.rays, self.noise, fabs(scan.angle_increment)
        if not 0.7 * self.increment < increment < 1.4 * self.increment:
            self.start_over()
        self.increment, self.scans = increment, self.scans + 1
        if self.scans % INTERVAL and (noise.is_settled() or self.scans > INTERVAL // 4):
            samples.load(scan, rays.bins_a_ray, rays.most_copies, rays.lag)
            if not noise.has_changed(samples):
                return
            self.start_over()
        rays.study(scan)
        samples.load(scan, rays.bins_a_ray, rays.most_copies, rays.lag)
        if noise.has_changed(samples):
            noise.forget()
        noise.study(samples)
        rays.study_lag(samples, noise)

    def start_over(self) -> None:
        self.scans = 0
        self.rays.forget()
        self.noise.forget()
        self.footprint.forget()

    def learn(self) -> None:
        """Take in the circles noted during the last scan."""
        if self.scans < 8 or self.scans % 8 == 0:  # it changes slowly
            self.footprint.update(self.increment)
        self.sizes.update()
