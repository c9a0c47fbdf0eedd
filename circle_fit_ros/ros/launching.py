"""What the launch files share: their arguments, the node and RViz."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ament_index_python import get_package_prefix, get_package_share_directory
from launch import Action, LaunchContext, LaunchDescription
from launch.actions import (
    DeclareLaunchArgument,
    GroupAction,
    LogInfo,
    OpaqueFunction,
    RegisterEventHandler,
    TimerAction,
)
from launch.conditions import IfCondition
from launch.event_handlers import OnProcessExit, OnProcessIO
from launch_ros.actions import Node

from circle_fit_ros.ros.log import FIRST_RESULT

PACKAGE = "circle_fit_ros"
CONFIG = Path(get_package_share_directory(PACKAGE), "config")
FRAME_PATIENCE = 10.0  # s that RViz waits for the first result, to learn the frame from
FRAME_LINE = re.compile(re.escape(FIRST_RESULT) + r"([^\s\x1b]+)")  # \x1b ends the log's colour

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


def viewer(context: LaunchContext, source: Action, on_exit: Action | None = None) -> list[Action]:
    """RViz: at once if its frame is given, or else when the `source` process logs one."""
    get_package_prefix("rviz2")  # if it is not installed, fail now
    given, use_sim_time = dict(context.launch_configurations), is_set(context, "use_sim_time")
    scope = later(context, OpaqueFunction(function=lambda _: [rviz(frames[0])]))
    frames: list[str] = []

    def rviz(frame: str) -> Node:
        return Node(
            package="rviz2",
            executable="rviz2",
            namespace=given["namespace"],
            arguments=["-d", str(CONFIG / "circle_fit.rviz"), "-f", frame],
            remappings=[("scan", given["scan_topic"]), ("cloud", given["cloud_topic"] or "cloud")],
            parameters=[{"use_sim_time": use_sim_time}],
            on_exit=on_exit,
        )

    def start_once(frame: str) -> list[Action]:
        frames.append(frame)
        return [scope] if len(frames) == 1 else []

    def on_output(event: Any) -> list[Action]:
        found = FRAME_LINE.search(event.text.decode(errors="replace"))
        return start_once(found[1]) if found else []

    def on_source_exit(event: Any, _: LaunchContext) -> None:
        if event.returncode:  # there will be nothing to show
            give_up.cancel()

    if frame := (given["fixed_frame"] or given.get("target_frame", "")).lstrip("/"):
        return start_once(frame)
    give_up = TimerAction(
        period=FRAME_PATIENCE, actions=[OpaqueFunction(function=lambda _: start_once("laser"))]
    )
    return [
        LogInfo(msg="RViz opens with the first result, in its frame"),
        RegisterEventHandler(
            OnProcessIO(target_action=source, on_stdout=on_output, on_stderr=on_output)
        ),
        give_up,
        RegisterEventHandler(OnProcessExit(target_action=source, on_exit=on_source_exit)),
    ]


def detector_and_viewer(context: LaunchContext, **parameters: object) -> list[Action]:
    node = detector(context, **parameters)
    return [*(viewer(context, node) if is_set(context, "rviz") else ()), node]
