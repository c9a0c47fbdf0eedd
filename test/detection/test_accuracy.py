"""The figures of docs/accuracy.md, on fewer scenes and so with room for chance."""

import numpy as np
import pytest

from benchmarks import accuracy_recordings as recorded
from benchmarks.accuracy_scoring import SETTINGS, rooms, score, views
from benchmarks.recordings import read_scans
from circle_fit_ros import Config, Detector
from circle_fit_ros.simulation import SENSORS


@pytest.mark.parametrize("setting", SETTINGS)
@pytest.mark.parametrize("name", SENSORS)
def test_simulated_scenes(name, setting):
    result = score(views(SETTINGS[setting], SENSORS[name], 21, 50), Config())
    assert result.precision >= 0.97
    assert result.recall >= 0.93
    assert result.coverage >= 0.87
    if SENSORS[name].noise:
        assert min(result.gains) > 1
    else:
        assert max(result.medians) < 1e-5


@pytest.mark.parametrize("name", SENSORS)
def test_precision_with_refine_off(name):
    assert score(views(rooms, SENSORS[name], 22, 50), Config(refine=False)).precision >= 0.97


@pytest.mark.usefixtures("recordings")
class TestRecordings:
    def test_pillars(self):
        found = recorded.pillars()
        assert found.true >= 6.5
        assert found.false <= 0.05
        assert found.radius_error <= 0.004

    def test_walls(self):
        assert recorded.circles_on_walls() <= 0.01

    def test_beacons_by_intensity(self):
        found = recorded.beacons(recorded.BY_INTENSITY)
        assert found.share >= 0.95
        assert found.radius_error <= 0.007

    def test_beacons_by_size_alone(self):
        assert recorded.beacons(recorded.BY_SIZE).share >= 0.8

    def test_legs(self):
        detector, scans = Detector(), read_scans("legs.bag")
        radii = np.array([each.radius for scan in scans for each in detector.detect(scan)])
        assert len(radii) > 2 * len(scans)
        assert np.mean((radii > 0.03) & (radii < 0.12)) > 0.85
