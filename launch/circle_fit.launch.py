"""Runs the node beside a lidar's driver, and RViz if asked."""

from launch import LaunchDescription

from circle_fit_ros.ros.launching import NODE_ARGUMENTS, scoped
from circle_fit_ros.ros.viewer import detector_and_viewer


def generate_launch_description() -> LaunchDescription:
    return scoped(NODE_ARGUMENTS, detector_and_viewer)
