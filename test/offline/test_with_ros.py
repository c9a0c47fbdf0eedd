"""The command against real ROS 2: rclpy's deserializer and YAML parser, and the live node."""

from collections import defaultdict

import pytest

pytest.importorskip("test.ros", reason="needs ROS 2: run under scripts/with-ros")

import rclpy
from circle_fit_msgs.msg import CircleArray
from hypothesis import given, settings
from hypothesis import strategies as st
from rclpy.serialization import deserialize_message
from rosbags.rosbag2 import Reader
from sensor_msgs.msg import LaserScan
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

from circle_fit_ros import Config
from circle_fit_ros.ros.parameters import declare
from scripts.live import Network
from test.offline.bags import SCANS, drive, read_rows, write_ros1
from test.offline.test_parameter_file import FOR_ROS, TYPED, VALUES, section, values_of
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


@pytest.fixture(scope="module")
def as_ros_reads(tmp_path_factory):
    """From a file's text to the Config that a node makes of it, or None if it would not start."""
    path = tmp_path_factory.mktemp("parameters") / "p.yaml"

    def read(text, full_name="/circle_fit"):
        path.write_bytes(text.encode())
        namespace, _, name = full_name.rpartition("/")
        try:
            node = rclpy.create_node(
                name,
                namespace=namespace,
                context=network.node.context,
                cli_args=["--ros-args", "--params-file", str(path)],
                enable_rosout=False,
                start_parameter_services=False,
            )
        except Exception:  # rclpy does not export the class.
            return None
        try:
            return declare(node, print)
        except ValueError:
            return None
        finally:
            node.destroy_node()

    with Network() as network:
        yield read


@pytest.mark.parametrize("name", FOR_ROS)
def test_ros_finds_the_same_values_in_each_parameter_file(name, as_ros_reads):
    assert as_ros_reads(*FOR_ROS[name]) == Config(**VALUES)


@pytest.mark.parametrize("name", TYPED)
def test_ros_refuses_or_ignores_each_file_that_the_command_warns_of(name, as_ros_reads):
    assert as_ros_reads(TYPED[name]) in (None, Config())


SPELLINGS = {
    "max_tracks": [
        "10",
        "010",
        "08",
        "0x10",
        "+7",
        "1e1",
        "10.0",
        "1_0",
        "'10'",
        "0o10",
        "!!int 5",
    ],
    "max_radius": ["1", "01", "010", ".5", "1.", "1e-1", "0x.8p1", "0.3", '"0.3"', "1_0", ".inf"],
    "track": ["true", "Y", "n", "OFF", "No", "tRUE", "1", "'true'"],
    "target_frame": ["odom", "007", "on", "~", "null", "", "''", "!!str 7", "1e", "inf", "0b1"],
    "scan_topics": ["[a, b]", "a", "[]", "['']", "[a, 1]", "[on]", "['on']"],
    "dock_posts": ["[0, 1, 0, 2]", "[0., .1, 0., -.1]", "[0, .1, 0, -.1]", "[0, 010, 0, 9]", "[]"],
}
lines = st.sampled_from([f"{name}: {text}" for name in SPELLINGS for text in SPELLINGS[name]])
sections = st.builds(
    section,
    st.sampled_from(["/**", "circle_fit", "/circle_fit", "/*", "/**/circle_fit", "amcl"]),
    st.lists(lines, min_size=1, max_size=2).map("\n".join),
)


def test_a_file_means_the_same_to_both_or_the_command_objects(as_ros_reads, tmp_path):
    @settings(max_examples=200)
    @given(st.lists(sections, min_size=1, max_size=3).map("".join))
    def check(text):
        (tmp_path / "p.yaml").write_text(text)
        warnings, theirs = [], as_ros_reads(text)
        try:
            ours = Config(**values_of(tmp_path / "p.yaml", node="circle_fit", warn=warnings.append))
        except ValueError:
            assert theirs in (None, Config())
        else:
            assert theirs in (None, ours)
            assert (theirs is None) == any("would refuse" in line for line in warnings)

    check()
