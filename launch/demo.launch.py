"""Runs the node on a simulated lidar. Takes the arguments of circle_fit.launch.py too."""

from pathlib import Path

from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, IncludeLaunchDescription
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(
        [
            DeclareLaunchArgument(
                "sensor",
                default_value="rplidar",
                description="The lidar model: lds01, rplidar, ld19, hokuyo, sick or ideal.",
            ),
            IncludeLaunchDescription(str(Path(__file__).with_name("circle_fit.launch.py"))),
            Node(
                package="circle_fit_ros",
                executable="simulated_lidar",
                namespace=LaunchConfiguration("namespace"),
                remappings=[("scan", LaunchConfiguration("scan_topic"))],
                parameters=[{"sensor": LaunchConfiguration("sensor")}],
                output="screen",
            ),
        ]
    )
