"""Which topics, which stretch of time and which frame the command takes."""

import re

import pytest
from rosbags.highlevel import AnyReader

from benchmarks.bag_drives import START, Lidar, record, straight
from circle_fit_ros.simulation import CLOUD_SENSORS, SENSORS, Scene, things
from test.offline.bags import (
    FORMATS,
    SCANS,
    drive,
    on_topic,
    read_rows,
    scans_only,
    write_ros1,
    write_ros2,
)
from test.offline.test_parameter_file import section

POST = things.post(2, 0.5, 0.15)


@pytest.fixture
def lidars(tmp_path):
    scans = scans_only(drive(3))
    topics = "/scan", "/front", "/robot/front", "/robot/rear"
    return write_ros2(tmp_path / "bag", [each for name in topics for each in on_topic(name, scans)])


@pytest.mark.parametrize(
    ("node", "lines", "options", "topics"),
    [
        ("/**", "scan_topics: [scan]", "", "/scan"),
        ("/**", "scan_topics: [front, /robot/rear]", "", "/front, /robot/rear"),
        ("/robot/circle_fit", "scan_topics: [front, rear]", "", "/robot/front, /robot/rear"),
        ("/**", "scan_topics: [front]", "--topic scan --topic /scan", "/scan"),
        ("/**", "scan_topics: [front]", "--topic scan --topic front", "/scan, /front"),
        ("/**", "scan_topics: [front]", "--scan-topics scan robot/rear", "/scan, /robot/rear"),
    ],
)
def test_the_topics_are_those_of_the_node(node, lines, options, topics, lidars, circle_fit):
    params = lidars.with_name("p.yaml")
    params.write_text(section(node, lines))
    status, out, err = circle_fit(lidars, "--params", params, *options.split())
    assert (status, err) == (0, "") and out.startswith(f"{topics} in ")
    assert re.search(rf"Scans +{3 * len(topics.split())} ", out)


def test_a_configured_topic_that_the_bag_lacks_is_named(lidars, circle_fit):
    outcome = circle_fit(lidars, "--scan-topics", "front", "left")
    assert outcome.status == 0 and "topic /left" in outcome.err
    assert circle_fit(lidars, "--scan-topics", "left").fails_with("/left", "--topic")


def test_the_default_topic_may_have_been_remapped(circle_fit, tmp_path):
    bag = write_ros2(tmp_path / "bag", on_topic("/base_scan", scans_only(drive(3))))
    assert circle_fit(bag, "--scan-topics", "scan").out.startswith("/base_scan in ")


@pytest.mark.parametrize("write", [write_ros1, write_ros2])
def test_a_cloud_topic_is_found_by_itself(write, circle_fit, tmp_path):
    lidar = Lidar(CLOUD_SENSORS["vlp16"], "/points")
    bag = write(tmp_path / "bag", list(record(POST, [lidar], [(0, 0, 0)] * 2)))
    outputs = "--csv", tmp_path / "csv", "--report", tmp_path / "html", "--output", tmp_path / "out"
    assert circle_fit(bag, *outputs).out.startswith("/points in ")
    rows = read_rows(tmp_path / "csv")
    found = [float(row[name]) for row in rows for name in ("x", "y", "radius")]
    assert found == pytest.approx([2, 0.5, 0.15] * 2, abs=0.015)
    circle_fit(tmp_path / "out", "--csv", tmp_path / "again")
    assert read_rows(tmp_path / "again") == rows


def test_scans_are_preferred_to_clouds(circle_fit, tmp_path):
    both = Lidar(CLOUD_SENSORS["vlp16"], "/cloud", "top"), Lidar(SENSORS["ld19"])
    bag = write_ros2(tmp_path / "bag", record(POST, both, [(0, 0, 0)]))
    assert circle_fit(bag).out.startswith("/scan in ")
    assert circle_fit(bag, "--cloud-topics", "cloud").out.startswith("/scan, /cloud in ")


def test_a_real_forklifts_two_lidars_feed_one_tracker(recordings, circle_fit, tmp_path):
    def landmarks(*topics):
        options = [word for topic in topics for word in ("--topic", topic)]
        options += ["--target-frame", "base_link", "--force", "--landmarks", tmp_path / "l.csv"]
        assert circle_fit(recordings / "two-lidars.bag", *options).status == 0
        return read_rows(tmp_path / "l.csv")

    def detections(rows, x, y):
        (row,) = (r for r in rows if abs(float(r["x"]) - x) + abs(float(r["y"]) - y) < 0.15)
        return int(row["detections"])

    front, back = landmarks("/scan_front"), landmarks("/scan_back")
    both = landmarks("/scan_front", "/scan_back")
    assert len(both) <= len(front) + len(back)
    for post in (1.95, -0.57), (1.56, -0.77):  # the two reflectors that both lidars see
        alone = detections(front, *post) + detections(back, *post)
        assert detections(both, *post) == pytest.approx(alone, abs=2)


@pytest.mark.parametrize("name", ["ros1", "sqlite", "mcap-no-summary"])
@pytest.mark.parametrize("origin", [0, START // 10**9])
def test_start_and_end_select_scans_and_keep_their_transforms(name, origin, circle_fit, tmp_path):
    messages = list(record(POST, [Lidar(SENSORS["ld19"])], straight((0, 0, 0), (1, 0, 0), 130)))
    bag = FORMATS[name](tmp_path / "bag", messages)
    options = "--start", origin + 11.5, "--end", origin + 12, "--target-frame", "odom"
    outputs = "--csv", tmp_path / "csv", "--report", tmp_path / "html", "--output", tmp_path / "out"
    assert re.search(
        r"Scans +6 in 0.5 s.*Skipped +0", circle_fit(bag, *options, *outputs).out, re.S
    )
    assert read_rows(tmp_path / "csv")[0]["stamp"] == "1700000011.500000000"
    shown = re.findall(r"([\d.]+) s into the recording", (tmp_path / "html").read_text())
    assert shown == ["11.50", "11.60", "11.70", "11.80", "11.90", "12.00"]
    with AnyReader([tmp_path / "out"]) as reader:
        assert reader.start_time == START + 11_500_000_000 and "/tf_static" in reader.topics


def test_landmarks_are_in_odom_unless_a_frame_is_given(circle_fit, tmp_path):
    bag = write_ros2(tmp_path / "bag", record(POST, [Lidar(SENSORS["ld19"])], [(0, 0, 0)] * 20))
    circle_fit(bag, "--landmarks", tmp_path / "1.csv")
    circle_fit(bag, "--landmarks", tmp_path / "2.csv", "--target-frame", "laser")
    assert {row["frame"] for row in read_rows(tmp_path / "1.csv")} == {"odom"}
    assert {row["frame"] for row in read_rows(tmp_path / "2.csv")} == {"laser"}


@pytest.mark.parametrize(
    ("messages", "advice"),
    [(scans_only(drive()), "record /tf"), (drive()[:SCANS:2], "transforms start from base_link")],
)
def test_without_odom_it_says_what_landmarks_need(messages, advice, circle_fit, tmp_path):
    arguments = write_ros2(tmp_path / "bag", messages), "--landmarks", tmp_path / "l.csv"
    assert circle_fit(*arguments).fails_with("fixed frame", advice, "--target-frame laser")
    assert circle_fit(*arguments, "--target-frame", "laser").status == 0


def test_a_recording_with_no_landmark_gives_a_header(circle_fit, tmp_path):
    bag = write_ros2(tmp_path / "bag", record(Scene(), [Lidar(SENSORS["ld19"])], [(0, 0, 0)] * 3))
    _, out, _ = circle_fit(bag, "--landmarks", tmp_path / "l.csv", "--report", tmp_path / "html")
    assert re.search(r"Landmarks 0 in odom", out)
    assert (tmp_path / "l.csv").read_text().startswith("id,x,y,radius,")
