import copy
import fcntl
import os
import re
import shlex
import struct
import subprocess
import sys
import termios
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

from circle_fit_ros.config import PARAMETERS
from circle_fit_ros.offline.options import parse
from circle_fit_ros.offline.values import parse_value
from circle_fit_ros.simulation import demo_room
from test.offline.bags import COMMAND, SCANS, drive, read_rows, scans_only, write_ros2


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)


def test_the_summary(bag, circle_fit):
    status, out, err = circle_fit(bag)
    assert (status, err) == (0, "")
    assert re.search(rf"Scans +{SCANS} in 3.9 s\nCircles +\d+ ", out)
    assert 5 < float(re.search(r"Noise +([\d.]+) mm", out)[1]) < 15
    assert re.search(r"Skipped +0 scans\nRejected +\d+ segments: .+%", out)


def test_the_demo_tracks_the_cylinders_of_its_room(circle_fit, tmp_path):
    circle_fit("--demo", "--target-frame", "odom", "--track", "--csv", tmp_path / "out.csv")
    rows = read_rows(tmp_path / "out.csv")
    last = {row["id"]: row for row in rows}.values()
    found = np.array([[row["x"], row["y"], row["radius"]] for row in last], float)
    for cylinder in demo_room().cylinders[:5]:
        assert abs(found - (cylinder.x, cylinder.y, cylinder.radius)).max(axis=1).min() < 0.03


def test_a_bad_scan_is_counted_and_the_rest_go_on(circle_fit, tmp_path):
    messages = copy.deepcopy(scans_only(drive()))
    messages[5][2].angle_increment = 0.0
    status, out, _ = circle_fit(write_ros2(tmp_path / "bag", messages))
    assert status == 0 and re.search(rf"Scans +{SCANS - 1} .*1 zero increment", out, re.DOTALL)


def test_a_frame_that_cannot_be_reached_is_an_error(bag, circle_fit):
    assert circle_fit(bag, "--target-frame", "map").fails_with("every scan", "laser", "map")


def test_options_override_files_and_later_files_earlier_ones(bag, circle_fit, tmp_path):
    (tmp_path / "1.yaml").write_text("min_radius: 0.1\nmax_radius: 0.11\ntrack: true")
    (tmp_path / "2.yaml").write_text("max_radius: 0.25")
    files = "--params", tmp_path / "1.yaml", "--params", tmp_path / "2.yaml"
    circle_fit(bag, *files, "--no-track", "--csv", tmp_path / "out.csv")
    rows = read_rows(tmp_path / "out.csv")
    radii = [float(row["radius"]) for row in rows]
    assert min(radii) >= 0.1 and 0.11 < max(radii) <= 0.25
    assert {row["id"] for row in rows} == {"0"}


@pytest.mark.parametrize(
    "typed",
    [
        "--initial-pose -1 0.5 -1e-3 run.bag",
        "run.bag --initial-pose -1,0.5,-.001",
        "--initial-pose -1., 0.5, -0.001 run.bag",
        "--initial-pose='[-1, 0.5, -0.001]' run.bag",
        "--initial-pose [-1, 0.5, -0.001] --force run.bag",
    ],
)
def test_a_list_of_numbers_may_be_typed_in_any_usual_way(typed):
    options = parse(shlex.split(typed))
    (parameter,) = (each for each in PARAMETERS if each.name == "initial_pose")
    assert parse_value(parameter, options.initial_pose) == (-1, 0.5, -0.001)
    assert options.bags == [Path("run.bag")]


def test_every_parameter_has_an_option(circle_fit):
    text = circle_fit("--help").out
    assert all(f"--{parameter.name.replace('_', '-')}" in text for parameter in PARAMETERS)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "BAG or --demo"),
        ("--demo run.bag", "BAG or --demo"),
        ("--demo --max_radius 1", "nearest is --max-radius"),
        ("run.bag --track true", "no value after a switch"),
        ("--demo --max-radius big", "max_radius must be a number"),
        ("--demo --min-radius 0.6", "must be below max_radius"),
        ("--demo --start 5 --end 5", "--end must come after --start"),
        ("--demo --start 1:30", "number of seconds"),
        ("--demo --start 25", "no messages between --start and --end"),
        ("--demo --topic /left", "no LaserScan or PointCloud2 topic /left; it has /scan"),
        ("--demo --landmarks a.csv --no-track", "--landmarks needs tracks"),
        ("--demo --poses a.csv", "add --landmark-map"),
        ("--demo --dock-csv a.csv", "add --dock-posts"),
        ("--demo --landmark-map missing.csv", "missing.csv"),
        ("--demo --initial-pose 1 2", "initial_pose"),
        ("--demo --dock-posts 0 0,15 0 -0,15", "decimal points"),
        ("--demo --no-enabled", "add --enabled"),
        ("--demo --params missing.yaml", "missing.yaml: No such file"),
        ("'a\n\x1b[2J.bag'", r"a\n\x1b[2J.bag does not exist"),
    ],
)
def test_a_wrong_command_line_gets_one_line(arguments, cause, circle_fit):
    assert circle_fit(*shlex.split(arguments)).fails_with(cause)


def test_a_terminal_gets_a_progress_bar(bag):
    terminal, screen = os.openpty()
    fcntl.ioctl(screen, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    with subprocess.Popen([*COMMAND, bag], stdout=screen, stderr=screen):
        os.close(screen)
        shown = b""
        with suppress(OSError):  # Linux's way to say that the other end has closed.
            while text := os.read(terminal, 4096):
                shown += text
    os.close(terminal)
    assert re.search(rb"\r +\d+%\|.*\| .* left\r +\r/scan", shown)


def test_without_the_extra_it_says_what_to_install():
    outcome = python(
        "import sys; sys.modules.update(rosbags=None, orjson=None, ruamel=None)\n"
        "from circle_fit_ros.offline.command import main; sys.exit(main(['--demo']))"
    )
    assert outcome.returncode == 1
    assert outcome.stderr.count("\n") == 1 and 'pip install ".[bag]"' in outcome.stderr


def test_writing_csv_imports_nothing_heavy(bag, tmp_path):
    arguments = [str(bag), "--csv", str(tmp_path / "out.csv")]
    outcome = python(
        f"import sys; from circle_fit_ros.offline.command import main; main({arguments})\n"
        "print({'rclpy', 'scipy', 'jinja2', 'matplotlib'} & sys.modules.keys())"
    )
    assert outcome.stdout.endswith("out.csv\nset()\n")


def test_the_manuals_commands_run(bag, circle_fit, monkeypatch, tmp_path):
    manual = (Path(__file__).parents[2] / "docs/bags.md").read_text(encoding="utf-8")
    commands = re.findall(r"^circle-fit (.*)", manual, re.MULTILINE)
    bag.rename(tmp_path / "my_bag")
    (tmp_path / "robot.yaml").write_text("/**:\n  ros__parameters:\n    max_radius: 0.4")
    monkeypatch.chdir(tmp_path)
    assert {circle_fit(*shlex.split(line, comments=True)).status for line in commands} == {0}


@pytest.mark.parametrize(
    "arguments",
    [
        "gazebo-pillars --target-frame odom --track",
        "lds02-mcap",
        "neato-moving --topic /scan --target-frame odom --track",
        "old-index.bag",
        "sectors.bag --track",
        "slashed-frames --target-frame world",
    ],
)
def test_recordings_give_every_output(arguments, recordings, circle_fit, tmp_path):
    name, *options = arguments.split()
    outputs = "--csv", tmp_path / "csv", "--report", tmp_path / "html", "--output", tmp_path / "bag"
    assert circle_fit(recordings / name, *options, *outputs).status == 0
    assert {path.name for path in tmp_path.iterdir()} == {"csv", "html", "bag"}
