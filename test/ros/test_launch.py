"""The launch files, under the real `ros2 launch`."""

import io
import os
import pty
import shutil
import subprocess
from pathlib import Path

import pytest
from circle_fit_msgs.msg import CircleArray
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import PoseWithCovarianceStamped
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

from scripts.live import Network
from scripts.parameters import ROOT
from test.ros.live import POSTS, assert_shows, scan_at, transform_at

pytest.importorskip("launch_ros", reason="launch_ros has no wheel: source a ROS 2 install")
LAUNCH = "ros2", "launch", "circle_fit_ros"


def test_beside_a_driver(tmp_path):
    file = tmp_path / "my robot.yaml"
    file.write_text(
        "/**: {ros__parameters: {max_radius: 0.2}}\n"
        "/front/circle_fit: {ros__parameters: {track: false, target_frame: laser}}\n"
    )
    arguments = "namespace:=front", "scan_topic:=/lidar", f"params_file:={file}", "track:=true"
    with Network() as network:
        scan = scan_at(1)
        driver = network.publisher(type(scan), "/lidar")
        circles = network.listen(CircleArray, "/front/circles")
        launch = network.start(*LAUNCH, "circle_fit.launch.py", *arguments, "use_sim_time:=true")
        network.connect("/front/circle_fit")
        driver.publish(scan)
        network.wait(lambda: circles and network.node.count_subscribers("/clock"))
        assert_shows(circles[0], POSTS[:1])
        assert launch.stop() == 0 and "finished cleanly" in launch.log
        assert "target_frame=laser, track=True" in launch.log and "IGNORING" not in launch.log


def test_a_mistyped_parameter_file_stops_it():
    with Network() as network:
        launch = network.start(*LAUNCH, "circle_fit.launch.py", "params_file:=no_such.yaml")
        network.wait(lambda: launch.process.poll() is not None)
        assert "cannot start" in launch.log and "no_such.yaml" in launch.log


def test_the_demo():
    with Network() as network:
        circles = network.listen(CircleArray, "/sim/circles")
        launch = network.start(*LAUNCH, "demo.launch.py", "sensor:=ld19", "namespace:=sim")
        network.wait(lambda: any(array.circles for array in circles))
        assert launch.stop() == 0 and launch.log.count("finished cleanly") == 2


def test_the_demo_localises():
    with Network() as network:
        poses = network.listen(PoseWithCovarianceStamped, "pose")
        network.start(*LAUNCH, "demo.launch.py", "localise:=true")
        network.wait(lambda: len(poses) > 10)
    places = [complex(each.pose.pose.position.x, each.pose.pose.position.y) for each in poses]
    assert [abs(place - 0.5j) for place in places] == pytest.approx([0.5] * len(places), abs=0.05)
    assert abs(places[-1] - places[0]) > 0.1


ROBOT = """
from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, IncludeLaunchDescription, LogInfo
from launch.substitutions import LaunchConfiguration

def generate_launch_description():
    return LaunchDescription([
        IncludeLaunchDescription({ours!r}),
        DeclareLaunchArgument("params_file", default_value="driver.yaml"),
        LogInfo(msg=["the driver reads ", LaunchConfiguration("params_file")]),
    ])
"""


def test_our_defaults_do_not_reach_a_driver_that_is_included_later(tmp_path):
    file = tmp_path / "robot.launch.py"
    file.write_text(ROBOT.format(ours=str(ROOT / "launch/circle_fit.launch.py")))
    with Network() as network:
        launch = network.start("ros2", "launch", str(file))
        network.wait(lambda: "listening on" in launch.log)
        assert "the driver reads driver.yaml" in launch.log


def stand_in_for_rviz(network):
    """Puts a program that only prints its arguments in the place of RViz, which needs a screen."""
    for path in "share/ament_index/resource_index/packages/rviz2", "lib/rviz2/rviz2":
        (program := network.folder / path).parent.mkdir(parents=True)
        program.write_text(f'#!/bin/sh\necho "$@" > {network.folder}/shown\nexec sleep 60\n')
        program.chmod(0o755)
    prefixes = network.environment["AMENT_PREFIX_PATH"]
    network.environment["AMENT_PREFIX_PATH"] = f"{network.folder}{os.pathsep}{prefixes}"
    (shown := network.folder / "shown").touch()
    return shown.read_text


@pytest.mark.parametrize(
    ("arguments", "frame"),
    [((), "base_scan"), (("target_frame:=odom",), "odom"), (("fixed_frame:=map",), "map")],
)
def test_rviz_opens_in_the_frame_of_the_results(arguments, frame):
    with Network() as network:
        shown, scan = stand_in_for_rviz(network), scan_at(1, frame="/base_scan")
        driver, tf = network.publisher(type(scan), "scan"), network.publisher(TFMessage, "/tf")
        network.start(*LAUNCH, "circle_fit.launch.py", "rviz:=true", *arguments)
        network.connect()
        for seconds in (0.9, 1.1):
            tf.publish(transform_at(seconds, "odom", "base_scan"))
        driver.publish(scan)
        network.wait(shown)
        assert f" -f {frame} " in shown()
        follows = "Target Frame: base_scan" in Path(shown().split()[1]).read_text()
        assert follows == (frame == "odom")


@pytest.mark.parametrize(
    ("name", "remedy"), [("missing", "no bag at"), ("old.bag", "rosbags-convert"), ("", "ROS 1")]
)
def test_a_bag_that_cannot_play_fails_with_the_remedy(tmp_path, name, remedy):
    (tmp_path / "old.bag").write_text("#ROSBAG V2.0\n")
    with Network() as network:
        launch = network.start(*LAUNCH, "replay.launch.py", f"bag:={tmp_path / name}")
        assert launch.process.wait() == 1 and remedy in launch.log


@pytest.fixture
def bag(recordings, tmp_path):
    """Copies a recording, since the player may write beside it."""
    if subprocess.run(["ros2", "bag", "--help"], capture_output=True).returncode:
        pytest.skip("ros2 bag is not installed")
    return lambda name: shutil.copytree(recordings / name, tmp_path / name)


def test_a_replay_gives_what_the_command_gives_though_its_tf_static_is_volatile(bag):
    arguments = f"bag:={bag('neato-moving')}", "target_frame:=odom", "rate:=8"
    with Network() as network:
        circles = network.listen(CircleArray, "circles")
        reports = network.listen(DiagnosticArray, "/diagnostics")
        launch = network.start(*LAUNCH, "replay.launch.py", *arguments)
        network.wait(lambda: launch.process.poll() is not None)
        assert launch.process.returncode == 0 and "no scan" not in launch.log
    assert {each.key: each.value for each in reports[-1].status[0].values}[
        "scans processed"
    ] == "155"
    assert {array.header.frame_id for array in circles} == {"odom"}


@pytest.mark.parametrize("file", ["replay.launch.py", "view.launch.py"])
def test_an_output_bag_gives_each_result_once_and_leaves_rviz_open(bag, tmp_path, file):
    pytest.importorskip("rosbags")
    output = tmp_path / "output"
    subprocess.run(["circle-fit", bag("gazebo-pillars"), "--output", output], check=True)
    with Network() as network:
        shown, circles = stand_in_for_rviz(network), network.listen(CircleArray, "circles")
        launch = network.start(*LAUNCH, file, f"bag:={output}", "rate:=8", "rviz:=true")
        network.wait(shown)
        if file == "replay.launch.py":
            network.connect()  # discovery can take seconds, and what is sent before it is lost
        assert len(circles) < 10, "it waits for RViz"
        markers = network.listen(MarkerArray, "circles/markers")
        network.wait(lambda: "close RViz" in launch.log)
        network.spin(0.5)
        assert " -f base_scan " in shown() and launch.process.poll() is None
    assert len(circles) == len({str(array.header) for array in circles}) >= 98  # from its start
    assert {marker.lifetime.sec for marker in markers[-1].markers} == {0}


def test_space_pauses_a_replay_and_the_pause_is_no_fault(bag):
    with Network() as network:
        keyboard, terminal = (network.enter_context(io.FileIO(fd, "w")) for fd in pty.openpty())
        circles = network.listen(CircleArray, "circles")
        in_terminal = "sh", "-c", 'exec setsid --ctty "$@" < "$0"', os.ttyname(terminal.fileno())
        path = bag("gazebo-pillars")
        launch = network.start(*in_terminal, *LAUNCH, "replay.launch.py", f"bag:={path}")
        network.wait(lambda: circles)
        keyboard.write(b" ")
        network.spin(0.5)
        count = len(circles)
        network.spin(4.5)
        assert len(circles) == count and "SPACE in this terminal" in launch.log
        assert "no scan" not in launch.log
        keyboard.write(b" ")
        network.wait(lambda: len(circles) > count)
        keyboard.write(b"\x03")
        assert launch.process.wait() == 0 and "Traceback" not in launch.log
