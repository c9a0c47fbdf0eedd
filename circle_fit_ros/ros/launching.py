"""What the launch files share: their arguments, their scope and the node."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from ament_index_python import get_package_share_directory
from launch import Action, LaunchContext, LaunchDescription
from launch.actions import (
    DeclareLaunchArgument,
    GroupAction,
    OpaqueFunction,
)
from launch.conditions import IfCondition
from launch_ros.actions import Node

PACKAGE = "circle_fit_ros"
CONFIG = Path(get_package_share_directory(PACKAGE), "config")

Arguments = dict[str, tuple[str | None, str]]  # each name's default and description

VIEW_ARGUMENTS: Arguments = {
    "scan_topic": ("scan", "The LaserScan topic; without a leading slash, in the namespace."),
    "cloud_topic": ("", "A PointCloud2 topic."),
    "namespace": ("", "The namespace of the node and its outputs."),
    "fixed_frame": ("", "RViz's fixed frame; empty for the frame of the results."),
}
NODE_ARGUMENTS: Arguments = {
    **VIEW_ARGUMENTS,
    "params_file": (str(CONFIG / "circle_fit.yaml"), "The parameter file."),
    "target_frame": ("", "The frame to publish in; empty to leave it to the parameter file."),
    "track": ("", "Whether to track the circles; empty to leave it to the parameter file."),
    "use_sim_time": ("false", "Whether to take the time from /clock."),
    "rviz": ("false", "Whether to start RViz."),
}


def scoped(arguments: Arguments, start: Callable[[LaunchContext], list[Action]]) -> Any:
    """A LaunchDescription whose defaults do not leak into the files that are included after it."""
    declarations = [
        DeclareLaunchArgument(name, default_value=default, description=description)
        for name, (default, description) in arguments.items()
    ]
    return LaunchDescription([GroupAction([*declarations, OpaqueFunction(function=start)])])


def later(context: LaunchContext, *actions: Action) -> Action:
    """Actions for an event handler, which runs after this scope, and its namespace, has ended."""
    kept = dict(context.launch_configurations)
    restore = OpaqueFunction(function=lambda then: then.launch_configurations.update(kept))
    return GroupAction([restore, *actions])


def is_set(context: LaunchContext, name: str) -> bool:
    return bool(IfCondition(context.launch_configurations[name]).evaluate(context))


def detector(context: LaunchContext, **parameters: object) -> Node:
    """The circle_fit node. The launch arguments and `parameters` override the parameter file."""
    given = context.launch_configurations
    parameters["use_sim_time"] = is_set(context, "use_sim_time")
    if given["target_frame"]:
        parameters["target_frame"] = given["target_frame"]
    if given["track"]:
        parameters["track"] = is_set(context, "track")
    if given["cloud_topic"]:
        parameters["cloud_topics"] = [given["cloud_topic"]]
    return Node(
        package=PACKAGE,
        executable="circle_fit_node",
        name="circle_fit",
        namespace=given["namespace"],
        remappings=[("scan", given["scan_topic"])],
        # Not under `parameters`, where a mistyped path would leave the node running on defaults.
        ros_arguments=["--params-file", str(Path(given["params_file"]).expanduser())],
        parameters=[parameters],
        output="screen",
    )
