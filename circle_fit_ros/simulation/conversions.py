"""What other nodes, drivers and renderers do to a scan, as functions from one Scan to another."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from circle_fit_ros.detection.scan import Scan
from circle_fit_ros.simulation.rays import Floats

# A Kinect's focal length in pixels, times its baseline, times its steps of disparity a pixel.
KINECT_DISPARITY = 580 * 0.075 * 8


def finer_bins(scan: Scan, times: float) -> Scan:
    """The same returns in bins `times` finer, most of which stay empty."""
    if not times >= 1:
        raise ValueError(f"times must be at least 1, not {times}")
    ranges = np.full(round((len(scan.ranges) - 1) * times) + 1, np.inf)
    ranges[np.round(np.arange(len(scan.ranges)) * times).astype(int)] = _ranges(scan)
    return Scan(ranges, scan.angle_min, scan.angle_increment / times, *_limits(scan))


def coarser_bins(scan: Scan, increment: float) -> Scan:
    """As pointcloud_to_laserscan bins: the nearest point wins, and its index is floored."""
    return merged([scan], [(0, 0, 0)], increment)


def merged(
    scans: Sequence[Scan], poses: Sequence[tuple[float, float, float]], increment: float
) -> Scan:
    """Scans from lidars at (x, y, yaw), binned as by `coarser_bins` into one about the origin."""
    ranges = np.full(math.ceil(math.tau / increment), np.inf)
    for scan, (x, y, yaw) in zip(scans, poses, strict=True):
        points = complex(x, y) + scan.points() @ np.array([1, 1j]) * np.exp(1j * yaw)
        bins = ((np.angle(points) + math.pi) / increment).astype(int) % len(ranges)
        np.minimum.at(ranges, bins, np.abs(points))
    return Scan(ranges, -math.pi, increment, 0.1, 100.0)


def copied_forward(scan: Scan, bins_a_degree: int = 5) -> Scan:
    """As sllidar_ros2 compensates: each return fills a degree of bins, until the next one does."""
    increment = math.copysign(math.radians(1 / bins_a_degree), scan.angle_increment)
    # The nudge keeps a ray that lies exactly on a bin's edge in that bin.
    firsts = (np.arange(len(scan.ranges)) * scan.angle_increment / increment + 1e-9).astype(int)
    ranges, usable = np.full(firsts[-1] + bins_a_degree, np.inf), scan.usable()
    for ahead in reversed(range(bins_a_degree)):
        ranges[firsts[usable] + ahead] = scan.ranges[usable]
    return Scan(ranges[: 360 * bins_a_degree], scan.angle_min, increment, *_limits(scan))


def depth_steps(scan: Scan, disparity: float = KINECT_DISPARITY) -> Scan:
    """As from a depth camera that looks along x: depth is `disparity` over a whole number."""
    ahead = np.cos(scan.angles())
    with np.errstate(divide="ignore", invalid="ignore"):
        depths = np.round(disparity / np.round(disparity / (_ranges(scan) * ahead)), 3)
        return _with_ranges(scan, np.where(np.isfinite(depths), depths / ahead, np.nan))


def median_filtered(scan: Scan, beams: int = 5) -> Scan:
    """Each range becomes the median of an odd number of beams about it."""
    windows = sliding_window_view(np.pad(_ranges(scan), _odd(beams) // 2, "edge"), beams)
    return _with_ranges(scan, np.median(windows, axis=1))


def coarse_texels(scan: Scan, beams: float = 2.5) -> Scan:
    """As rendered from a depth image whose texels are `beams` wide, each beam taking its texel."""
    middles = (np.floor(np.arange(len(scan.ranges)) / beams) + 0.5) * beams
    return _with_ranges(scan, _ranges(scan).take(middles.astype(int), mode="clip"))


def averaged_edges(scan: Scan, beams: int = 3) -> Scan:
    """Each return becomes the mean of those in an odd number of beams, even across an edge."""
    usable, window = scan.usable(), np.ones(_odd(beams))
    sums = np.convolve(np.where(usable, scan.ranges, 0), window, "same")
    counts = np.maximum(np.convolve(usable, window, "same"), 1)
    return _with_ranges(scan, np.where(usable, sums / counts, np.inf))


def _odd(beams: int) -> int:
    if beams < 1 or beams % 2 == 0:
        raise ValueError(f"beams must be odd and positive, to centre the window, not {beams}")
    return beams


def _ranges(scan: Scan) -> Floats:
    """The ranges, with inf for every kind of no return."""
    return np.where(scan.usable(), scan.ranges, np.inf).astype(np.float64)


def _limits(scan: Scan) -> tuple[float, float]:
    return scan.range_min, scan.range_max


def _with_ranges(scan: Scan, ranges: ArrayLike) -> Scan:
    return Scan(ranges, scan.angle_min, scan.angle_increment, *_limits(scan), scan.intensities)
