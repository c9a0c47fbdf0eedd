from dataclasses import replace

import numpy as np
import pytest

from benchmarks.sweep import IN_ODOM, run
from benchmarks.sweep_rig import DRIVERS, Driver, circling, drive, misses
from circle_fit_ros import Config, Scan
from circle_fit_ros.frames.buffer import TransformBuffer
from circle_fit_ros.frames.sweep import Sweep
from circle_fit_ros.geometry.pose import Pose
from circle_fit_ros.simulation import SENSORS

SECOND = 10**9
MARKS = {"start": 0, "middle": 0.5, "end": 1}
BEHIND = replace(DRIVERS["LD19"], late=lambda *_: 0.1)


@pytest.mark.parametrize("driver", [*DRIVERS.values(), BEHIND], ids=[*DRIVERS, "a sweep behind"])
def test_until_the_timing_is_known_the_covariance_covers_the_motion(driver):
    results, learnt = run(drive(driver, circling, 2))
    assert learnt.startswith("not learnt yet")
    assert misses(results).inside.mean() > 0.9


@pytest.mark.parametrize("marks", MARKS)
@pytest.mark.parametrize(("direction", "sign"), [("forward", 1), ("reverse", -1)])
def test_a_stated_sweep_is_undone(direction, sign, marks):
    events = drive(Driver(SENSORS["rplidar"], sign, MARKS[marks]), circling, 2)
    found = misses(run(events, replace(IN_ODOM, sweep_direction=direction, stamp_marks=marks))[0])
    assert np.median(found.distances) < 0.01
    assert found.inside.mean() > 0.9


@pytest.mark.parametrize(
    ("time_increment", "scan_time", "seconds"),
    [
        (0.001, 0.5, 0.099),
        (-0.001, 0.5, 0.099),
        (0.0, 0.2, 0.1),
        (np.nan, 0.2, 0.1),
        (50.0, 0.2, 0.1),
        (0.0, 0.0, 0.0),
        (np.inf, np.nan, 0.0),
    ],
)
def test_the_duration_comes_from_whichever_field_is_sound(time_increment, scan_time, seconds):
    sweep = Sweep(Scan(np.ones(100), 0, np.pi / 100), SECOND)
    sweep.set_timing(time_increment, scan_time, Config(sweep_direction="forward"))
    assert (sweep.last - sweep.first) / 1e9 == pytest.approx(seconds)
    assert [sweep.lag(0), sweep.lag(99)] == pytest.approx([0, seconds])


def test_without_transforms_for_the_whole_sweep_it_is_placed_at_its_stamp():
    buffer = TransformBuffer()
    for stamp in (0, SECOND):
        buffer.add("odom", "laser", stamp, Pose(stamp / SECOND))
    sweep = Sweep(Scan(np.ones(100), 0, np.pi / 100), SECOND)
    sweep.set_timing(0.001, 0.2, Config(sweep_direction="forward"))
    sweep.locate(buffer.chain("odom", "laser"), SECOND)
    assert (sweep.located, sweep.timed, sweep.pose.x, sweep.lag(99)) == (True, False, 1, 0)
