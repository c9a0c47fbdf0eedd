"""Runs the text of each recipe in docs/recipes.md, on a simulated drive."""

import math
import re
import shlex
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pytest

pytest.importorskip("rosbags", reason="needs the bag extra")

from benchmarks.bag_drives import Lidar, record, straight, write_bag
from circle_fit_ros.offline.command import main
from circle_fit_ros.offline.typestore import TYPES
from circle_fit_ros.simulation import CLOUD_SENSORS, REAL_SENSORS, RETRO, Scene, box, things
from test.offline.bags import read_rows

PAGE = (Path(__file__).parents[1] / "docs/recipes.md").read_text(encoding="utf-8")
TEXTS = dict(section.split("\n", 1) for section in PAGE.split("\n## ")[1:])

ROOM = Scene(walls=box(1, 0, 10, 8))
POSTS = np.array([(2.0, 1.4), (3.3, -0.9), (-1.2, 1.1), (0.4, -1.6), (4.2, 2.1)])
CANS = np.array([(0.5, 0.5), (1.1, -0.6), (1.9, 0.7)])
TRUNKS = np.array([(1.6 * (n // 2) + 0.3 * (n % 3), 1.5 * (-1) ** n) for n in range(8)])
ACROSS = straight((-2, 0, 0), (1, 0, 0.3), 60)
APPROACH = straight((-1.4, 0.2, -0.1), (-0.5, 0, 0), 20)
WALK = 0.8  # m/s


def posts(places, radius, *surface):
    return sum((things.post(x, y, radius, *surface) for x, y in places.tolist()), Scene())


def trunks():
    rng = np.random.default_rng(1)
    return sum((things.trunk(rng, x, y, 0.15, 1.1, 0.003) for x, y in TRUNKS.tolist()), Scene())


def walker(seconds):
    rng, y = np.random.default_rng(1), WALK * seconds - 1.5
    return ROOM + things.leg(rng, 2, y) + things.leg(rng, 2.25, y + 0.3)


def front_and_back(*topics):
    sensor = REAL_SENSORS["hokuyo"]
    mounts = (0.4, 0, 0), (-0.4, 0, math.pi)
    return [Lidar(sensor, topic, topic[1:], at) for topic, at in zip(topics, mounts, strict=True)]


def table(name, *columns):
    rows = read_rows(Path(name))
    return np.array([[row[each] for each in columns] for row in rows], float)


def assert_lists(found, places, radius, within):
    """That the rows of x, y and radius are these objects, each once."""
    truth = np.column_stack([places, np.full(len(places), radius)])
    assert len(found) == len(truth)
    assert np.abs(found[:, None] - truth).max(axis=2).min(axis=0).max() < within


def lists(name, places, radius, within):
    return lambda: assert_lists(table(name, "x", "y", "radius"), places, radius, within)


def follows_the_path():
    assert_lists(table("posts.csv", "x", "y", "radius"), POSTS, 0.045, 0.02)
    poses = table("poses.csv", "x", "y", "yaw")
    assert len(poses) >= 0.8 * len(ACROSS) and np.abs(poses - ACROSS[-len(poses) :]).max() < 0.03


def finds_the_dock():
    docks = table("dock.csv", "x", "y", "yaw")
    assert len(docks) >= 0.8 * len(APPROACH)
    assert docks[-1] == pytest.approx([0.5, 0, 0], abs=0.04)


def follows_both_legs():
    rows = table("legs.csv", "id", "vx", "vy")
    assert len(set(rows[:, 0])) == 2
    assert rows[-2:, 1:].ravel() == pytest.approx([0, WALK] * 2, abs=0.2)


def tracks_the_posts_only():
    last = {row[0]: row[1:] for row in table("obstacles.csv", "id", "x", "y", "radius")}
    assert_lists(np.array(list(last.values())), POSTS, 0.1, 0.02)


class Recipe(NamedTuple):
    scene: Any
    lidars: list[Lidar]
    path: list
    check: Any
    topic: str
    """Where the live node's answer comes."""


RECIPES = {
    "Reflectors and a pose": Recipe(
        ROOM + posts(POSTS, 0.045, RETRO) + things.post(1, 2.5, 0.1),
        [Lidar(REAL_SENSORS["hokuyo"])],
        ACROSS,
        follows_the_path,
        "pose",
    ),
    "Docking": Recipe(
        ROOM + posts(np.array([(0, -0.15), (0, 0.15)]), 0.03) + things.board(0.03, 0, 0.6, 1.5708),
        [Lidar(REAL_SENSORS["rplidar"])],
        APPROACH,
        finds_the_dock,
        "detected_dock_pose",
    ),
    "A trunk inventory": Recipe(
        trunks(),
        [Lidar(REAL_SENSORS["ld19"])],
        straight((-2, 0, 0), (7, 0, 0), 90),
        lists("trunks.csv", TRUNKS, 0.15, 0.03),
        "circles/tracked",
    ),
    "Cans on a TurtleBot": Recipe(
        ROOM + posts(CANS, 0.033),
        [Lidar(REAL_SENSORS["lds01"])],
        straight((0, 0, 0), (2.2, 0, 0), 55),
        lists("cans.csv", CANS, 0.033, 0.02),
        "circles/tracked",
    ),
    "Legs": Recipe(
        walker,
        [Lidar(replace(REAL_SENSORS["hokuyo"], rate=10))],
        [(0, 0, 0)] * 30,
        follows_both_legs,
        "circles/tracked",
    ),
    "Two lidars": Recipe(
        ROOM + posts(POSTS, 0.1),
        front_and_back("/scan_front", "/scan_back"),
        ACROSS,
        lists("poles.csv", POSTS, 0.1, 0.02),
        "circles/tracked",
    ),
    "A 3D lidar": Recipe(
        ROOM + posts(POSTS, 0.1),
        [Lidar(CLOUD_SENSORS["vlp16"], "/points")],
        [(0, 0, 0)],
        lists("poles.csv", POSTS, 0.1, 0.015),
        "circles",
    ),
    "Coming from obstacle_detector": Recipe(
        ROOM + posts(POSTS, 0.1) + things.square_post(1.5, -2.5, 0.4, 0.5),
        front_and_back("/front_scan", "/rear_scan"),
        ACROSS,
        tracks_the_posts_only,
        "tracked_obstacles",
    ),
}


@cache
def messages(name):
    return list(record(*RECIPES[name][:3]))


def commands(name, start):
    return [shlex.split(line) for line in re.findall(f"^{start} (.*)", TEXTS[name], re.MULTILINE)]


@pytest.fixture(params=TEXTS)
def name(request, tmp_path, monkeypatch, capsys):
    """A recipe whose file is saved, and whose `circle-fit` lines have run, in a new folder."""
    monkeypatch.chdir(tmp_path)
    write_bag(Path("drive"), messages(request.param))
    ((text, file),) = re.findall(r"```yaml\n(# (\S+).*?)```", TEXTS[request.param], re.DOTALL)
    Path(file).write_text(text)
    assert {main(arguments) for arguments in commands(request.param, "circle-fit")} == {0}
    assert capsys.readouterr().err == ""
    return request.param


def test_the_command_does_the_job(name):
    RECIPES[name].check()


def test_the_node_answers_with_the_same_file(name):
    pytest.importorskip("test.ros", reason="needs ROS 2: run under scripts/with-ros")
    from circle_fit_msgs.msg import CircleArray
    from geometry_msgs.msg import PoseStamped, PoseWithCovarianceStamped
    from rclpy.serialization import deserialize_message
    from sensor_msgs.msg import LaserScan, PointCloud2
    from tf2_msgs.msg import TFMessage

    from scripts.live import Network
    from test.ros.live import LATCHED

    inputs = {kind.__name__: kind for kind in (LaserScan, PointCloud2, TFMessage)}
    outputs = {"pose": PoseWithCovarianceStamped, "detected_dock_pose": PoseStamped}
    topic = RECIPES[name].topic
    (command,) = commands(name, "ros2 run circle_fit_ros")
    with Network() as network:
        answers = network.listen(outputs.get(topic, CircleArray), topic)
        program, publishers, played = network.start(*command), {}, []
        for _, source, message in messages(name):
            kind = inputs[message.__msgtype__.rpartition("/")[2]]
            if source not in publishers:
                qos = LATCHED if source == "/tf_static" else 100
                publishers[source] = network.publisher(kind, source, qos)
            data = bytes(TYPES.serialize_cdr(message, message.__msgtype__))
            played.append((publishers[source], deserialize_message(data, kind)))
        network.connect()

        def answered():
            return any(getattr(answer, "circles", True) for answer in answers)

        for publisher, message in played:
            publisher.publish(message)
            if network.spin_until(answered, 0.02):
                break
        network.wait(answered)
        assert program.stop() == 0 and "ignoring" not in program.log
