import circle_fit
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.baseline import hyper as svd_recipe
from circle_fit_ros import fit_hyper

SIX_POINTS = [(1, 7), (2, 6), (5, 8), (7, 7), (9, 5), (3, 7)]


def fitted(points):
    fit = fit_hyper(points)
    return np.array([fit.x, fit.y, fit.radius])


def arc(x, y, radius, start, span, count):
    angles = start + np.linspace(0, span, count)
    return np.column_stack([x + radius * np.cos(angles), y + radius * np.sin(angles)])


def test_matches_chernovs_published_values():
    assert fitted(SIX_POINTS) == pytest.approx([4.615482, 2.807354, 4.827575], abs=1e-6)
    nearly_straight = [(-1, 0), (-0.3, -0.06), (0.3, 0.1), (1, 0)]
    assert fitted(nearly_straight) == pytest.approx([0.4908357, -22.15212, 22.17979], rel=1e-6)


def test_matches_another_library():
    assert fitted(SIX_POINTS) == pytest.approx(circle_fit.hyperSVD(np.array(SIX_POINTS, float))[:3])


@given(st.integers(0, 2**32), st.floats(0.5, 6), st.integers(4, 200), st.floats(1e-4, 0.05))
def test_matches_the_svd_recipe_on_random_arcs(seed, span, count, noise):
    rng = np.random.default_rng(seed)
    points = arc(*rng.uniform(-5, 5, 2), 1, rng.uniform(0, 7), span, count)
    points += rng.normal(0, noise, points.shape)
    expected = svd_recipe(points)
    assert fitted(points) == pytest.approx(expected, abs=1e-6 * expected[2] ** 2)


@pytest.mark.parametrize("count", [3, 4, 50])
@pytest.mark.parametrize(
    ("circle", "tolerance"),
    [((1, -2, 0.3), 1e-12), ((0.001, 0.002, 0.0005), 1e-15), ((1e6, -1e6, 0.15), 1e-8)],
)
def test_is_exact_without_noise_at_any_scale(circle, tolerance, count):
    assert fitted(arc(*circle, 0.4, 1.5, count)) == pytest.approx(circle, abs=tolerance, rel=0)


def test_reports_both_residuals():
    fit = fit_hyper(SIX_POINTS)
    distances = np.hypot(*(np.array(SIX_POINTS) - (fit.x, fit.y)).T)
    assert fit.rmse == pytest.approx(np.sqrt(np.mean((distances - fit.radius) ** 2)))
    algebraic = np.sqrt(np.mean((distances**2 - fit.radius**2) ** 2))
    assert fit.algebraic_rmse == pytest.approx(algebraic)


def test_takes_read_only_strided_and_float32_arrays():
    points = np.asfortranarray(SIX_POINTS, np.float32)
    points.flags.writeable = False
    assert fitted(points) == pytest.approx(fitted(SIX_POINTS))


@pytest.mark.parametrize(
    ("points", "cause"),
    [
        ([], "too few"),
        ([(0, 0), (1, 1)], "too few"),
        ([(0, 0), (1, 1), (2, 2), (5, 5)], "collinear"),
        ([(1e6 + 0.1 * i, 1e6 + 0.3 * i) for i in range(9)], "collinear"),
        ([(0, 0), (0, 0), (1, 1)], "collinear"),
        ([(1.15162762e135, 0), (0, 1.05577073e149)] + [(0, 0)] * 6, "collinear"),
        ([(2, 3)] * 5, "identical"),
        ([(0, 0), (5e-309, 0), (0, 5e-309)], "identical"),
        ([(0, 0), (1, np.nan), (2, 0)], "point 1"),
        ([(np.nan, 0), (1, 1), (2, 0)], "point 0"),
        ([(0, 0), (1, 1), (2, 0), (-np.inf, 0)], "point 3"),
        ([(0, 0, 0)] * 4, "shape"),
        ([("a", "b")] * 4, "numbers"),
    ],
)
def test_names_what_is_wrong_with_the_points(points, cause):
    with pytest.raises(ValueError, match=cause):
        fit_hyper(points)
