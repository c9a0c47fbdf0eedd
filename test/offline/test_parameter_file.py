from pathlib import Path

import pytest

from circle_fit_ros import Config
from circle_fit_ros.offline.errors import CommandError
from circle_fit_ros.offline.parameter_file import MAX_BYTES, read_parameters

VALUES = {"max_radius": 1.0, "min_radius": 0.001, "track": True, "target_frame": "odom"}


def section(node, text="max_radius: 1\nmin_radius: 1e-3\ntrack: true\ntarget_frame: odom"):
    lines = "".join(f"    {line}\n" for line in text.splitlines())
    return f"{node}:\n  ros__parameters:\n{lines}"


CLEAN = section("circle_fit")
OTHER = section("amcl", "max_radius: 7.0\nalpha1: 0.2\nscan_topic: scan\nlist: [1, 2]")
DUMPED = "    use_sim_time: true\n    qos_overrides:\n      /tf:\n        depth: 1\n"

# Files that ROS reads too, each with the full name of the node that they are for.
FOR_ROS = {
    "clean": (CLEAN, "/circle_fit"),
    "wildcard": (section("/**"), "/circle_fit"),
    "namespace": (section("/robot/circle_fit"), "/robot/circle_fit"),
    "nested namespace": ("robot:\n " + CLEAN.replace("\n", "\n "), "/robot/circle_fit"),
    "any namespace": (section("/**/circle_fit"), "/a/b/circle_fit"),
    "all of a namespace": (section("/robot/**"), "/robot/circle_fit"),
    "renamed": (section("pole_finder"), "/pole_finder"),
    "other nodes": (OTHER + CLEAN + OTHER.replace("amcl", "slam"), "/circle_fit"),
    "wildcard and other nodes": (section("/**") + OTHER, "/circle_fit"),
    "later section wins": (section("/**", "max_radius: 3.0") + CLEAN, "/circle_fit"),
    "later name wins": (section("circle_fit", "track: false") + CLEAN, "/circle_fit"),
    "dumped": (CLEAN + DUMPED, "/circle_fit"),
    "windows": ("\ufeff" + CLEAN.replace("\n", "\r\n"), "/circle_fit"),
    "spelling": (CLEAN.replace("true", "Yes # µ").replace("odom", '"odom"'), "/circle_fit"),
}
TYPED = {
    "bare": "max_radius: 1.\nmin_radius: .001\ntrack: on\ntarget_frame: odom",
    "no node": CLEAN.partition("\n")[2],
    "quoted number": CLEAN.replace("1e-3", "'0.001'"),
    "pasted": CLEAN.replace(" ", "\N{NO-BREAK SPACE}"),
    "documents": f"---\n{OTHER}---\n{CLEAN}...\n",
    "empty section": CLEAN + section("/**", ""),
}


@pytest.fixture
def read(tmp_path):
    def read(text, node=None, warn=pytest.fail, encoding="utf-8"):
        (tmp_path / "p.yaml").write_bytes(text.encode(encoding))
        return read_parameters(tmp_path / "p.yaml", node, warn)

    return read


@pytest.mark.parametrize("name", [*FOR_ROS, *TYPED])
def test_every_way_to_write_it_gives_the_same_values(name, read):
    assert read(TYPED.get(name) or FOR_ROS[name][0]) == VALUES


def test_powershell_saves_utf_16(read):
    assert read(CLEAN, encoding="utf-16") == VALUES


def test_a_frame_stays_as_typed(read):
    assert read("target_frame: 007") == {"target_frame": "007"}


def test_the_shipped_file_gives_the_defaults():
    (path,) = (Path(__file__).parents[2] / "config").glob("*.yaml")
    assert Config(**read_parameters(path, None, pytest.fail)) == Config()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("max_radius", "max_raduis"), "line 3: .*max_raduis.* nearest is max_radius"),
        (section("/**", "MAX-RANGE: 3"), "nearest is max_range"),
        (CLEAN.replace("1e-3", "0,001"), "line 4: min_radius must be a number, not '0,001'"),
        (CLEAN.replace("1e-3", "-1"), "line 4: min_radius must be between"),
        (CLEAN.replace("1e-3", "[1]"), "line 4: min_radius must be a single value"),
        (CLEAN.replace("true", "maybe"), "line 5: track must be true or false"),
        (section("/**", "max_tracks: 1.5"), "whole number"),
        (CLEAN.replace("ros__", "ros_"), "ros__parameters"),
        (CLEAN.replace("    track", "\ttrack"), "tab"),
        (section("/**", "max_radius:1"), "line 3: .*space after each colon"),
        (CLEAN + "    min_range: [", "line 7: not YAML"),
        (OTHER, "no section is for /circle_fit; --node chooses among /amcl"),
        (section("/**") + section("filter", "min_range: 1"), "--node"),
        ("# nothing", "holds no parameters"),
        ("\0", "not YAML"),
        ("&a {b: *a}", "not YAML"),
        ("#" * MAX_BYTES + "\n", "too large"),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_is_named_with_its_file(text, message, read):
    with pytest.raises(CommandError, match=f"p.yaml: .*{message}"):
        read(text)


def test_one_of_several_nodes_must_be_chosen(read):
    text = section("/front/circle_fit") + section("/rear/circle_fit", "track: no")
    with pytest.raises(CommandError, match="--node: /front/circle_fit, /rear/circle_fit"):
        read(text)
    assert read(text, "rear/circle_fit") == {"track": False}


def test_a_strange_name_that_other_nodes_share_is_only_reported(read):
    warnings = []
    assert read(section("/**", "base_frame: a") + CLEAN + OTHER, warn=warnings.append) == VALUES
    assert "base_frame; the nearest is target_frame" in warnings[0]


def test_a_file_that_sets_nothing_of_ours_is_reported(read):
    warnings = []
    assert read(section("/**", "use_sim_time: true") + OTHER, warn=warnings.append) == {}
    assert "sets no parameter of /circle_fit" in warnings[0]
