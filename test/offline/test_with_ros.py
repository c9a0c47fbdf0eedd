"""The command against real ROS 2: rclpy's deserializer and YAML parser, and the live node."""

from collections import defaultdict

import pytest

pytest.importorskip("test.ros", reason="needs ROS 2: run under scripts/with-ros")

import rclpy
from circle_fit_msgs.msg import CircleArray
from rclpy.serialization import deserialize_message
from rosbags.rosbag2 import Reader
from sensor_msgs.msg import LaserScan
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

from circle_fit_ros.config import PARAMETERS
from scripts.live import Network
from test.offline.bags import SCANS, drive, read_rows, write_ros1
from test.offline.test_parameter_file import FOR_ROS, VALUES
from test.ros.live import Rig
from test.ros.rviz import shown

CLASSES = {kind.__name__: kind for kind in (CircleArray, LaserScan, MarkerArray, TFMessage)}


def read_with_rclpy(path):
    topics = defaultdict(list)
    with Reader(path) as reader:
        for connection, _, data in reader.messages():
            kind = CLASSES[connection.msgtype.rpartition("/")[2]]
            topics[connection.topic].append(deserialize_message(data, kind))
    return topics


@pytest.mark.parametrize("name", ["out", "out.mcap"])
def test_rclpy_reads_the_output_bag(name, circle_fit, tmp_path):
    bag = write_ros1(tmp_path / "in.bag", drive())
    outputs = "--csv", tmp_path / "out.csv", "--output", tmp_path / name
    circle_fit(bag, "--target-frame", "odom", "--track", *outputs)
    topics = read_with_rclpy(tmp_path / name)

    assert list(topics["/scan"][0].ranges) == pytest.approx(drive()[2][2].ranges, nan_ok=True)
    assert topics["/tf_static"][0].transforms[0].child_frame_id == "laser"
    assert len(topics["/tf"]) == len(topics["/circles"]) == SCANS
    tracks = [track for array in topics["/circles/tracked"] for track in array.circles]
    assert tracks and [(track.center.y, track.covariance[1]) for track in tracks] == [
        (float(row["y"]), float(row["cov_xy"])) for row in read_rows(tmp_path / "out.csv")
    ]
    last = topics["/circles/tracked"][-1].circles
    assert len(shown(topics["/circles/markers"][-1], "tracks")) == len(last)


@pytest.mark.parametrize("source", ["simulated", "gazebo-pillars"])
def test_the_command_and_the_live_node_give_the_same_circles(source, circle_fit, request, tmp_path):
    if source == "simulated":
        bag, frame = request.getfixturevalue("bag"), "odom"
    else:
        bag, frame = request.getfixturevalue("recordings") / source, '""'
    params = tmp_path / "params.yaml"
    params.write_text(
        f"circle_fit:\n  ros__parameters:\n    target_frame: {frame}\n    track: true\n"
        "    max_radius: 0.25\n    transform_timeout: 10\n"
    )
    circle_fit(bag, "--params", params, "--output", tmp_path / "out")
    topics = read_with_rclpy(tmp_path / "out")

    with Rig("--ros-args", "--params-file", str(params)) as rig:
        rig.tf_static.publish(topics["/tf_static"][0])
        for index, scan in enumerate(topics["/scan"]):
            if source == "simulated":  # It has one transform for each scan.
                rig.tf.publish(topics["/tf"][index])
            rig.ask(scan, rig.tracks)
    assert sum(len(array.circles) for array in rig.circles) > len(rig.circles)
    assert rig.circles == topics["/circles"]
    assert rig.tracks == topics["/circles/tracked"]


@pytest.mark.parametrize("name", FOR_ROS)
def test_ros_finds_the_same_values_in_each_parameter_file(name, tmp_path):
    text, full_name = FOR_ROS[name]
    (tmp_path / "p.yaml").write_bytes(text.encode())
    namespace, _, node_name = full_name.rpartition("/")
    with Network() as network:
        node = rclpy.create_node(
            node_name,
            namespace=namespace,
            context=network.node.context,
            cli_args=["--ros-args", "--params-file", str(tmp_path / "p.yaml")],
            automatically_declare_parameters_from_overrides=True,
        )
        network.callback(node.destroy_node)
        names = [parameter.name for parameter in PARAMETERS if node.has_parameter(parameter.name)]
        assert {name: node.get_parameter(name).value for name in names} == VALUES
