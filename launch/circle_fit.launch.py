"""Runs the node beside a lidar's driver, and RViz if asked."""

from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument
from launch.conditions import IfCondition
from launch.substitutions import LaunchConfiguration, PathJoinSubstitution
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue
from launch_ros.substitutions import FindPackageShare


def generate_launch_description() -> LaunchDescription:
    config = [FindPackageShare("circle_fit_ros"), "config"]
    arguments = {
        "scan_topic": ("scan", "The LaserScan topic; without a leading slash, in the namespace."),
        "namespace": ("", "The namespace of the node and its outputs."),
        "params_file": (PathJoinSubstitution([*config, "circle_fit.yaml"]), "The parameter file."),
        "use_sim_time": ("false", "Whether to take the time from /clock."),
        "rviz": ("false", "Whether to start RViz."),
        "fixed_frame": ("laser", "RViz's fixed frame: the scan's, or one that TF links to it."),
    }
    use_sim_time = ParameterValue(LaunchConfiguration("use_sim_time"), value_type=bool)
    shared = {
        "namespace": LaunchConfiguration("namespace"),
        "remappings": [("scan", LaunchConfiguration("scan_topic"))],
        "parameters": [{"use_sim_time": use_sim_time}],
    }
    node = Node(
        package="circle_fit_ros",
        executable="circle_fit_node",
        # Not under `parameters`, where a mistyped path would leave the node running on defaults.
        ros_arguments=["--params-file", LaunchConfiguration("params_file")],
        output="screen",
        **shared,
    )
    rviz = Node(
        package="rviz2",
        executable="rviz2",
        arguments=[
            *("-d", PathJoinSubstitution([*config, "circle_fit.rviz"])),
            *("-f", LaunchConfiguration("fixed_frame")),
        ],
        condition=IfCondition(LaunchConfiguration("rviz")),
        **shared,
    )
    declarations = [
        DeclareLaunchArgument(name, default_value=default, description=description)
        for name, (default, description) in arguments.items()
    ]
    return LaunchDescription([*declarations, node, rviz])
