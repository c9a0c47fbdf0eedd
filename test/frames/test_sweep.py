from dataclasses import replace

import numpy as np
import pytest

from benchmarks.tracking import turning
from benchmarks.tracking_rig import IN_ODOM
from circle_fit_ros import Config, Scan
from circle_fit_ros.frames.sweep import Sweep
from circle_fit_ros.simulation import SENSORS

# The times of the first and last beam, in periods from the stamp.
DRIVERS = {
    ("forward", "start"): (0, 1),
    ("forward", "middle"): (-0.5, 0.5),
    ("forward", "end"): (-1, 0),
    ("reverse", "start"): (1, 0),
    ("reverse", "end"): (0, -1),
}


@pytest.mark.parametrize("sweep", DRIVERS.values())
def test_by_default_the_covariance_covers_the_motion(sweep):
    for found in turning(SENSORS["rplidar"], IN_ODOM, sweep, seconds=2):
        assert np.median(found.centre) > 0.02
        assert found.inside.mean() > 0.9


def test_blur_does_not_average_away():
    _, tracks = turning(SENSORS["ideal"], IN_ODOM, (1, 0), seconds=4)
    assert tracks.inside.mean() > 0.9


@pytest.mark.parametrize(("direction", "marks"), DRIVERS)
def test_a_stated_sweep_is_undone(direction, marks):
    config = replace(IN_ODOM, sweep_direction=direction, stamp_marks=marks)
    for found in turning(SENSORS["rplidar"], config, DRIVERS[direction, marks], seconds=2):
        assert np.median(found.centre) < 0.01
        assert found.inside.mean() > 0.85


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
    sweep = Sweep(Scan(np.ones(100), 0, np.pi / 100), 10**9)
    sweep.set_timing(time_increment, scan_time, Config(sweep_direction="forward"))
    assert (sweep.last - sweep.first) / 1e9 == pytest.approx(seconds)
