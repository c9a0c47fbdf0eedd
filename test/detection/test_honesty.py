"""The covariance and the probability mean what they say, whatever was seen before."""

import numpy as np
import pytest

from benchmarks import accuracy_learning as learning
from benchmarks import accuracy_objects as objects
from benchmarks import accuracy_probability as probability
from circle_fit_ros import Detector
from circle_fit_ros.simulation import REAL_SENSORS, SENSORS, Scene, things

from .scenes import IDEAL, ROOM, scan_of

SEED, SCENES = 31, 60


def test_the_ellipsoid_holds_the_truth_with_real_effects():
    runs = [objects.sightings(objects.cluttered_views(n, SEED, SCENES)) for n in REAL_SENSORS]
    assert 0.9 <= objects.coverage([each for seen, _ in runs for each in seen]) <= 0.98


def test_the_covariance_has_a_floor_for_errors_that_no_scan_shows():
    (found,) = Detector().detect(scan_of((2, 0, 0.2), sensor=IDEAL))
    along_the_beam = np.array([1, 0, -1])
    assert along_the_beam @ found.covariance @ along_the_beam > 0.002**2
    assert found.var_y > 0.001**2


def test_probability_is_calibrated():
    views = [objects.cluttered_views(name, SEED, SCENES) for name in REAL_SENSORS]
    claims = [claim for each in views for claim in probability.claims(each)]
    for row in probability.calibration(claims, bins=5):
        assert abs(row.claimed - row.true) <= 0.1


def test_square_posts_are_left_alone():
    given = {
        width: np.concatenate(
            [probability.square_posts(SENSORS[n], width, SEED, 25) for n in ("hokuyo", "rplidar")]
        )
        for width in probability.SQUARE_WIDTHS
    }
    assert all(np.mean(each > 0.9) <= 0.05 for each in given.values())
    assert np.mean(np.concatenate([given[w] for w in given if w >= 0.15]) > 0) <= 0.1


@pytest.mark.parametrize("stretch", learning.STRETCHES)
def test_learning_does_no_harm(stretch):
    after = learning.aftermath(stretch, SEED, 40)
    assert abs(after.bias) <= 0.003
    assert after.recall >= 0.95


def test_ovals_of_many_sizes_that_all_face_one_way_teach_little():
    detector, rng = Detector(), np.random.default_rng(0)
    for radius in rng.uniform(0.1, 0.3, 150):
        oval = things.trunk(np.random.default_rng(1), 1.5, 0, radius, 1.06, bark=0)
        detector.detect(SENSORS["hokuyo"].scan(Scene(walls=ROOM) + oval, rng))
    assert detector.sensor.footprint.swelling == pytest.approx(0.0006, abs=0.0008)
