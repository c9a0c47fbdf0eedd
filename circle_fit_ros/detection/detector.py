"""Scan in, circles out: clusters at range gaps, kept where the Hyper fit is tight."""

from collections import Counter
from typing import TYPE_CHECKING

import numpy as np

from circle_fit_ros.config import Config
from circle_fit_ros.detection.hyper import fit_hyper
from circle_fit_ros.detection.results import Rejection
from circle_fit_ros.detection.scan import Scan

if TYPE_CHECKING:
    from circle_fit_ros.detection.results import Detection
else:
    from cython.cimports.circle_fit_ros.detection.results import Detection


class Detector:
    """Finds circles in the scans of one sensor."""

    def __init__(self, config: Config | None = None) -> None:
        self.config = config or Config()
        self.rejected: list[Rejection] = []
        self.counts: Counter[str] = Counter()
        self.noise = 0.01

    def configure(self, config: Config) -> None:
        self.config = config

    def detect(self, scan: Scan) -> list[Detection]:
        points, beams = scan.points(), np.flatnonzero(scan.usable())
        gaps = np.flatnonzero(np.hypot(*np.diff(points, axis=0).T) > 0.15) + 1
        found, self.rejected = [], []
        for cluster, indices in zip(np.split(points, gaps), np.split(beams, gaps), strict=True):
            try:
                fit = fit_hyper(cluster)
            except ValueError:
                continue
            offsets = cluster - (fit.x, fit.y)
            angles = np.arctan2(offsets[:, 1], offsets[:, 0])
            span = abs(np.diff(np.unwrap(angles)).sum())
            convex = np.hypot(fit.x, fit.y) > np.hypot(*cluster.mean(0))
            sized = self.config.min_radius < fit.radius < self.config.max_radius
            if not (convex and sized and len(cluster) > 4 and span > 1.5 and fit.rmse < 0.012):
                self.rejected.append(Rejection("not round", cluster))
                self.counts["not round"] += 1
                continue
            slopes = np.c_[np.cos(angles), np.sin(angles), np.ones(len(angles))]
            c = np.linalg.inv(slopes.T @ slopes) * self.noise**2
            circle = Detection()
            circle.x, circle.y, circle.radius, circle.rmse = fit.x, fit.y, fit.radius, fit.rmse
            circle.var_x, circle.cov_xy, circle.cov_xr = c[0]
            circle.var_y, circle.cov_yr, circle.var_r = c[1, 1], c[1, 2], c[2, 2]
            circle.arc_start = angles[len(angles) - 1 if scan.angle_increment > 0 else 0]
            circle.arc_span, circle.probability = span, np.exp(-0.1 * (fit.rmse / self.noise) ** 2)
            circle.beam, circle.beam_count = indices[len(indices) // 2], len(indices)
            found.append(circle)
        return found

    def rejections(self) -> list[Rejection]:
        return self.rejected

    def rejection_counts(self) -> dict[str, int]:
        return dict(self.counts)

    def noise_at(self, distance: float) -> float:
        return self.noise
