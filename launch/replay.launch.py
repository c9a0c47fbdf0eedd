"""Plays a bag into the node, and shows it in RViz if asked."""

from functools import partial

from launch import LaunchDescription

from circle_fit_ros.ros.launching import NODE_ARGUMENTS, scoped
from circle_fit_ros.ros.replay import BAG_ARGUMENTS, replay


def generate_launch_description() -> LaunchDescription:
    return scoped(BAG_ARGUMENTS | NODE_ARGUMENTS, partial(replay, with_node=True))
