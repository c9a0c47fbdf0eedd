"""Runs the node on a simulated lidar, which stands still or rides a robot that localises."""

from launch import Action, LaunchContext, LaunchDescription
from launch_ros.actions import Node

from circle_fit_ros.ros.launching import (
    CONFIG,
    NODE_ARGUMENTS,
    PACKAGE,
    Arguments,
    detector_and_viewer,
    is_set,
    scoped,
)

DEMO_ARGUMENTS: Arguments = {
    "sensor": ("rplidar", "The lidar model: lds01, rplidar, ld19, hokuyo, sick or ideal."),
    "localise": ("false", "Whether a robot drives about, and finds its pose from the posts."),
}
LOCALISING = {"landmark_map": str(CONFIG / "demo_map.csv"), "publish_tf": True}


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
    parameters = LOCALISING | {"target_frame": "odom"} if localise else {}
    return [lidar, *detector_and_viewer(context, **parameters)]


def generate_launch_description() -> LaunchDescription:
    return scoped(DEMO_ARGUMENTS | NODE_ARGUMENTS, start)
