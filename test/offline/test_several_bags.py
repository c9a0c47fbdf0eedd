import copy
import os
import re
import resource
import subprocess

import pytest

from test.offline.bags import (
    COMMAND,
    FORMATS,
    SCANS,
    drive,
    read_rows,
    scans_only,
    write_ros1,
    write_ros2,
)


@pytest.fixture
def rows_of(circle_fit, tmp_path):
    """In odom, which no scan reaches without the one static transform."""

    def run(*arguments):
        options = "--target-frame", "odom", "--track", "--force", "--csv", tmp_path / "out.csv"
        status, out, err = circle_fit(*arguments, *options)
        assert (status, err) == (0, "") and re.search(r"Skipped +0 ", out)
        return read_rows(tmp_path / "out.csv")

    return run


@pytest.fixture
def parts(tmp_path):
    """The drive in twelve ROS 1 bags, whose order by name is not their order in time."""
    (tmp_path / "run").mkdir()
    pieces = (drive()[start : start + 7] for start in range(0, len(drive()), 7))
    return [write_ros1(tmp_path / f"run/run_{n}.bag", piece) for n, piece in enumerate(pieces)]


def test_the_parts_of_a_recording_give_what_the_whole_does(bag, parts, rows_of):
    whole = rows_of(bag)
    assert whole and rows_of(parts[0].parent) == whole
    assert rows_of(*reversed(parts)) == whole
    assert rows_of(*parts[3:], "--refine", *parts[:5], parts[0].parent) == whole


def test_what_else_lies_in_the_folder_is_passed_over(bag, parts, rows_of):
    folder = parts[0].parent
    write_ros1(folder / "run_3.orig.bag", drive(2 * SCANS))
    (folder / "._run_3.bag").write_bytes(b"\0\5\26\7")
    (folder / "notes.txt").write_text("a sunny day")
    write_ros1(folder / "run_12.bag", [])
    assert rows_of(folder) == rows_of(bag)


@pytest.mark.parametrize("name", ["ros1-bz2", "sqlite", "mcap-bare"])
def test_bags_of_different_topics_are_interleaved(name, bag, rows_of, tmp_path):
    transforms = [entry for entry in drive() if entry[1] != "/scan"]
    first = FORMATS[name](tmp_path / "scans", scans_only(drive()))
    assert rows_of(first, write_ros1(tmp_path / "tf.bag", transforms)) == rows_of(bag)


def test_a_folder_of_rosbag2_folders(bag, rows_of, tmp_path):
    (tmp_path / "day").mkdir()
    write_ros2(tmp_path / "day/b", drive()[:31])
    write_ros2(tmp_path / "day/a", drive()[31:])
    assert rows_of(tmp_path / "day") == rows_of(bag)


def test_a_topic_is_the_same_with_and_without_its_slash(bag, rows_of, tmp_path):
    rest = [(time, topic[1:], message) for time, topic, message in drive()[31:]]
    files = write_ros1(tmp_path / "1.bag", drive()[:31]), write_ros1(tmp_path / "2.bag", rest)
    assert rows_of(*files) == rows_of(bag)


def test_scans_that_two_bags_hold_are_used_once(bag, circle_fit, rows_of, tmp_path):
    later = [(time + 1_000_000, topic, message) for time, topic, message in drive()[21:]]
    files = write_ros1(tmp_path / "1.bag", drive()[:41]), write_ros1(tmp_path / "2.bag", later)
    assert rows_of(*files) == rows_of(bag)
    assert "10 scans were in more than one bag" in circle_fit(*files).out


@pytest.mark.parametrize("size", [0, 20])
def test_a_damaged_part_loses_only_itself(size, parts, circle_fit):
    os.truncate(parts[4], size)
    outcome = circle_fit(parts[0].parent)
    assert outcome.status == 3 and outcome.fails_with("partial", "run_4.bag")
    assert re.search(rf"Scans +{SCANS - len(scans_only(drive()[28:35]))} ", outcome.out)


def test_a_file_that_is_no_bag_is_refused(parts, circle_fit, tmp_path):
    (tmp_path / "out.csv").write_text("forgot --csv")
    assert circle_fit(parts[0], tmp_path / "out.csv").fails_with("out.csv is not a bag")


def test_no_part_is_replaced(parts, circle_fit):
    assert circle_fit(parts[0].parent, "--csv", parts[5], "--force").fails_with("would replace")


def test_more_bags_than_may_be_open_at_once(tmp_path):
    for index, entry in enumerate(scans_only(drive())):
        write_ros1(tmp_path / f"{index}.bag", [entry])
    outcome = subprocess.run(
        [*COMMAND, tmp_path],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (20, 20)),
        capture_output=True,
        text=True,
        check=True,
    )
    assert re.search(rf"Scans +{SCANS} ", outcome.stdout)


def test_a_second_recording_of_the_same_stamps_is_a_second_lap(circle_fit, tmp_path):
    again = [(time + 10**10, topic, message) for time, topic, message in copy.deepcopy(drive())]
    files = write_ros1(tmp_path / "1.bag", drive()), write_ros1(tmp_path / "2.bag", again)
    outputs = "--csv", tmp_path / "out.csv", "--landmarks", tmp_path / "posts.csv"
    _, out, _ = circle_fit(*files, *outputs, "--report", tmp_path / "r.html")
    assert re.search(r"Laps +2 ", out)
    assert (
        f"<th>2</th><td>10.00</td><td>13.90</td><td>{SCANS}<" in (tmp_path / "r.html").read_text()
    )
    for name in "out.csv", "posts.csv":
        laps = {"1": [], "2": []}
        for row in read_rows(tmp_path / name):
            laps[row.pop("lap")].append(row)
        assert laps["1"] and laps["1"] == laps["2"]
