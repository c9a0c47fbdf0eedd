import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from circle_fit_ros import Config, Detector, Scan
from circle_fit_ros.simulation import SENSORS, Wall, box, panel, random_room

from .scenes import FINE, IDEAL, ROOM, THIN, assert_finds, circles, rejection_near, scan_of

NEAR, FAR = (1.0, 0.5, 0.08), (3.0, -1.0, 0.3)


def curved(x, radius, start, stop):
    """Walls along part of a circle about (x, 0)."""
    points = x + radius * np.exp(1j * np.linspace(start, stop, 60))
    return [Wall(a.real, a.imag, b.real, b.imag) for a, b in pairwise(points)]


@pytest.mark.parametrize(
    ("reason", "walls"),
    [
        ("flat", panel(2, 0, 0.5, 1.2)),
        ("corner", box(2.2, 0, 0.4, 0.4, 0.7)),
        ("wider than max_radius allows", panel(2, 0, 3, 1.5)),
        ("too few beams", panel(2, 0, 0.015, 1.5)),
        ("beams pass through", curved(2.4, 0.4, math.pi - 0.7, math.pi + 0.7)),
    ],
)
def test_gives_the_reason(reason, walls):
    scan = scan_of(walls=[*ROOM, *walls], sensor=replace(FINE, noise=0.002))
    assert len(circles(scan)) == 0
    assert rejection_near(scan, 2, 0).reason == reason


def test_a_hollow_is_concave():
    scan = scan_of(walls=[*ROOM, *curved(1.1, 0.9, -0.14, 0.14)], sensor=IDEAL)
    assert rejection_near(scan, 2, 0, max_radius=1).reason == "concave"


def test_a_bump_on_a_wall_is_no_cylinder():
    bump = curved(2.3, 0.3, math.pi - 0.7, math.pi + 0.7)
    x, y = bump[0].x0, bump[0].y0
    scan = scan_of(walls=[*bump, Wall(x, y, x, 2), Wall(x, -y, x, -2)], sensor=FINE)
    assert rejection_near(scan, 2, 0).reason == "bump on a surface"


@pytest.mark.parametrize("name", SENSORS)
def test_leaves_an_empty_room_alone(name):
    detector, rng = Detector(), np.random.default_rng(3)
    scans = [SENSORS[name].scan(random_room(rng, 0, 0), rng) for _ in range(50)]
    assert sum(len(detector.detect(scan)) for scan in scans) <= 1


def test_min_probability_trades_misses_for_false_circles():
    rng = np.random.default_rng(2)
    scans = [SENSORS["lds01"].scan(random_room(rng), rng) for _ in range(30)]
    counts = []
    for least in (0.05, 0.5, 0.99):
        detector = Detector(Config(min_probability=least))
        found = [each for scan in scans for each in detector.detect(scan)]
        assert all(least <= each.probability <= 1 for each in found)
        counts.append(len(found))
    assert counts[0] > counts[1] > counts[2] > 0


@pytest.mark.parametrize(
    ("settings", "kept", "reason"),
    [
        ({"min_radius": 0.1}, FAR, "radius out of range"),
        ({"max_radius": 0.27}, NEAR, "radius out of range"),
        ({"expected_radius": 0.3}, FAR, "radius out of range"),
        ({"min_range": 2}, FAR, "outside the range limits"),
        ({"max_range": 2}, NEAR, "outside the range limits"),
    ],
)
@pytest.mark.parametrize("refine", [True, False])
def test_filters(settings, kept, reason, refine):
    scan, dropped = scan_of(NEAR, FAR, sensor=FINE), NEAR if kept == FAR else FAR
    assert_finds(scan, kept, refine=refine, **settings)
    assert rejection_near(scan, *dropped[:2], **settings).reason == reason


@pytest.mark.parametrize(
    "narrow", [{"min_radius": 0.03, "max_radius": 0.07}, {"expected_radius": 0.05}]
)
def test_a_narrow_range_admits_a_post_that_looks_flat(narrow):
    scan = scan_of(walls=[*ROOM, *panel(1.5, 0, 0.1, math.pi / 2)], sensor=FINE)
    assert all(each.probability < 0.8 for each in Detector().detect(scan))
    assert_finds(scan, (1.55, 0, 0.05), within=0.012, min_probability=0.9, **narrow)


def test_a_lone_post_in_an_empty_field_is_not_its_own_neighbour():
    scan = scan_of((1.5, 0, 0.05), walls=[], sensor=SENSORS["lds01"])
    assert_finds(scan, (1.5, 0, 0.05), min_radius=0.03, max_radius=0.07)


def test_a_narrow_range_does_not_admit_a_true_circle_beyond_it():
    assert_finds(scan_of((1.5, 0, 0.08), sensor=FINE), min_radius=0.04, max_radius=0.06)


def test_a_familiar_size_tips_the_verdict_but_not_the_estimate():
    coarse = replace(THIN, beams=360, angle_increment=math.radians(1), noise=0.01)
    doubtful = scan_of((4.2, 0, 0.15), walls=[], sensor=coarse, seed=1)
    results = []
    for radius in (0.15, 0.4):
        detector = Detector(Config(min_probability=0.01, range_noise=0.01))
        for seed in range(40):
            detector.detect(scan_of((1, 0, radius), (-1, 0, radius), sensor=coarse, seed=seed))
        results += detector.detect(doubtful)
    alike, unlike = results
    assert alike.probability > unlike.probability
    assert alike.radius == pytest.approx(unlike.radius, abs=0.003)


def test_counts_rejections_and_survives_a_scan_with_no_returns():
    detector = Detector()
    detector.detect(scan_of(walls=panel(2, 0, 0.5, 1.2), sensor=IDEAL))
    assert detector.detect(Scan([np.inf] * 9, 0, 0.1)) == detector.rejections() == []
    assert detector.rejection_counts() == {"flat": 1}
