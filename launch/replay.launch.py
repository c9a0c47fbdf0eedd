"""Plays a bag into the node. Takes the arguments of circle_fit.launch.py too."""

from pathlib import Path

from launch import LaunchContext, LaunchDescription
from launch.actions import (
    DeclareLaunchArgument,
    ExecuteProcess,
    IncludeLaunchDescription,
    OpaqueFunction,
    Shutdown,
)
from launch.conditions import IfCondition
from launch.substitutions import LaunchConfiguration

HEAD_START = "2"  # s for the node to subscribe; any longer and it would report the silence


def play(context: LaunchContext) -> list[ExecuteProcess]:
    command = ["ros2", "bag", "play", LaunchConfiguration("bag"), "--clock", "--delay", HEAD_START]
    command += ["--rate", LaunchConfiguration("rate")]
    if IfCondition(LaunchConfiguration("loop")).evaluate(context):
        command.append("--loop")
    return [ExecuteProcess(cmd=command, output="screen", on_exit=Shutdown(reason="the bag ended"))]


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(
        [
            DeclareLaunchArgument("bag", description="The ROS 2 bag to play."),
            DeclareLaunchArgument("rate", default_value="1.0", description="Playback speed."),
            DeclareLaunchArgument("loop", default_value="false", description="Whether to repeat."),
            IncludeLaunchDescription(
                str(Path(__file__).with_name("circle_fit.launch.py")),
                launch_arguments=[("use_sim_time", "true")],
            ),
            OpaqueFunction(function=play),
        ]
    )
