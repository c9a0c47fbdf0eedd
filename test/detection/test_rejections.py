import numpy as np
import pytest
import yaml

from circle_fit_ros import Detector
from circle_fit_ros.simulation import SENSORS, random_room

from .scenes import FINE, circles, faced, rejection_near, scan_of, with_ranges

POLE = scan_of((2, 0, 0.2), sensor=FINE)
LIT = with_ranges(POLE, POLE.ranges, np.full(FINE.beams, 55))
TILTED = faced(scan_of(sensor=FINE), np.linspace(-0.02, 0.02, 21), 2)


@pytest.mark.parametrize(
    ("scan", "settings", "named"),
    [
        (POLE, {"max_radius": 0.17}, "max_radius"),
        (POLE, {"max_radius": 0.06}, "max_radius"),
        (POLE, {"min_radius": 0.3}, "min_radius"),
        (POLE, {"expected_radius": 0.1}, "expected_radius"),
        (POLE, {"max_range": 1}, "max_range"),
        (POLE, {"min_range": 3}, "min_range"),
        (LIT, {"min_intensity": 100}, "min_intensity"),
        (TILTED, {}, "min_probability"),
        (faced(scan_of(), [0.01, 0, 0.01], 2), {}, "expected_radius"),
    ],
)
def test_the_remedy_lets_the_segment_through(scan, settings, named):
    rejection = rejection_near(scan, 1.9, 0, **settings)
    changes = yaml.safe_load(f"{{{rejection.remedy}}}")
    assert named in changes
    found = circles(scan, **{**settings, **changes})
    best = rejection.circle.x, rejection.circle.y, rejection.circle.radius
    assert np.abs(found - best).max(axis=1).min() < 0.02


def test_a_rejection_carries_its_beams_and_its_probability():
    rng, detector = np.random.default_rng(1), Detector()
    scan = SENSORS["hokuyo"].scan(random_room(rng), rng)
    detector.detect(scan)
    rejections = detector.rejections()
    for each in rejections:
        np.testing.assert_allclose(np.hypot(*each.points.T), scan.ranges[each.beams], rtol=1e-6)
        assert each.probability == (each.circle.probability if each.circle else 0)
    assert any(each.circle is None and each.remedy == "" for each in rejections)


def test_looking_at_rejections_changes_no_later_result():
    rng, (quiet, curious) = np.random.default_rng(2), (Detector(), Detector())
    for _ in range(20):
        scan = SENSORS["rplidar"].scan(random_room(rng), rng)
        assert repr(quiet.detect(scan)) == repr(curious.detect(scan))
        curious.rejections(), curious.doubtful()
