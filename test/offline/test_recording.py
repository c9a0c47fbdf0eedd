import copy
import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest

from benchmarks.recordings import read_messages
from circle_fit_ros.offline.errors import CommandError
from circle_fit_ros.offline.recording import Bags
from circle_fit_ros.offline.typestore import TYPES
from test.offline import bags
from test.offline.bags import (
    FORMATS,
    SCANS,
    contents,
    drive,
    on_topic,
    scans_only,
    storage_file,
    write_ros2,
    write_split,
)


def serialized(messages):
    return [(time, bytes(TYPES.serialize_cdr(m, m.__msgtype__))) for time, _, m in messages]


def read(path, topic=None, transforms=True):
    messages, damage = bags.read(path, topic=topic, transforms=transforms)
    assert not damage
    return messages


@pytest.mark.parametrize("write", [*FORMATS.values(), write_split], ids=[*FORMATS, "split"])
def test_every_format_gives_back_what_was_written_and_is_left_unchanged(write, tmp_path):
    path = write(tmp_path / "odd name", drive())
    before = contents(tmp_path)
    assert serialized(read(path)) == serialized(drive())
    recording = Bags(path)
    progress = [recording.progress for _ in recording.messages(["/scan"], transforms=False)]
    assert progress == sorted(progress) and 0.5 < progress[-1] <= 1
    assert recording.start == drive()[0][0]
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", ["ros1", "sqlite", "mcap", "mcap-zstd"])
def test_a_bag_written_a_topic_at_a_time_is_read_in_order_of_time(name, tmp_path):
    path = FORMATS[name](tmp_path / "bag", sorted(drive(), key=lambda entry: entry[1]))
    assert [time for time, _, _ in read(path)] == [time for time, _, _ in drive()]


@pytest.mark.parametrize(
    ("name", "topic"),
    [
        ("gazebo-pillars", "/scan"),
        ("lds02-mcap", "/scan"),
        ("legs.bag", "/scan"),
        ("neato-moving", "/stable_scan"),
        ("racecar-40hz", "/scan"),
        ("rplidar-walls.bag", "/scan_rplidar"),
        ("sectors.bag", "/laser_scanner/scan"),
        ("slashed-frames", "/scan"),
        ("stage-bz2.bag", "/base_scan"),
        ("three-scanners.bag", "/rear_scan"),
    ],
)
def test_recordings_read_as_they_do_with_rosbags_own_readers(recordings, name, topic):
    ours = read(recordings / name, topic, transforms=False)
    for (_, _, scan), expected in zip(ours, read_messages(name, topic), strict=True):
        assert scan.header.stamp.nanosec == expected.header.stamp.nanosec
        np.testing.assert_array_equal(scan.ranges, expected.ranges)


def test_an_old_index_is_no_obstacle(recordings):
    assert len(read(recordings / "old-index.bag")) == 360


def test_a_folder_may_have_any_name_and_be_given_by_its_metadata(bag):
    folder = bag.rename(bag.with_name("run #2? 100%41"))
    assert len(read(folder / "metadata.yaml")) == len(drive())


def test_messages_left_in_a_write_ahead_log_are_read(bag, tmp_path):
    with closing(sqlite3.connect(storage_file(bag))) as database:
        database.execute("PRAGMA journal_mode = WAL")
        database.execute(
            "INSERT INTO messages SELECT NULL, topic_id, timestamp, data FROM messages"
        )
        database.commit()
        killed = shutil.copytree(bag, tmp_path / "killed")
    before = contents(killed)
    assert len(read(killed)) == 2 * len(drive())
    assert contents(killed) == before


def test_several_topics_are_listed_and_one_can_be_chosen(tmp_path):
    scans = scans_only(drive())
    path = write_ros2(tmp_path / "bag", on_topic("/front", scans) + on_topic("/rear", scans[:3]))
    with pytest.raises(CommandError, match="--topic: /front, /rear"):
        read(path)
    assert len(read(path, "/rear")) == 3


def test_a_topic_with_no_messages_is_no_rival(tmp_path):
    silent = (None, "/a_dead_lidar", scans_only(drive())[0][2])
    assert Bags(write_ros2(tmp_path / "bag", [silent, *drive()])).only_topic() == "/scan"


def test_without_scans_the_other_topics_are_listed(tmp_path):
    with pytest.raises(CommandError, match=r"no LaserScan.* /tf_static \(tf2_msgs/msg/TFMessage"):
        Bags(write_ros2(tmp_path / "bag", drive()[:1]))


def test_each_robot_gets_its_own_transforms(tmp_path):
    ours = [(time, f"/one{topic}", message) for time, topic, message in drive()]
    theirs = copy.deepcopy(drive()[1][2])
    theirs.transforms[0].child_frame_id = "theirs"
    messages = read(write_ros2(tmp_path / "bag", [*ours, (1, "/on/tf", theirs)]))
    frames = [m.transforms[0].child_frame_id for _, topic, m in messages if topic == "/one/tf"]
    assert {topic for _, topic, _ in messages} == {"/one/scan", "/one/tf", "/one/tf_static"}
    assert frames == ["base_link"] * SCANS
