"""Each stage can be called by itself, and each model wins on its own kind of thing."""

import math

import numpy as np
import pytest

from circle_fit_ros import Config
from circle_fit_ros.detection.models.catalogue import all_models
from circle_fit_ros.detection.segments.brightness import Brightness
from circle_fit_ros.detection.segments.cuts import Cuts
from circle_fit_ros.detection.segments.samples import Samples
from circle_fit_ros.detection.segments.segment import Segment
from circle_fit_ros.detection.sensor.model import SensorModel
from circle_fit_ros.detection.verdict import Verdict
from circle_fit_ros.simulation import box, panel

from .scenes import PRECISE, ROOM, faced, scan_of

EMPTY = scan_of(sensor=PRECISE)
ACROSS = np.linspace(-1, 1, 81)
SCANS = {
    "Circle": scan_of((1.2, 0, 0.2), sensor=PRECISE),
    "Post": faced(EMPTY, 0.01 * np.linspace(-1, 1, 19) ** 2),
    "Line": scan_of(walls=[*ROOM, *panel(1, 0, 0.5, 1.2)], sensor=PRECISE),
    "Corner": scan_of(walls=[*ROOM, *box(1.2, 0, 0.3, 0.3, 0.7)], sensor=PRECISE),
    "Clutter": faced(EMPTY, 0.06 * ACROSS**2 + 0.012 * np.cos(9 * ACROSS) * ACROSS**2),
}


def segment_ahead(scan):
    sensor, samples, brightness, cuts = SensorModel(), Samples(), Brightness(), Cuts()
    sensor.read(scan, samples)
    brightness.load(scan, samples, 0)
    cuts.cut(samples, brightness, sensor, 0.5, 0)
    ahead = np.hypot(*(np.asarray(samples.points)[: samples.count] - (1, 0)).T).argmin()
    span = np.searchsorted(np.asarray(cuts.stops)[: cuts.count], ahead, "right")
    segment = Segment()
    segment.select(samples, sensor, cuts.starts[span], cuts.stops[span], False)
    segment.light(brightness)
    segment.measure(sensor)
    return segment, sensor


@pytest.mark.parametrize("name", SCANS)
def test_each_model_wins_on_its_own_kind(name):
    segment, sensor = segment_ahead(SCANS[name])
    before, models = (segment.start, segment.stop, segment.profile.line_misfit), all_models()
    for model in models:
        model.explain(segment, sensor, 0.5)
    assert type(max(models, key=lambda model: model.fit.evidence)).__name__ == name
    assert (segment.start, segment.stop, segment.profile.line_misfit) == before


@pytest.mark.parametrize("name", SCANS)
def test_the_kinds_share_a_probability_of_one(name):
    verdict = Verdict(Config())
    verdict.judge(*segment_ahead(SCANS[name]))
    others = verdict.unsized, verdict.other_size, verdict.flat, verdict.corner, verdict.clutter
    assert verdict.probability + sum(others) == pytest.approx(1)
    assert (verdict.probability > 0.5) == (name in ("Circle", "Post"))


@pytest.mark.parametrize("name", SCANS)
def test_the_profile_matches_numpys_polynomial_fits(name):
    segment, _ = segment_ahead(SCANS[name])
    profile = segment.profile
    across, height, weight = np.asarray(profile.rows)[: segment.count].T
    fits = [np.polyfit(across, height, n, w=np.sqrt(weight), full=True) for n in (1, 2, 3)]
    misfits = profile.line_misfit, profile.parabola_misfit, profile.cubic_misfit
    np.testing.assert_allclose(misfits, [fit[1][0] for fit in fits], rtol=1e-6)
    assert (profile.slope, profile.bend) == pytest.approx((fits[0][0][0], fits[1][0][0]))
    assert math.isclose(profile.level, np.average(height, weights=weight), abs_tol=1e-12)
