"""Among many strays, a fit is right or raises."""

import numpy as np
import pytest

from benchmarks.shapes_data import (
    OUTLINES,
    along,
    box,
    littered,
    miss,
    oval,
    pairs,
    placed,
    scatter,
)
from circle_fit_ros.shapes import FitError, fit_shape

all_shapes = pytest.mark.parametrize("shape", OUTLINES)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@all_shapes
@pytest.mark.parametrize("known", [True, False])
@pytest.mark.parametrize(
    ("noise", "scale", "share", "margin"),
    [("gaussian", 0.01, 0.4, 2.0), ("gaussian", 0.03, 0.4, 0.2), ("uniform", 0.04, 0.25, 20.0)],
)
def test_many_strays_are_set_aside(shape, known, noise, scale, share, margin, rng):
    outline = placed(OUTLINES[shape], rng)
    points, strays = littered(scatter(outline, 200, noise, scale, rng), share, margin, rng)
    fit = fit_shape(points, shape, noise, scale if known else None)
    assert miss(fit, outline) < 0.12
    assert fit.scale == pytest.approx(scale, rel=0.25)
    assert np.mean(fit.strays == strays) > 0.85


@all_shapes
def test_strays_may_come_after_all_the_rest(shape, rng):
    points = scatter(OUTLINES[shape], 200, "gaussian", 0.01, rng)
    fit = fit_shape(np.r_[points, rng.uniform(-3, 3, (133, 2))], shape)
    assert miss(fit, OUTLINES[shape]) < 0.1


@all_shapes
def test_a_small_set_among_strays(shape, rng):
    points = pairs(along(OUTLINES[shape], np.linspace(0, 1, 30))) + rng.normal(0, 0.01, (30, 2))
    assert miss(fit_shape(littered(points, 0.35, 1.0, rng)[0], shape), OUTLINES[shape]) < 0.15


@pytest.mark.parametrize(
    ("shape", "whole", "seen"),
    [
        ("rectangle", box(0.8, 0.5), box(0.8, 0.5)[:3]),
        ("circle", oval(0.3, 0.3), oval(0.3, 0.3, 0, 2.5)),
        ("ellipse", oval(0.3, 0.2), oval(0.3, 0.2, 0.5, 3.3)),
    ],
)
def test_a_shape_seen_from_one_side_among_strays(shape, whole, seen, rng):
    points, _ = littered(scatter(seen, 400, "gaussian", 0.003, rng), 0.4, 0.3, rng)
    assert miss(fit_shape(points, shape), whole) < 0.03


@all_shapes
@pytest.mark.parametrize("share", [0.0, 0.3])
def test_a_sparse_stretch_is_not_taken_for_strays(shape, share, rng):
    """As from a lidar near one end: the spacing grows eightfold along the shape."""
    sources = along(OUTLINES[shape], (np.geomspace(1, 8, 200) - 1) / 7)
    points, _ = littered(pairs(sources) + rng.normal(0, 0.01, (200, 2)), share, 2.0, rng)
    assert miss(fit_shape(points, shape), OUTLINES[shape]) < 0.12


def test_a_series_with_wild_heights_keeps_its_step(rng):
    x = np.linspace(-1, 1, 400)
    heights = np.where(rng.random(400) < 0.3, rng.uniform(-5, 5, 400), rng.normal(x > 0, 0.02))
    assert miss(fit_shape(np.column_stack([x, heights]), "curve"), OUTLINES["curve"]) < 0.1


@pytest.mark.parametrize("shape", ["circle", "ellipse", "segment"])
def test_a_shapeless_blob_is_an_error(shape, rng):
    with pytest.raises(FitError):
        fit_shape(rng.normal(0, 1, (2000, 2)), shape)


@pytest.mark.parametrize("count", [60, 400])
def test_the_next_row_of_pixels_holds_no_strays(count, rng):
    x = np.linspace(0, 200, count)
    fit = fit_shape(np.round(np.column_stack([x, rng.normal(0.004 * x, 0.2)])), "segment")
    assert not fit.strays.any()
    assert fit.parameters["angle"] == pytest.approx(0.004, abs=0.002)


@all_shapes
@pytest.mark.parametrize("repeats", [2, 6])
def test_repeated_points_change_little(shape, repeats, rng):
    points = pairs(along(OUTLINES[shape], np.linspace(0, 1, 60))) + rng.normal(0, 0.01, (60, 2))
    fit = fit_shape(np.repeat(points, repeats, axis=0), shape, scale=0.01)
    assert miss(fit, OUTLINES[shape]) < 0.06
    assert not fit.strays.any()


@pytest.mark.parametrize("shape", ["segment", "circle", "arc", "ellipse", "elliptic_arc"])
@pytest.mark.parametrize(("middle", "spread"), [((2, 1.5), 0.1), ((0.3, -0.3), 0.2)])
def test_a_dense_clump_of_strays_gives_no_wrong_shape(shape, middle, spread, rng):
    points = scatter(OUTLINES[shape], 200, "gaussian", 0.02, rng)
    try:
        fit = fit_shape(np.r_[points, rng.normal(middle, spread, (133, 2))], shape)
    except FitError:
        assert spread == 0.1  # only a clump denser than the shape may be refused
    else:
        assert miss(fit, OUTLINES[shape]) < 0.15
