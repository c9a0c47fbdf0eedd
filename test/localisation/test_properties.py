"""Whatever comes in, nothing raises, stamps never decrease and every pose is sound."""

import math
from dataclasses import replace
from functools import cache

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.localisation_rig import posts, scatter
from circle_fit_ros import Config, Detector, Scan
from circle_fit_ros.frames.buffer import TransformBuffer
from circle_fit_ros.frames.sweep import Sweep
from circle_fit_ros.localisation.dock import Dock
from circle_fit_ros.localisation.landmarks import LandmarkMap
from circle_fit_ros.localisation.localiser import Localiser
from circle_fit_ros.localisation.motion import planar
from circle_fit_ros.simulation import SENSORS, Scene, box

CENTRES = scatter(np.random.default_rng(0), 12, 10, 10)


@cache
def scans():
    """From two places, with a narrow view, blank, of one beam, and of noise."""
    rng, scene = np.random.default_rng(1), posts(CENTRES, 0.07) + Scene(walls=box(0, 0, 12, 12))
    lidar = SENSORS["ld19"]
    return [
        *(lidar.scan(scene, rng, (0.01 * step, 0, 0)) for step in range(3)),
        lidar.scan(scene, rng, (2, -3, 1)),
        replace(lidar, beams=60, angle_increment=-0.01).scan(scene, rng),
        Scan([math.inf] * 100, 0, 0.01),
        Scan([1.0], 0, 0.01),
        Scan(rng.uniform(0.1, 3, 2000), -3, 0.004),
    ]


EVENTS = st.tuples(
    st.integers(0, 7),
    st.sampled_from(["a", "a", "a", "b", "c", "d", "e", "stray"]),
    st.sampled_from([0.1, 0.1, 0.1, 0, -0.05, -3, 5, 1e4]),  # the step of the stamp
    st.sampled_from([0, 0, 0.01, None, 3, 1e6]),  # the odometry's x and yaw
)


@settings(max_examples=60)
@given(st.lists(EVENTS, max_size=25), st.sampled_from([(), (0, 0, 0), (1e5, 0, 9)]))
def test_any_run_of_scans_and_odometry(events, start):
    config = Config(initial_pose=start, dock_posts=(0, -0.15, 0, 0.15))
    localiser, dock = Localiser(config, LandmarkMap.of(CENTRES)), Dock(config)
    detector, transforms, stamp, newest = Detector(), TransformBuffer(), 10**12, 0
    for frame in "abcde":
        transforms.add("base_link", frame, 0, planar(0, 0, 0), True)
    for index, frame, step, odometry in events:
        stamp += int(step * 1e9)
        if odometry is not None:
            transforms.add("odom", "base_link", stamp, planar(odometry, 0, odometry))
        sweep = Sweep(scans()[index], stamp)
        sweep.set_timing(0, 0.1, config)
        circles = detector.detect(sweep.scan) + detector.doubtful()
        dock.find(circles, sweep, transforms, frame)
        fix = localiser.update(circles, sweep, transforms, frame, stamp)
        assert fix.stamp >= newest
        newest = fix.stamp
        assert len(list(fix.matched)) == len(fix.matched)
        if fix.pose:
            assert np.isfinite(fix.pose[:3]).all()
            assert np.linalg.eigvalsh(np.reshape(fix.pose.covariance, (3, 3))).min() > 0
        else:
            assert fix.reason


@settings(max_examples=30)
@given(st.integers(0, 2**32 - 1))
def test_the_pose_moves_with_the_map(seed):
    """Turning, shifting and shuffling the map changes nothing else."""
    rng = np.random.default_rng(seed)
    shift, turn = complex(*rng.uniform(-500, 500, 2)), rng.uniform(-math.pi, math.pi)
    moved = rng.permutation(CENTRES @ [1, 1j]) * np.exp(1j * turn) + shift
    detector, poses = Detector(), []
    circles = detector.detect(scans()[0]) + detector.doubtful()
    for centres in (CENTRES, np.column_stack([moved.real, moved.imag])):
        localiser = Localiser(Config(), LandmarkMap.of(centres))
        for stamp in range(10**8, 5 * 10**8, 10**8):
            fix = localiser.update(circles, Sweep(scans()[0], stamp), TransformBuffer(), "a", stamp)
        poses.append(fix.pose)
    assert abs(complex(*poses[0][:2]) * np.exp(1j * turn) + shift - complex(*poses[1][:2])) < 1e-3
    assert abs(math.remainder(poses[0].yaw + turn - poses[1].yaw, math.tau)) < 1e-3
