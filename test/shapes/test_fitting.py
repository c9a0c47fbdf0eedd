"""fit_shape as users call it."""

import doctest
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.shapes_data import OUTLINES, along, box, oval, pairs, placed, scatter, worst_gap
from circle_fit_ros.shapes import FitError, fit_shape, fitting, optimiser

both_noises = pytest.mark.parametrize("noise", ["gaussian", "uniform"])
all_shapes = pytest.mark.parametrize("shape", OUTLINES)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def error(fit, outline):
    return worst_gap(fit.sample(2000), outline)


@all_shapes
@both_noises
@pytest.mark.parametrize("known", [True, False])
@pytest.mark.parametrize(("size", "offset"), [(1.0, 1e6), (1e-3, 1.0)])
def test_recovers_shape_and_scale(shape, noise, known, size, offset, rng):
    outline, scale = placed(size * OUTLINES[shape], rng, offset), 0.05 * size
    points = scatter(outline, 500, noise, scale, rng)
    fit = fit_shape(points, shape, noise, scale if known else None)
    assert error(fit, outline) < (3 if shape == "line" else 1.6) * scale
    assert fit.scale == (scale if known else pytest.approx(scale, rel=0.12))
    assert not fit.strays.any()


@settings(derandomize=True, deadline=None, max_examples=25)
@given(
    shape=st.sampled_from(sorted(set(OUTLINES) - {"curve"})),
    angle=st.floats(-np.pi, np.pi),
    size=st.floats(1e-3, 1e3),
    offset=st.complex_numbers(max_magnitude=1e6),
)
def test_fit_moves_with_its_points_in_any_order(shape, angle, size, offset):
    rng, turn = np.random.default_rng(1), size * np.exp(1j * angle)
    points = scatter(OUTLINES[shape], 150, "gaussian", 0.05, rng)
    moved = pairs(rng.permutation(points) @ [1, 1j] * turn + offset)
    expected = fit_shape(points, shape).sample(500) @ [1, 1j] * turn + offset
    assert error(fit_shape(moved, shape), expected) < 0.01 * size


@all_shapes
@both_noises
@pytest.mark.parametrize("count", [13, 200])
def test_points_without_noise(shape, noise, count, rng):
    outline = placed(OUTLINES[shape], rng)
    fit = fit_shape(pairs(along(outline, np.linspace(0, 1, count))), shape, noise)
    assert error(fit, outline) < 2e-3
    assert fit.scale < 1e-4


@all_shapes
@both_noises
@pytest.mark.parametrize(("count", "tolerance"), [(20, 0.1), (5000, 0.02)])
def test_few_and_many_points(shape, noise, count, tolerance, rng):
    points = pairs(along(OUTLINES[shape], np.linspace(0, 1, count)))
    points += scatter(np.array([0, 1e-9j]), count, noise, 0.005 if shape == "line" else 0.02, rng)
    assert error(fit_shape(points, shape, noise), OUTLINES[shape]) < tolerance


@all_shapes
@both_noises
@pytest.mark.parametrize("scale", [0.03, None])
def test_strays_are_set_aside(shape, noise, scale, rng):
    points = scatter(OUTLINES[shape], 300, noise, 0.03, rng)
    points[[40, 170, 250]] = (0.4, 0.25), (3.0, -2.0), (-500.0, 900.0)
    fit = fit_shape(points, shape, noise, scale)
    assert np.flatnonzero(fit.strays).tolist() == [40, 170, 250]
    assert error(fit, OUTLINES[shape]) < 0.1


ELLIPSE = {"center": (3, 4), "semi_major": 1.5, "semi_minor": 0.8, "angle": np.pi / 6}
TURN = np.exp(1j * np.pi / 6)


def posed(points):
    return pairs(np.atleast_1d(points) * TURN + 3 + 4j).squeeze()


@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        ("line", {"point": (3, 4), "angle": np.pi / 6}),
        ("segment", {"start": posed(-1), "end": posed(1), "length": 2, "angle": np.pi / 6}),
        ("circle", {"center": (3, 4), "radius": 1}),
        (
            "arc",
            {"center": (3, 4), "radius": 1, "start_angle": np.pi / 6, "span": 2.5}
            | {"start": posed(1), "end": posed(np.exp(2.5j))},
        ),
        ("ellipse", ELLIPSE),
        (
            "elliptic_arc",
            {**ELLIPSE, "span": 4}
            | dict(zip(("start", "end"), posed(OUTLINES["elliptic_arc"][[0, -1]]), strict=True)),
        ),
        (
            "rectangle",
            {"center": (3, 4), "length": 2, "width": 1, "angle": np.pi / 6}
            | {"corners": posed(box(2, 1)[:4])},
        ),
        ("curve", {"vertices": posed(OUTLINES["curve"])}),
    ],
)
def test_named_parameters(shape, expected):
    fit = fit_shape(posed(along(OUTLINES[shape], np.linspace(0, 1, 301))).tolist(), shape)
    assert fit.parameters.keys() == expected.keys()
    for name, value in expected.items():
        assert fit.parameters[name] == pytest.approx(np.array(value), abs=1e-3), name


def test_samples_are_evenly_spaced(rng):
    fit = fit_shape(scatter(OUTLINES["ellipse"], 100, "gaussian", 0.02, rng), "ellipse")
    steps = np.linalg.norm(np.diff(fit.sample(200), axis=0), axis=1)
    assert steps == pytest.approx(np.full(199, steps.mean()), rel=1e-3)


def test_circle_is_unbiased_under_strong_noise(rng):
    sets = [scatter(OUTLINES["circle"], 2000, "gaussian", 0.5, rng) for _ in range(8)]
    radii = [fit_shape(points, "circle").parameters["radius"] for points in sets]
    assert np.mean(radii) == pytest.approx(1, abs=0.02)


@both_noises
@pytest.mark.parametrize(
    ("shape", "whole", "seen"),
    [
        ("rectangle", box(0.8, 0.5), box(0.8, 0.5)[:3]),
        ("circle", oval(0.3, 0.3), oval(0.3, 0.3, 0, 2.5)),
        ("ellipse", oval(0.3, 0.2), oval(0.3, 0.2, 0.5, 3.3)),
    ],
)
def test_closed_shape_seen_from_one_side(shape, whole, seen, noise, rng):
    assert error(fit_shape(scatter(seen, 1000, noise, 0.005, rng), shape, noise), whole) < 0.02


@pytest.mark.parametrize("count", [100, 2000])
def test_step_with_noise_in_height_alone_keeps_its_edge(count, rng):
    x = np.linspace(-1, 1, count)
    fit = fit_shape(np.column_stack([x, (x > 0) + rng.normal(0, 0.1, count)]), "curve")
    assert fit.parameters["vertices"] == pytest.approx(pairs(OUTLINES["curve"]), abs=0.1)
    assert fit.parameters["vertices"][1:3, 0] == pytest.approx([0, 0], abs=0.04)


@pytest.mark.parametrize("scale", [0.1, None])
@pytest.mark.parametrize(("rise", "fall"), [(0.3, 2.0), (0.4, 0.6), (0.5, 0.55)])
def test_runs_that_are_short_beside_the_noise_keep_their_length(rise, fall, scale, rng):
    x, turn = np.linspace(0, 1, 400), np.exp(2j)
    height = ((rise < x) & (x < fall)).astype(float)
    points = pairs((x + 1j * rng.normal(height, 0.1)) * turn)
    fit = fit_shape(points, "curve", scale=scale)
    assert error(fit, (x + 1j * height) * turn) < 0.1
    assert fit.scale == pytest.approx(0.1, rel=0.2)


def test_curve_sets_aside_strays_in_a_row_and_at_its_ends(rng):
    points, strays = scatter(OUTLINES["curve"], 300, "gaussian", 0.03, rng), [0, 50, 51, 52, 299]
    points[strays] = rng.uniform(2, 3, (5, 2))
    fit = fit_shape(points, "curve")
    assert np.flatnonzero(fit.strays).tolist() == strays
    assert error(fit, OUTLINES["curve"]) < 0.1


def test_curve_follows_a_spiral(rng):
    turn = np.linspace(0, 12, 2000)
    spiral = (0.5 + turn / 8) * np.exp(1j * turn)
    assert error(fit_shape(scatter(spiral, 1000, "gaussian", 0.02, rng), "curve"), spiral) < 0.08


def test_given_scale_tells_a_zigzag_from_noise():
    zigzag = np.arange(6) + 1j * (np.arange(6) % 2)
    fit = fit_shape(pairs(along(zigzag, np.linspace(0, 1, 16))), "curve", scale=0.005)
    assert error(fit, zigzag) < 0.03


SQUARE = [(0, 0), (1, 0), (1, 1), (0, 1)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((SQUARE, "blob"), "unknown shape 'blob': choose from line, segment"),
        ((SQUARE, "line", "pink"), "unknown noise 'pink': choose from gaussian, uniform"),
        *(((SQUARE, "line", "uniform", s), "scale must be") for s in (0, -1, np.nan, np.inf)),
        ((SQUARE, "circle", "gaussian", 10), "scale is 10, .* in the points' unit"),
        ((SQUARE, "ellipse"), "too few points: need at least 5, got 4"),
        (([], "line"), "too few points"),
        ((SQUARE * 3, "ellipse"), "at least 5 distinct points, got 4"),
        (([*SQUARE, (0, np.nan)], "line"), "finite"),
        ((np.zeros((5, 3)), "line"), "shape"),
        (([(i, 2 * i) for i in range(9)], "ellipse"), "collinear"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        fit_shape(*arguments)


def test_curve_refuses_shuffled_points(rng):
    points = scatter(OUTLINES["curve"], 200, "gaussian", 0.05, rng)
    with pytest.raises(ValueError, match="in their order"):
        fit_shape(rng.permutation(points), "curve")


def test_failure_to_converge_is_an_error(monkeypatch, rng):
    monkeypatch.setattr(optimiser, "MOST_ROUNDS", 1)
    with pytest.raises(FitError, match="did not converge"):
        fit_shape(scatter(OUTLINES["arc"], 200, "gaussian", 0.2, rng), "arc")


@both_noises
def test_fit_that_explains_few_points_is_an_error(noise, rng):
    with pytest.raises(FitError, match="explains only"):
        fit_shape(scatter(OUTLINES["circle"], 200, noise, 0.01, rng), "segment", noise, 0.01)


def test_documented_examples_run(monkeypatch, rng):
    monkeypatch.setattr(fitting, "SHAPES", dict(fitting.SHAPES))
    assert doctest.testmod(fitting) == (0, 2)
    page = (Path(__file__).parents[2] / "docs" / "shapes.md").read_text(encoding="utf-8")
    names = {}
    exec("".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)
    assert names["fit"].parameters["length"] == pytest.approx(2, abs=0.05)
    x = np.linspace(-2, 2, 1000)
    parabola = 5 + x - 0.5j * x**2
    for noise in "gaussian", "uniform":
        fit = fit_shape(scatter(parabola, 500, noise, 0.1, rng), "upright_parabola", noise)
        assert error(fit, parabola) < 0.1


def test_the_node_does_not_need_this_package():
    check = "import sys, circle_fit_ros.pipeline; sys.exit('circle_fit_ros.shapes' in sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)
