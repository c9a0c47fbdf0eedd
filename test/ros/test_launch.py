"""The launch files, under the real `ros2 launch`."""

import shutil
import subprocess

import pytest
from circle_fit_msgs.msg import CircleArray

from scripts.live import Network
from test.ros.live import POSTS, assert_shows, scan_at

pytest.importorskip("launch_ros", reason="launch_ros has no wheel: source a ROS 2 install")
LAUNCH = "ros2", "launch", "circle_fit_ros"


def test_beside_a_driver(tmp_path):
    file = tmp_path / "my robot.yaml"
    file.write_text("/**:\n  ros__parameters:\n    max_radius: 0.2\n")
    arguments = "namespace:=front", "scan_topic:=/lidar", f"params_file:={file}"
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


def test_replay(recordings, tmp_path):
    if subprocess.run(["ros2", "bag", "--help"], capture_output=True).returncode:
        pytest.skip("ros2 bag is not installed")
    bag = shutil.copytree(recordings / "gazebo-pillars", tmp_path / "bag")
    with Network() as network:
        circles = network.listen(CircleArray, "circles")
        launch = network.start(*LAUNCH, "replay.launch.py", f"bag:={bag}", "rate:=4")
        network.wait(lambda: launch.process.poll() is not None)
    assert len(circles) > 50 and len(circles[-1].circles) >= 4
