"""Reproduces the figures and the gallery of docs/shapes.md. Name parts to run only those."""

import sys
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from scipy.interpolate import make_smoothing_spline
from scipy.optimize import least_squares

from benchmarks.shapes_data import (
    OUTLINES,
    Pairs,
    littered,
    miss,
    pairs,
    placed,
    scatter,
    worst_gap,
)
from benchmarks.timing import best_times, print_table
from circle_fit_ros.shapes import FitError, fit_shape

GALLERY = Path(__file__).parents[1] / "docs" / "images" / "shapes.png"
SCALES = {"gaussian": 0.1, "uniform": 0.2}  # the same standard deviation


def geometric_circle(points: Pairs) -> Pairs:
    """The centre and radius of least squared distance, started from the centroid."""
    center = points.mean(axis=0)
    start = [*center, np.hypot(*(points - center).T).mean()]
    return np.asarray(least_squares(lambda c: np.hypot(*(points - c[:2]).T) - c[2], start).x)


def extreme_projections(points: Pairs) -> Pairs:
    center = points.mean(axis=0)
    direction = np.linalg.svd(points - center, full_matrices=False)[2][0]
    return np.asarray(center + np.outer(np.sort((points - center) @ direction)[[0, -1]], direction))


def noisy_step(rng: np.random.Generator) -> Pairs:
    x = np.linspace(-1, 1, 200)
    return np.column_stack([x, (x > 0) + rng.normal(0, 0.1, len(x))])


def smoothing_spline(points: Pairs) -> Pairs:
    """Samples of the cubic spline whose smoothness cross-validation chooses."""
    x = np.linspace(-1, 1, 2000)
    return np.column_stack([x, make_smoothing_spline(*points.T)(x)])


def rms_miss(found: Pairs, truth: Pairs) -> float:
    """The RMS distance from each true point to the nearest point found."""
    return float(np.sqrt(((truth[:, None] - found) ** 2).sum(axis=2).min(axis=1).mean()))


def circle_bias(rng: np.random.Generator) -> None:
    sets = [scatter(OUTLINES["circle"], 2000, "gaussian", 0.5, rng) for _ in range(50)]
    radii = {
        "Sigma given": [fit_shape(p, "circle", scale=0.5).parameters["radius"] for p in sets],
        "Sigma estimated": [fit_shape(p, "circle").parameters["radius"] for p in sets],
        "Geometric fit": [geometric_circle(p)[2] for p in sets],
    }
    print_table(
        ["Unit circle, sigma 0.5, 2,000 points", "Mean radius", "Standard deviation"],
        [(name, f"{np.mean(found):.3f}", f"{np.std(found):.3f}") for name, found in radii.items()],
    )


def segment_ends(rng: np.random.Generator) -> None:
    misses = []
    for _ in range(100):
        ends = placed(OUTLINES["segment"], rng)
        points = scatter(ends, 500, "gaussian", 0.1, rng)
        found = [fit_shape(points, "segment", scale=scale).sample(2) for scale in (0.1, None)]
        misses.append([rms_miss(f, pairs(ends)) for f in (*found, extreme_projections(points))])
    errors = np.sqrt(np.mean(np.square(misses), axis=0))
    names = "Sigma given", "Sigma estimated", "Extreme projections"
    print_table(
        ["Segment of length 2, sigma 0.1, 500 points", "RMS error of the ends", "Gain"],
        [(n, f"{e:.3f}", f"{errors[-1] / e:.1f}") for n, e in zip(names, errors, strict=True)],
    )


def feature_error(shape: str, noise: str, known: bool, rng: np.random.Generator) -> float:
    outline, scale = placed(OUTLINES[shape], rng, offset=1e6), SCALES[noise]
    points = rng.permutation(scatter(outline, 500, noise, scale, rng))
    found = fit_shape(points, shape, noise, scale if known else None).parameters
    if shape == "ellipse":
        return float(np.hypot(found["semi_major"] - 1.5, found["semi_minor"] - 0.8) / np.sqrt(2))
    if shape == "rectangle":
        return rms_miss(found["corners"], pairs(outline[:4]))
    return rms_miss(np.array([found["start"], found["end"]]), pairs(outline[[0, -1]]))


def recovery(rng: np.random.Generator) -> None:
    features = {"arc": "ends", "ellipse": "axes", "elliptic_arc": "ends", "rectangle": "corners"}
    rows = []
    for shape, feature in features.items():
        rows.append([f"`{shape}` {feature}"])
        for noise, known in product(SCALES, (True, False)):
            errors = [feature_error(shape, noise, known, rng) for _ in range(25)]
            rows[-1].append(f"{np.median(errors):.3f} ({max(errors):.3f})")
    columns = [f"{noise}, {how}" for noise, how in product(SCALES, ("given", "estimated"))]
    print_table(["Median (worst) error", *columns], rows)


def step_edge(rng: np.random.Generator) -> None:
    def measure(curve: Pairs) -> tuple[float, float, float]:
        x, y = curve.T
        rise = np.ptp(x[(np.abs(y - 0.5) < 0.4) & (np.abs(x) < 0.2)])
        flats = (y - (x > 0))[np.abs(x) > 0.2]
        return rise, worst_gap(curve, OUTLINES["curve"]), np.sqrt(np.mean(flats**2))

    sets = [noisy_step(rng) for _ in range(20)]
    curves = {
        "`curve`": [fit_shape(points, "curve").sample(2000) for points in sets],
        "Smoothing spline": [smoothing_spline(points) for points in sets],
    }
    print_table(
        ["Unit step, sigma 0.1, 200 points", "10-90% rise", "Worst gap", "RMS on the flats"],
        [
            (name, *(f"{value:.3f}" for value in np.median([measure(c) for c in found], axis=0)))
            for name, found in curves.items()
        ],
    )


def strays(rng: np.random.Generator) -> None:
    rows = []
    for shape, outline in OUTLINES.items():
        misses, raised = [], 0
        for scale, margin, _ in product((0.01, None), (0.2, 2.0), range(5)):
            truth = placed(outline, rng)
            points, _ = littered(scatter(truth, 200, "gaussian", 0.01, rng), 0.4, margin, rng)
            try:
                fit = fit_shape(points, shape, scale=scale)
            except FitError:
                raised += 1
                continue
            misses.append(miss(fit, truth))
        gaps = f"{np.median(misses):.3f}", f"{max(misses):.3f}"
        rows.append([f"`{shape}`", *gaps, raised])
    print_table(["40% strays", "Median gap", "Worst gap", "Raised"], rows)


def timing(rng: np.random.Generator) -> None:
    circle = scatter(OUTLINES["circle"], 500, "gaussian", 0.1, rng)
    rows = []
    for shape, outline in OUTLINES.items():
        rows.append([f"`{shape}`"])
        for noise, scale in SCALES.items():
            times = []
            for _ in range(3):
                sets = [scatter(placed(outline, rng), n, noise, scale, rng) for n in (500, 5000)]
                jobs = [partial(fit_shape, points, shape, noise) for points in sets]
                # The first of two geometric fits warms the cache for the second.
                baselines = [partial(geometric_circle, circle)] * 2
                times.append(best_times(*baselines, *jobs, rounds=2))
            _, baseline, usual, large = np.mean(times, axis=0)
            rows[-1] += [f"{1e3 * usual:.0f}", f"{usual / baseline:.0f}", f"{large / usual:.1f}"]
    columns = "ms", "over geometric", "10x points"
    print_table(["Shape", *(f"{noise}: {name}" for noise, name in product(SCALES, columns))], rows)


def gallery(rng: np.random.Generator) -> None:
    figure = Figure(figsize=(12, 6), layout="constrained")
    for index, (shape, outline) in enumerate(OUTLINES.items()):
        noise = "uniform" if shape in ("line", "arc", "rectangle") else "gaussian"
        scale = {"circle": 0.5, "curve": 0.1}.get(shape, 1.5 * SCALES[noise])
        if shape == "curve":
            points = noisy_step(rng)
        else:
            outline = outline * np.exp(0.5j)
            points = scatter(outline, 1000 if shape == "circle" else 500, noise, scale, rng)
        axes = figure.add_subplot(2, 4, index + 1, xticks=[], yticks=[])
        axes.set_title(f"{shape}: {noise}, {scale:g}")
        axes.set_aspect("equal", "datalim")
        axes.plot(*points.T, ".", color="0.7", markersize=3)
        axes.plot(*fit_shape(points, shape, noise).sample(400).T, "C0", linewidth=3, label="fit")
        axes.plot(*pairs(outline).T, "k--", linewidth=1, label="truth")
        if shape == "segment":
            axes.plot(*extreme_projections(points).T, "C1x", label="extreme projections")
        elif shape == "circle":
            x, y, radius = geometric_circle(points)
            axes.plot(*pairs(x + 1j * y + radius * outline).T, "C1", label="geometric fit")
        elif shape == "curve":
            axes.plot(*smoothing_spline(points).T, "C1", linewidth=1, label="smoothing spline")
        if index == 0 or len(axes.lines) > 3:
            axes.legend(handles=axes.lines[3:] or axes.lines[1:], loc="upper left")
    GALLERY.parent.mkdir(exist_ok=True)
    figure.savefig(GALLERY, dpi=75)


if __name__ == "__main__":
    parts = circle_bias, segment_ends, recovery, step_edge, timing, gallery, strays
    for seed, part in enumerate(parts):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part(np.random.default_rng(seed))
