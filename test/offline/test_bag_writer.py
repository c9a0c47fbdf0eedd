import copy
from collections import Counter

import pytest
from rosbags.highlevel import AnyReader
from rosbags.interfaces import QosDurability

from benchmarks.bag_drives import Lidar, record
from circle_fit_ros.offline.demo import tf_message
from circle_fit_ros.simulation import SENSORS, things
from test.offline.bags import SCANS, drive, read_rows, write_ros1


def read_back(path):
    """By the definitions in the bag alone, as Foxglove reads it."""
    with AnyReader([path]) as reader:
        return [(c, reader.deserialize(data, c.msgtype)) for c, _, data in reader.messages()]


@pytest.mark.parametrize("name", ["out", "out.v2", "out.mcap"])
def test_the_bag_holds_the_inputs_and_the_results(name, bag, circle_fit, tmp_path):
    options = "--target-frame", "odom", "--track", "--csv"
    circle_fit(bag, *options, tmp_path / "first.csv", "--output", tmp_path / name)
    messages = read_back(tmp_path / name)

    each_scan = ["/scan", "/tf", "/circles", "/circles/tracked", "/circles/markers"]
    assert Counter(c.topic for c, _ in messages) == dict.fromkeys(each_scan, SCANS) | {
        "/tf_static": 1
    }
    (qos,) = messages[0][0].ext.offered_qos_profiles
    assert qos.durability == QosDurability.TRANSIENT_LOCAL

    rows = read_rows(tmp_path / "first.csv")
    tracks = [each for c, m in messages if c.topic == "/circles/tracked" for each in m.circles]
    assert tracks and [(track.id, track.center.x, track.covariance[8]) for track in tracks] == [
        (int(row["id"]), float(row["x"]), float(row["var_r"])) for row in rows
    ]
    circle_fit(tmp_path / name, *options, tmp_path / "second.csv")
    assert read_rows(tmp_path / "second.csv") == rows


def test_the_slashes_of_ros_1_frames_are_dropped(circle_fit, tmp_path):
    static, _, scan = copy.deepcopy(drive()[:3])
    static[2].transforms[0].child_frame_id = scan[2].header.frame_id = "/laser"
    circle_fit(write_ros1(tmp_path / "old.bag", [static, scan]), "--output", tmp_path / "out")
    tf, scan, circles, markers = (message for _, message in read_back(tmp_path / "out"))
    frames = {each.header.frame_id for each in (scan, circles, *markers.markers)}
    assert frames == {tf.transforms[0].child_frame_id} == {"laser"}


def test_a_fast_lidars_tracks_are_drawn_less_often_than_published(circle_fit, tmp_path):
    scans = record(things.post(2, 0, 0.15), [Lidar(SENSORS["hokuyo"])], [(0, 0, 0)] * 40)
    circle_fit(write_ros1(tmp_path / "in.bag", scans), "--track", "--output", tmp_path / "out")
    messages = read_back(tmp_path / "out")
    tracks = [message for c, message in messages if c.topic == "/circles/tracked"]
    pictures = [message for c, message in messages if c.topic == "/circles/markers"]
    assert (len(tracks), len(pictures)) == (40, 11)
    assert pictures[-1].markers[-1].header.stamp == tracks[-1].header.stamp


def test_our_transform_replaces_a_recorded_one(circle_fit, tmp_path):
    (tmp_path / "map.csv").write_text("x,y\n0,0\n50,0\n0,70\n")
    time = drive()[0][0]
    bag = write_ros1(
        tmp_path / "in.bag", [(time, "/tf", tf_message(time, "map", "odom", 1, 2, 0)), *drive(3)]
    )
    for switch, parents in ("--no-publish-tf", {"map", "odom"}), ("--publish-tf", {"odom"}):
        options = "--landmark-map", tmp_path / "map.csv", switch, "--force"
        circle_fit(bag, *options, "--output", tmp_path / "out")
        links = [m.transforms[0] for c, m in read_back(tmp_path / "out") if c.topic == "/tf"]
        assert {link.header.frame_id for link in links} == parents


def test_the_dock_is_in_the_bag_and_in_its_table(circle_fit, tmp_path):
    dock = things.post(1, -0.15, 0.03) + things.post(1, 0.15, 0.03)
    bag = write_ros1(tmp_path / "in.bag", record(dock, [Lidar(SENSORS["hokuyo"])], [(0, 0, 0)] * 9))
    outputs = "--dock-csv", tmp_path / "dock.csv", "--output", tmp_path / "out"
    _, out, _ = circle_fit(bag, "--dock-posts", 0, -0.15, 0, 0.15, *outputs)
    poses = [m.pose for c, m in read_back(tmp_path / "out") if c.topic == "/detected_dock_pose"]
    places = [float(row["x"]) for row in read_rows(tmp_path / "dock.csv")]
    assert [pose.position.x for pose in poses] == places and f"Dock      {len(places)} " in out
    assert places[-5:] == pytest.approx([1] * 5, abs=0.02)
