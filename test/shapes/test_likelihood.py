"""The closed forms against quadrature, and the gradient against differences."""

import numpy as np
import pytest

from benchmarks.shapes_data import OUTLINES, along, scatter
from circle_fit_ros.shapes import fit_shape
from circle_fit_ros.shapes.fitting import SHAPES
from circle_fit_ros.shapes.likelihood import Cloud, Likelihood
from circle_fit_ros.shapes.noise import NOISES

MIDPOINTS = (np.arange(20000) + 0.5) / 20000


def quadrature(points, sources, noise, scale):
    distance = np.abs(points[:, None] - sources) / scale
    if noise == "gaussian":
        return np.exp(-(distance**2) / 2).mean(axis=1) / (2 * np.pi * scale**2)
    return (distance < 1).mean(axis=1) / (np.pi * scale**2)


def cloud_on(outline, noise, scale, count=60):
    return Cloud(scatter(outline, count, noise, scale, np.random.default_rng(1)) @ [1, 1j])


@pytest.mark.parametrize("scale", [0.02, 0.3, 1.5])
@pytest.mark.parametrize("noise", NOISES)
@pytest.mark.parametrize(
    ("shape", "parameters", "error"),
    [
        ("segment", [-1, 0, 1, 0], 1e-5),
        ("rectangle", [0, 0, 0, 1, 0.5], 1e-5),
        ("circle", [0, 0, 1], 1e-4),
        ("ellipse", [0, 0, 1.15, 0.35, 0], 0.03),  # by chords
    ],
)
def test_density_matches_quadrature(shape, parameters, error, noise, scale):
    cloud, parameters = cloud_on(OUTLINES[shape], noise, scale), np.array(parameters, float)
    likelihood = Likelihood(SHAPES[shape], NOISES[noise], cloud, parameters, scale)
    density = likelihood(parameters, scale).density - cloud.stray_density
    expected = quadrature(cloud.points, along(OUTLINES[shape], MIDPOINTS), noise, scale)
    error = 0.05 if noise == "uniform" else error  # the disc has a soft rim
    assert density == pytest.approx(expected, abs=error * expected.max())


@pytest.mark.parametrize("noise", NOISES)
@pytest.mark.parametrize(
    ("shape", "outline"),
    [*OUTLINES.items(), ("rectangle", OUTLINES["rectangle"][:3])],
    ids=[*OUTLINES, "two faces"],
)
def test_gradient_matches_differences(shape, outline, noise):
    cloud, model = cloud_on(outline, noise, 0.1), SHAPES[shape]
    parameters = next(iter(model.guesses(cloud.points, None)))
    likelihood = Likelihood(model, NOISES[noise], cloud, parameters, 0.15)

    def at(step):
        return likelihood(parameters + step[:-1], 0.15 * np.exp(step[-1])).log_likelihood

    differences = [(at(step) - at(-step)) / 2e-6 for step in 1e-6 * np.eye(len(parameters) + 1)]
    assert likelihood(parameters, 0.15).gradient == pytest.approx(differences, rel=0.01, abs=0.02)


@pytest.mark.parametrize("noise", NOISES)
@pytest.mark.parametrize("shape", ["segment", "circle", "arc", "elliptic_arc", "rectangle"])
def test_log_likelihood_is_that_of_the_sampled_curve(shape, noise):
    points = scatter(50 * OUTLINES[shape], 100, noise, 5.0, np.random.default_rng(2))
    fit = fit_shape(points, shape, noise, scale=5.5)
    density = quadrature(points @ [1, 1j], fit.sample(10000) @ [1, 1j], noise, 5.5)
    assert fit.log_likelihood == pytest.approx(np.log(density).sum(), abs=0.5)


def test_gaussian_line_is_total_least_squares():
    points = scatter(np.array([1 + 2j, 9 + 5j]), 200, "gaussian", 0.3, np.random.default_rng(3))
    _, singular, axes = np.linalg.svd(points - points.mean(axis=0))
    sigma = singular[1] / np.sqrt(200)
    fit = fit_shape(points, "line")
    assert (fit.sample(2) - points.mean(axis=0)) @ axes[1] == pytest.approx([0, 0], abs=1e-3)
    assert fit.scale == pytest.approx(sigma, rel=0.01)
    assert fit.log_likelihood == pytest.approx(-100 * np.log(2 * np.pi * np.e * sigma**2), abs=0.5)
