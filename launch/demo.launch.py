"""Runs the node on a simulated lidar, which stands still or rides a robot that localises."""

from launch import Action, LaunchContext, LaunchDescription
from launch_ros.actions import Node

from circle_fit_ros.ros.launching import (
    CONFIG,
    NODE_ARGUMENTS,
    PACKAGE,
    Arguments,
    is_set,
    scoped,
)
from circle_fit_ros.ros.viewer import detector_and_viewer

DEMO_ARGUMENTS: Arguments = {
    "sensor": ("rplidar", "The lidar model: lds01, rplidar, ld19, hokuyo, sick or ideal."),
    "localise": ("false", "Whether a robot drives about, and finds its pose from the posts."),
}
LOCALISING = {
    "landmark_map": str(CONFIG / "demo_map.csv"),
    "publish_tf": True,
    "target_frame": "map",
}


def start(context: LaunchContext) -> list[Action]:
    given, localise = context.launch_configurations, is_set(context, "localise")
    lidar = Node(
        package=PACKAGE,
        executable="simulated_lidar",
        namespace=given["namespace"],
        remappings=[("scan", given["scan_topic"])],
        parameters=[{"sensor": given["sensor"], "drive": localise}],
        output="screen",
    )
    return [lidar, *detector_and_viewer(context, **(LOCALISING if localise else {}))]


def generate_launch_description() -> LaunchDescription:
    return scoped(DEMO_ARGUMENTS | NODE_ARGUMENTS, start)
