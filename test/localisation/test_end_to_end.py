"""The manual's recipe: map a drive with --landmarks, then localise it on that file."""

import numpy as np
import pytest

from benchmarks.localisation_rig import Drift, clear_of, drive, posts, scatter, steered
from circle_fit_ros.simulation import SENSORS, Scene, box

command = pytest.importorskip("circle_fit_ros.offline.command", reason="needs the bag extra")
bags = pytest.importorskip("test.offline.bags", reason="needs the bag extra")


def new(name, *fields):
    return bags.TYPES.types[name.replace("/", "/msg/")](*fields)


def header(stamp, frame):
    return new("std_msgs/Header", new("builtin_interfaces/Time", *divmod(stamp, 10**9)), frame)


def recorded(moments):
    """As (time, topic, message), with the lidar at base_link."""
    for moment in moments:
        for message in moment.odometry:
            given = message.transforms[0]
            stamp = given.header.stamp.sec * 10**9 + given.header.stamp.nanosec
            shift = new("geometry_msgs/Vector3", *vars(given.transform.translation).values())
            turn = new("geometry_msgs/Quaternion", *vars(given.transform.rotation).values())
            motion = new("geometry_msgs/Transform", shift, turn)
            link = new("geometry_msgs/TransformStamped", header(stamp, "odom"), "base_link", motion)
            yield stamp, "/tf", new("tf2_msgs/TFMessage", [link])
        seen, scan = moment.scan, moment.scan.scan
        angles = scan.angle_min, scan.angles()[-1], scan.angle_increment
        limits = seen.time_increment, seen.scan_time, scan.range_min, scan.range_max
        fields = header(seen.stamp, "base_link"), *angles, *limits, scan.ranges, scan.ranges[:0]
        yield stamp, "/scan", new("sensor_msgs/LaserScan", *fields)


def map_and_localise(bag, folder, *options):
    landmarks, poses = folder / "posts.csv", folder / "poses.csv"
    for step in (["--landmarks", landmarks], ["--landmark-map", landmarks, "--poses", poses]):
        assert command.main([str(each) for each in (bag, *options, *step)]) == 0
    rows = bags.read_rows(poses)
    return np.array([[float(row[name]) for name in ("stamp", "x", "y")] for row in rows])


def test_a_simulated_drive_is_localised_on_its_own_map(tmp_path):
    rng, route = np.random.default_rng(0), steered(0.5, lambda time: 0.3 * np.sin(time / 2))
    scene = posts(clear_of(scatter(rng, 12, 12, 10), route, 8), 0.1) + Scene(
        walls=box(0, 0, 14, 12)
    )
    moments = list(drive(scene, SENSORS["ld19"], route, 8, rng, Drift(0.002, 0.0005, 0.002, 0.001)))
    poses = map_and_localise(bags.write_ros2(tmp_path / "drive", recorded(moments)), tmp_path)
    truths = np.array([moment.truth[:2] for moment in moments])[-len(poses) :]
    assert len(poses) >= 76
    assert np.median(np.linalg.norm(poses[:, 1:] - truths, axis=1)) < 0.03


def test_lab_poles_is_localised_on_its_own_map(recordings, tmp_path):
    poses = map_and_localise(recordings / "lab-poles", tmp_path, "--min-intensity", 1)
    reference = np.loadtxt(recordings / "lab-poles-reference.csv", delimiter=",", skiprows=1)
    assert len(poses) >= 0.99 * len(reference)
    # The two maps have different frames, so the paths are laid over each other.
    path, true = (
        poses[:, 1:] @ [1, 1j],
        np.interp(poses[:, 0], reference[:, 0], reference[:, 1:3] @ [1, 1j]),
    )
    path, true = path - path.mean(), true - true.mean()
    turn = np.vdot(path, true)
    assert np.median(np.abs(path * turn / abs(turn) - true)) < 0.03
