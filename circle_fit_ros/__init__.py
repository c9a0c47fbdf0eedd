"""Find round things in 2D laser scans."""

from circle_fit_ros.config import Config
from circle_fit_ros.detection.detector import Detector
from circle_fit_ros.detection.results import Detection, Rejection
from circle_fit_ros.detection.scan import Scan, ScanError
from circle_fit_ros.geometry.hyper import HyperFit, fit_hyper

__all__ = [
    "Config",
    "Detection",
    "Detector",
    "HyperFit",
    "Rejection",
    "Scan",
    "ScanError",
    "fit_hyper",
]
