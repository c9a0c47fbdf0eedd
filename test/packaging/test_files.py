"""The files that are shipped beside the code."""

import ast
import sys
from xml.etree import ElementTree

import pytest
import yaml

from circle_fit_ros import Config
from circle_fit_ros.messages.rejections import COLORS
from scripts.parameters import ROOT, generated


@pytest.mark.parametrize(("path", "text"), generated().items(), ids=["yaml", "docs"])
def test_generated_files_are_current(path, text):
    assert path.read_text("utf-8") == text, "run `make parameters`"


def test_the_parameter_file_holds_the_defaults():
    values = yaml.safe_load((ROOT / "config/circle_fit.yaml").read_text())["/**"]["ros__parameters"]
    assert Config(**values) == Config()
    assert values.keys() >= {name for name, value in vars(Config()).items() if value != ()}


def test_rviz_hears_best_effort_drivers_and_what_the_node_publishes():
    manager = yaml.safe_load((ROOT / "config/circle_fit.rviz").read_text())["Visualization Manager"]
    topics = [display["Topic"] for display in manager["Displays"] if "Topic" in display]
    assert {topic["Value"]: topic["Reliability Policy"] for topic in topics} == {
        "scan": "Best Effort",
        "circles/markers": "Reliable",
        "circles/rejected": "Reliable",
        "cloud": "Best Effort",
        "circles/map": "Reliable",
        "pose": "Reliable",
        "detected_dock_pose": "Reliable",
    }


def test_the_manual_names_each_reason_s_colour():
    manual = (ROOT / "docs/node.md").read_text("utf-8")
    assert [
        reason for reason, color in COLORS.items() if f"| {color} | {reason} |" not in manual
    ] == []


def imports(*patterns):
    names = set()
    for path in (path for pattern in patterns for path in ROOT.glob(pattern)):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                names |= {(path, alias.name) for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                names.add((path, node.module))
    ours = {"circle_fit_ros", "cython", *sys.stdlib_module_names}
    return {(path, top) for path, name in names if (top := name.partition(".")[0]) not in ours}


def test_rosdep_installs_all_that_the_node_imports_and_only_ros_imports_ros():
    keys = {key.text for key in ElementTree.parse(ROOT / "package.xml").iter("exec_depend")}
    ros = {key for key in keys if not key.startswith("python3-")}
    for path, name in imports("circle_fit_ros/**/*.py", "launch/*.py"):
        if path.parent.name not in ("ros", "launch"):
            assert name not in ros, path
        if "offline" not in path.relative_to(ROOT).parts:
            assert name in ros or f"python3-{name}" in keys, path
