import re
from pathlib import Path

import pytest

from circle_fit_ros import Config
from circle_fit_ros.offline.errors import CommandError
from circle_fit_ros.offline.parameter_file import MAX_BYTES, Parameters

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
    "other nodes": (OTHER + CLEAN + OTHER.replace("amcl", "slam"), "/circle_fit"),
    "wildcard and other nodes": (section("/**") + OTHER, "/circle_fit"),
    "later section wins": (section("/**", "max_radius: 3.0") + CLEAN, "/circle_fit"),
    "later name wins": (section("circle_fit", "track: false") + CLEAN, "/circle_fit"),
    "dumped": (CLEAN + DUMPED, "/circle_fit"),
    "windows": ("\ufeff" + CLEAN.replace("\n", "\r\n"), "/circle_fit"),
    "documents": (f"---\n{OTHER}---\n{CLEAN}...\n", "/circle_fit"),
    "hexadecimal": (CLEAN.replace("radius: 1\n", "radius: 0x1\n"), "/circle_fit"),
    "a section keeps its first place": (
        section("/**", "track: false") + CLEAN + section("/**", "max_radius: 3"),
        "/circle_fit",
    ),
    "a slash makes another section": (
        section("/circle_fit", "track: false") + section("/**", "max_radius: 3") + CLEAN,
        "/circle_fit",
    ),
    "spelling": (CLEAN.replace("true", "Yes # µ").replace("odom", '"odom"'), "/circle_fit"),
}
# Files that the node refuses or ignores, and that can mean only one thing.
TYPED = {
    "renamed": section("pole_finder"),
    "named after the program": section("circle_fit_node"),
    "quoted switch": CLEAN + "    use_sim_time: 'true'\n",
    "mixed case": CLEAN.replace("true", "tRue"),
    "alias": section("amcl", "a: &one 1") + CLEAN.replace("radius: 1\n", "radius: *one\n"),
    "mixed list elsewhere": CLEAN + section("amcl", "pose: [0, 0.5]"),
    "no value elsewhere": CLEAN + section("amcl", "map:"),
    "bad name elsewhere": CLEAN + section("my-driver", "rate: 1"),
    "bare": "max_radius: 1.\nmin_radius: .001\ntrack: on\ntarget_frame: odom",
    "no node": CLEAN.partition("\n")[2],
    "quoted number": CLEAN.replace("1e-3", "'0.001'"),
    "pasted": CLEAN.replace(" ", "\N{NO-BREAK SPACE}"),
    "empty section": CLEAN + section("/**", ""),
}


def values_of(*paths, node=None, warn=pytest.fail):
    parameters = Parameters(node, warn)
    for path in paths:
        parameters.read(path)
    return parameters.values


@pytest.fixture
def read(tmp_path):
    def read(text, node=None, warn=pytest.fail, encoding="utf-8"):
        (tmp_path / "p.yaml").write_bytes(text.encode(encoding))
        return values_of(tmp_path / "p.yaml", node=node, warn=warn)

    return read


@pytest.mark.parametrize("name", FOR_ROS)
def test_every_way_to_write_it_gives_the_same_values(name, read):
    assert read(FOR_ROS[name][0]) == VALUES


@pytest.mark.parametrize("name", TYPED)
def test_a_file_that_would_not_serve_the_node_is_read_with_a_warning(name, read):
    warnings = []
    assert read(TYPED[name], warn=warnings.append) == VALUES
    assert len(warnings) == 1 and re.search("p.yaml: .*the node would (refuse|ignore)", warnings[0])


def test_a_renamed_node_that_is_named_needs_no_warning(read):
    assert read(TYPED["renamed"], "pole_finder") == VALUES


@pytest.mark.parametrize(
    ("lines", "value", "warning"),
    [
        ("max_tracks: 010", 8, "line 3: max_tracks is 8, since ROS reads 010 as octal"),
        ("max_radius: 1\nmax_radius: 0.3", 1.0, "line 4: ROS keeps the earlier value"),
        ("target_frame: 007", "007", "would refuse this file: target_frame must be text"),
        ("max_tracks: 1e2", 100, "would refuse this file: max_tracks must be a whole number"),
        ("dock_posts: [0, -0.1, 0, 0.1]", (0, -0.1, 0, 0.1), "line 3: .*write 1.0, not 1"),
        ("initial_pose: 1 2 0.5", (1, 2, 0.5), "would refuse this file"),
    ],
)
def test_a_value_that_ros_reads_oddly_is_pointed_out(lines, value, warning, read):
    warnings = []
    assert [*read(section("/**", lines), warn=warnings.append).values()] == [value]
    assert len(warnings) == 1 and re.search(warning, warnings[0])


def test_lists(read):
    lines = "scan_topics:\n- a\n- /b\ncloud_topics: []\ninitial_pose: [1.0, -2.0, 0.5]"
    assert [*read(section("/**", lines)).values()] == [("a", "/b"), (), (1, -2, 0.5)]


def test_a_later_file_wins_and_says_if_it_would_not_for_the_node(tmp_path):
    first, second, warnings = tmp_path / "1.yaml", tmp_path / "2.yaml", []
    first.write_text(section("/**", "refine: true") + CLEAN)
    second.write_text(section("/**", "track: false"))
    assert values_of(first, second, warn=warnings.append)["track"] is False
    assert "the node would keep track" in warnings[0]


def test_powershell_saves_utf_16(read):
    assert read(CLEAN, encoding="utf-16") == VALUES


def test_the_shipped_file_gives_the_defaults():
    assert Config(**values_of(Path(__file__).parents[2] / "config/circle_fit.yaml")) == Config()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("max_radius", "max_raduis"), "line 3: .*max_raduis.* nearest is max_radius"),
        (section("/**", "MAX-RANGE: 3"), "nearest is max_range"),
        (CLEAN.replace("1e-3", "0,001"), "line 4: min_radius must be a number, not '0,001'"),
        (CLEAN.replace("1e-3", "-1"), "line 4: min_radius must be between"),
        (CLEAN.replace("1e-3", "[1]"), "line 4: min_radius must be a single value"),
        (section("/**", "dock_posts: [[0.0, 1.0], [0.0, 2.0]]"), "line 3: .*a flat list"),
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
        read(text, warn=print)


def test_one_of_several_nodes_must_be_chosen(read):
    text = section("/front/circle_fit") + section("/rear/circle_fit", "track: no")
    with pytest.raises(CommandError, match="--node: /front/circle_fit, /rear/circle_fit"):
        read(text)
    assert read(text, "rear/circle_fit") == {"track": False}


def test_a_strange_name_that_other_nodes_share_is_only_reported(read):
    warnings = []
    assert read(section("/**", "tagret_frame: a") + CLEAN + OTHER, warn=warnings.append) == VALUES
    assert "tagret_frame; the nearest is target_frame" in warnings[0]


def test_a_file_that_sets_nothing_of_ours_is_reported(read):
    warnings = []
    assert read(section("/**", "use_sim_time: true") + OTHER, warn=warnings.append) == {}
    assert "sets no parameter of /circle_fit" in warnings[0]
