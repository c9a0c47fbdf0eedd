"""Shows in RViz a bag that already holds results, such as one from `circle-fit --output`."""

from functools import partial

from launch import LaunchDescription

from circle_fit_ros.ros.launching import VIEW_ARGUMENTS, scoped
from circle_fit_ros.ros.replay import BAG_ARGUMENTS, replay


def generate_launch_description() -> LaunchDescription:
    return scoped(BAG_ARGUMENTS | VIEW_ARGUMENTS, partial(replay, with_node=False))
