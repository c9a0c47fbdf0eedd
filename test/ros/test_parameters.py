"""Parameters, through ROS's own services and files."""

import math

import pytest
import rclpy
from rcl_interfaces.srv import DescribeParameters, GetParameters
from rclpy.parameter import parameter_value_to_python
from rclpy.qos import ReliabilityPolicy

from circle_fit_ros.config import PARAMETERS
from circle_fit_ros.ros.parameter_files import check_files
from scripts.live import Network
from scripts.parameters import ROOT
from test.ros.live import POSTS, Rig, assert_shows, scan_at

NAMES = [parameter.name for parameter in PARAMETERS]
DEFAULTS = {p.name: (list(p.default) or None) if p.is_list else p.default for p in PARAMETERS}


def values(network, node="circle_fit"):
    reply = network.call(GetParameters, f"{node}/get_parameters", names=NAMES)
    return dict(zip(NAMES, map(parameter_value_to_python, reply.values), strict=True))


def test_they_are_described_and_change_from_the_next_scan():
    with Rig(max_radius=1) as rig:
        reply = rig.call(DescribeParameters, "circle_fit/describe_parameters", names=NAMES)
        for parameter, descriptor in zip(PARAMETERS, reply.descriptors, strict=True):
            assert parameter.description in descriptor.description
            bounds = [*descriptor.floating_point_range, *descriptor.integer_range]
            assert [b.to_value for b in bounds] == [parameter.maximum] * bool(parameter.maximum)

        assert_shows(rig.ask(scan_at(1)), POSTS)
        assert rig.set(max_radius=0.2).successful
        assert_shows(rig.ask(scan_at(2)), POSTS[:1])
        assert rig.set(min_radius=0.22, max_radius=2).successful
        assert_shows(rig.ask(scan_at(3)), POSTS[1:])


def test_a_bad_value_is_refused_with_the_reason_and_changes_nothing():
    with Rig() as rig:
        for changes, reason in [
            ({"min_radius": 0.9}, "must be below max_radius"),
            ({"max_radius": -1.0}, "max_radius"),
            ({"max_radius": math.nan}, "max_radius"),
            ({"max_radius": None}, "must be a number"),
            ({"refine": "yes"}, "true or false"),
            ({"landmark_map": "no_such.csv"}, "no_such.csv"),
            ({"scan_topics": ["scan", "no such"]}, "no such"),
            ({"max_radius": 0.2, "sweep_direction": "left"}, "forward, reverse"),
        ]:
            result = rig.set(**changes)
            assert not result.successful and reason in result.reason
        assert values(rig) == DEFAULTS
        assert_shows(rig.ask(scan_at(1)), POSTS)


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["-p", "min_radius:=0.9"], "must be below max_radius"),
        (["-p", "min_probability:=70.0"], "min_probability"),
        (["-p", "qos_overrides./scan.subscription.reliability:=sure"], "sure"),
        (["--params-file", "no_such_file.yaml"], "no_such_file.yaml"),
    ],
)
def test_a_bad_start_ends_with_the_reason(arguments, reason):
    with Network() as network:
        program = network.start("circle_fit_node", "--ros-args", *arguments)
        assert program.process.wait() == 1
        assert reason in program.log and "Traceback" not in program.log


def test_the_shipped_file_applies_under_a_namespace_and_a_typo_is_pointed_out(tmp_path):
    text = (ROOT / "config/circle_fit.yaml").read_text()
    file = tmp_path / "mine.yaml"
    file.write_text(text.replace("max_radius: 0.5", "max_radius: 1\n    min_raduis: 0.1"))
    with Network() as network:
        arguments = "--ros-args", "-r", "__ns:=/robot/front", "--params-file", str(file)
        program = network.start("circle_fit_node", *arguments)
        assert values(network, "/robot/front/circle_fit") == DEFAULTS | {"max_radius": 1}
        assert "did you mean 'min_radius'" in program.log
        assert "listening on /robot/front/scan, with max_radius=1.0\n" in program.log


FILES = {
    "/**: {ros__parameters: {track: true}}": "",
    "robot: {circle_fit: {ros__parameters: {track: true}}}": "",
    "/**/circle_fit: {ros__parameters: {track: true}}": "",
    "/*/circle_fit: {ros__parameters: {track: true}}": "",
    "circle_fit: {ros__parameters: {track: true}}": "no section for this node",
    "/**/circle_fit_node: {ros__parameters: {track: true}}": "are: /**/circle_fit_node",
    "/**: {ros__parameters: {port: /dev/ttyUSB0}}": "none of this node's parameters",
}


def test_a_file_is_complained_of_exactly_when_ros_passes_it_over(tmp_path):
    file = tmp_path / "robot.yaml"
    arguments = ["--ros-args", "--params-file", str(file)]
    with Network() as network:
        for text, complaint in FILES.items():
            file.write_text(text)
            options = {"namespace": "robot", "cli_args": arguments, "context": network.node.context}
            node = rclpy.create_node("circle_fit", **options)
            applied = node.declare_parameter("track", False).value
            node.destroy_node()
            said = "".join(check_files(arguments, "/robot/circle_fit"))
            assert applied == (not said) and complaint in said, text
        program = network.start("circle_fit_node", *arguments)
        network.wait(lambda: f"IGNORING {file}" in program.log)


def test_qos_overrides_apply_to_the_inputs():
    wanted = {"qos_overrides./scan.subscription.reliability": "reliable"}
    with Rig(**wanted) as rig:
        (endpoint,) = rig.node.get_subscriptions_info_by_topic("/scan")
        assert endpoint.qos_profile.reliability == ReliabilityPolicy.RELIABLE
        assert_shows(rig.ask(scan_at(1)), POSTS)
