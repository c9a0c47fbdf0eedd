import copy
from collections import Counter

import pytest
from rosbags.highlevel import AnyReader
from rosbags.interfaces import QosDurability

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
