"""The benchmarks' rules, on answers whose score is known."""

from types import SimpleNamespace

import pytest

from benchmarks import labelled as labelled_scans
from benchmarks.accuracy_probability import ROUND, Claim, calibration
from benchmarks.accuracy_scoring import match
from circle_fit_ros.simulation import Cylinder


def test_a_circle_matches_within_5_cm_or_half_a_radius():
    truth = [Cylinder(1, 0, 0.02), Cylinder(3, 0, 0.4), Cylinder(5, 0, 0.1)]
    circles = [Cylinder(5.07, 0, 0.1), Cylinder(3.15, 0, 0.4), Cylinder(1.04, 0, 0.02)]
    assert match(circles, truth) == {0: 2, 1: 1}
    assert match(circles, truth, radii=1) == {0: 2, 1: 1, 2: 0}


def test_calibration_sets_each_bins_claim_beside_its_truth():
    claims = [Claim(0.2, "bush")] * 3 + [Claim(0.4, ROUND), Claim(1.0, ROUND)]
    low, high = calibration(claims, bins=2)
    assert low == (0, 4, pytest.approx(0.25), 0.25, "bush")
    assert high == (0.5, 1, 1, 1, "")


def test_a_label_takes_the_circle_whose_rim_passes_by_its_face():
    face = {"x": 2, "y": 0, "half_width": 0.05}
    behind, huge = (
        SimpleNamespace(x=2.05, y=0, radius=0.05),
        SimpleNamespace(x=2.4, y=0, radius=0.4),
    )
    assert labelled_scans.circle_on(face, [huge, behind]) is behind
    assert labelled_scans.circle_on(face, [huge]) is None


@pytest.mark.usefixtures("labelled")
def test_labelled_faces_lie_on_the_returns_of_their_scans():
    scans = labelled_scans.load("tubes")
    assert sum(len(each.objects) for each in scans) > 100
    for _, scan, objects in scans:
        for thing in objects:
            assert abs(scan.points() - (thing["x"], thing["y"])).sum(axis=1).min() < 0.05
