"""How the localiser and the dock finder are wired in."""

import math
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.inputs_rig import cloud_message, compare
from benchmarks.tracking_rig import START, play, scan_message, simulate, tf_message
from circle_fit_ros import Config
from circle_fit_ros.pipeline import Pipeline
from circle_fit_ros.simulation import CLOUD_SENSORS, SENSORS, Cylinder, Scene

PLACES = (2, 0.3), (1.1, 2.2), (-0.9, 1.4), (0.4, -1.7), (3.1, -1.9), (-0.5, -2.9)
SCENE = Scene(tuple(Cylinder(x, y, 0.12) for x, y in PLACES))
ON_MAP = tuple(Cylinder(10 - y, 20 + x, 0.12) for x, y in PLACES)  # turned by 90 degrees
SENSOR = SENSORS["ld19"]
DRIVE = simulate(SENSOR, lambda _: SCENE, 3, lambda time: (0.2 * time, 0, 0))


@pytest.fixture
def config(tmp_path):
    path = tmp_path / "posts.csv"
    path.write_text("x,y,radius\n" + "".join(f"{x},{y},{r}\n" for x, y, r in ON_MAP))
    return Config(landmark_map=str(path), base_frame="laser", target_frame="map", track=True)


def assert_on_map(circles):
    errors, others = compare(circles, ON_MAP)
    assert (max(errors) < 0.04, others) == (True, 0)


@pytest.mark.parametrize("odometry", [True, False])
def test_our_own_fix_places_circles_in_the_map_frame(config, odometry):
    results = play(Pipeline(config), [each for each in DRIVE if odometry or each[1] != "/tf"])
    assert results[-1].frame == "map"
    assert_on_map(results[-1].tracks)


def test_a_map_frame_on_tf_does_not_override_our_own(config):
    foreign = [(0, "/tf_static", tf_message("map", "odom", 0, (5, 5, 0)))]
    assert_on_map(play(Pipeline(config), foreign + DRIVE)[-1].tracks)


def test_a_scan_that_cannot_be_put_on_the_map_says_why(config):
    pipeline = Pipeline(config)
    scan = SENSOR.scan(Scene(), np.random.default_rng(0))
    (skip,) = pipeline.push(scan_message(scan, START), 0) + pipeline.flush()
    assert skip.cause == "not localised"
    assert pipeline.fix.reason in skip.detail


def test_a_tilted_cloud_is_levelled_in_the_base_frame(config):
    pipeline = Pipeline(replace(config, base_frame="base", target_frame="", track=False))
    sensor, rng = replace(CLOUD_SENSORS["vlp16"], pitch=0.15), np.random.default_rng(0)
    turn = 0, math.sin(0.075), 0, math.cos(0.075)
    events = [(0, "/tf_static", tf_message("base", "lidar", 0, (0, 0, 0.5), turn))]
    for now in (START + np.arange(12) / 5).tolist():
        events.append((now, "/points", cloud_message(sensor.cloud(SCENE, rng).points, now)))
    result = play(pipeline, events)[-1]
    assert (result.frame, result.fix.child_frame) == ("lidar", "base")
    assert result.fix.pose[:3] == pytest.approx((10, 20, math.pi / 2), abs=0.02)
    ahead = min(result.circles, key=lambda circle: abs(circle.y - 0.3))
    assert (ahead.x, ahead.z) == pytest.approx((2 * math.cos(0.15), 2 * math.sin(0.15)), abs=0.02)


def test_a_looped_drive_gives_the_same_poses(config):
    again = [(now + 4, topic, message) for now, topic, message in DRIVE]
    results = play(Pipeline(config), DRIVE + again)
    first, second = ([each.fix.pose for each in results if each.lap == lap] for lap in (1, 2))
    assert first == second != []


def test_a_bad_map_changes_nothing_and_another_setting_keeps_the_pose(config, tmp_path):
    pipeline = Pipeline(config)
    play(pipeline, DRIVE)
    fix = pipeline.fix
    with pytest.raises(ValueError, match="absent"):
        pipeline.configure(replace(config, landmark_map=str(tmp_path / "absent.csv")))
    assert pipeline.config is config
    pipeline.configure(replace(config, max_radius=0.3))
    assert pipeline.fix is fix
    pipeline.configure(Config())
    assert (pipeline.fix, pipeline.landmarks) == (None, None)
    with pytest.raises(ValueError, match="needs a landmark_map"):
        pipeline.set_pose(0, 0, 0)


def test_a_dock_needs_no_map():
    posts = Scene((Cylinder(1, -0.15, 0.04), Cylinder(1, 0.15, 0.04)))
    events = simulate(SENSORS["hokuyo"], lambda _: posts, 0.3)
    result = play(Pipeline(Config(dock_posts=[0, -0.15, 0, 0.15])), events)[-1]
    assert result.dock.pose[:3] == pytest.approx((1, 0, 0), abs=0.05)
    assert result.fix is None


def test_nothing_of_localisation_loads_without_a_map_or_a_dock(tmp_path):
    code = (
        "import sys; from circle_fit_ros.pipeline import Pipeline; Pipeline();"
        "sys.exit(any('localisation' in name for name in sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=False).returncode == 0
