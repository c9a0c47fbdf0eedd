"""What the node and the bag command both run: scan, detections, target frame, tracks."""

from circle_fit_ros.geometry.pose import Pose
from circle_fit_ros.pipeline.inputs import StampedScan, read_scan
from circle_fit_ros.pipeline.pipeline import Pipeline
from circle_fit_ros.pipeline.results import Notice, Result, SensorHealth, Skip, Statistics
from circle_fit_ros.tracking.circle import Circle

__all__ = [
    "Circle",
    "Notice",
    "Pipeline",
    "Pose",
    "Result",
    "SensorHealth",
    "Skip",
    "StampedScan",
    "Statistics",
    "read_scan",
]
