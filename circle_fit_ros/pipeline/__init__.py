"""What the node and the bag command both run: scan, detections, target frame, tracks."""

from circle_fit_ros.geometry.pose import Pose
from circle_fit_ros.pipeline.pipeline import Pipeline, read_scan
from circle_fit_ros.pipeline.results import Result, Skip, Statistics
from circle_fit_ros.tracking.circle import Circle

__all__ = ["Circle", "Pipeline", "Pose", "Result", "Skip", "Statistics", "read_scan"]
