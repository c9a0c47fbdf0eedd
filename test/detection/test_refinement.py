import math
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.accuracy_scoring import rooms, score, views
from circle_fit_ros import Config, Detector, fit_hyper
from circle_fit_ros.simulation import SENSORS, Wall

from .scenes import ROOM, THIN, scan_of, with_ranges

POINTING_ERROR = 0.0005


def brute_force(scan, cylinder, noise, open_sides):
    """The posterior's mean and covariance, on a grid, with no linearisation.

    Each return's density is summed over sources along the visible arc. The prior is flat in
    (x, y, radius), and a beam beside an open side must miss.
    """
    angles, ranges = scan.angles(), scan.ranges.astype(float)
    distance, radius = math.hypot(*cylinder[:2]), cylinder[2]
    hit = np.flatnonzero(np.abs(ranges - distance) < radius + 5 * noise)
    step, half = scan.angle_increment, math.asin(radius / distance)
    span = [1.5 * step if side else 0.6 * half for side in open_sides]
    lower, upper, face = np.meshgrid(
        -half + np.linspace(-span[0], span[0], 41),
        half + np.linspace(-span[1], span[1], 41),
        distance - radius + np.linspace(-2, 2, 15) * noise,
        indexing="ij",
    )
    bearing, sine = (lower + upper) / 2, np.sin((upper - lower) / 2)
    centre = face / (1 - sine)
    weight = centre**2 * np.sqrt(1 - sine**2) / (1 - sine)  # the grid's Jacobian
    offsets = np.linspace(-3, 3, 13)
    for beam in hit:
        density = 0
        for offset in offsets:
            off_axis = angles[beam] + offset * POINTING_ERROR - bearing
            inside = sine**2 - np.sin(off_axis) ** 2
            source = centre * (np.cos(off_axis) - np.sqrt(np.maximum(inside, 0)))
            density += (inside > 0) * np.exp(
                -(offset**2 + ((ranges[beam] - source) / noise) ** 2) / 2
            )
        weight = weight * density
    if open_sides[0]:
        weight *= lower > angles[hit[0] - 1]
    if open_sides[1]:
        weight *= upper < angles[hit[-1] + 1]
    grid = np.array([centre * np.cos(bearing), centre * np.sin(bearing), centre * sine])
    grid, weight = grid.reshape(3, -1), weight.ravel()
    return np.average(grid, axis=1, weights=weight), np.cov(grid, aweights=weight, ddof=0)


@pytest.mark.parametrize(
    ("degrees", "noise", "radius", "screened"),
    [
        (1, 0.01, 0.15, False),
        (0.5, 0.02, 0.08, False),
        (0.25, 0.01, 0.15, False),
        (0.5, 0.005, 0.2, True),
    ],
)
def test_the_fast_posterior_matches_brute_force(degrees, noise, radius, screened):
    cylinder, shifts, ratios = (2.0, 0.0, radius), [], []
    walls = [*ROOM, Wall(1, 0.04, 1, 0.6)] if screened else ROOM
    for seed in range(6):
        step = math.radians(degrees)
        sensor = replace(THIN, beams=round(80 / degrees), angle_increment=step, noise=noise)
        sensor = replace(sensor, angle_min=-0.7 + step * seed / 6)
        scan = scan_of(cylinder, walls=walls, sensor=sensor, seed=seed)
        detector = Detector(Config(range_noise=noise, min_probability=0.2))
        (found,) = (each for each in detector.detect(scan) if abs(each.x - 2) < 0.2)
        mean, covariance = brute_force(scan, cylinder, noise, (True, not screened))
        sigmas = np.sqrt(np.diag(covariance))
        shifts.append(((found.x, found.y, found.radius) - mean) / sigmas)
        ratios.append(np.sqrt(np.diag(found.covariance)) / sigmas)
    assert np.sqrt(np.mean(np.square(shifts))) < 0.6
    # The fast one is wider, since it also allows for ovals and for errors that all beams share.
    assert np.min(ratios) > 0.95


def test_refine_off_gives_the_hyper_fit_and_its_covariance():
    detector, errors, covariances = Detector(Config(refine=False)), [], []
    for seed in range(200):
        scan = scan_of((2, 0, 0.3), seed=seed)
        (found,) = detector.detect(scan)
        errors.append((found.x - 2, found.y, found.radius - 0.3))
        covariances.append(found.covariance)
    points = scan.points()
    fit = fit_hyper(points[np.hypot(*points.T) < 2.5])
    assert not found.refined
    assert (found.x, found.y, found.radius) == pytest.approx((fit.x, fit.y, fit.radius), abs=1e-9)
    predicted = np.sqrt(np.diag(np.mean(covariances, axis=0)))
    np.testing.assert_allclose(np.std(errors, axis=0), predicted, rtol=0.35)


def test_expected_radius_sharpens_a_half_hidden_circle():
    walls = [*ROOM, Wall(1, 0.03, 1, 0.6), Wall(1, -0.07, 1, -0.6)]
    scan = scan_of((2, 0, 0.2), walls=walls)
    (free,), (told,) = (
        Detector(Config(expected_radius=radius, radius_tolerance=0.01)).detect(scan)
        for radius in (0, 0.2)
    )
    assert told.radius == pytest.approx(0.2, abs=0.002)
    assert told.covariance[0, 0] < free.covariance[0, 0] / 4


def test_a_masked_sector_does_not_shrink_the_circle_behind_it():
    scan = scan_of((1.5, 0, 0.3), sensor=replace(THIN, masked=((0.05, 0.4),)))
    (found,) = Detector().detect(scan)
    assert found.radius == pytest.approx(0.3, abs=0.015)


def test_describes_the_visible_arc():
    scan = scan_of((0, 2, 0.3))
    (found,) = Detector().detect(scan)
    assert found.refined
    assert found.beam_count == np.count_nonzero(scan.ranges < 2.5)
    assert scan.angles()[found.beam] == pytest.approx(math.pi / 2, abs=0.01)
    assert math.sin(found.arc_start + found.arc_span / 2) == pytest.approx(-1, abs=0.01)
    assert 2.3 < found.arc_span < 2.9
    assert 0.002 < found.rmse < 0.006


def test_learns_that_a_wide_beam_swells_silhouettes():
    wide = replace(SENSORS["hokuyo"], beam_width=0.006, sensitivity=0.1, mixing=0)
    all_views = list(views(rooms, wide, 7, 60))
    first_scans = np.vstack([score([view], Config()).errors for view in all_views])
    assert score(all_views, Config()).medians[0] < 0.6 * np.median(first_scans[:, 0])


def test_learns_which_bin_holds_a_repeated_range():
    def copied(view):
        scan, rng = view.observation.scan, np.random.default_rng(1)
        ranges = scan.ranges.copy()
        gaps = 2 * np.flatnonzero(rng.random(360) < 0.6)
        ranges[gaps + 1] = ranges[gaps]
        return view._replace(observation=view.observation._replace(scan=with_ranges(scan, ranges)))

    all_views = [copied(view) for view in views(rooms, THIN, 7, 40)]
    first_scans = np.vstack([score([view], Config()).errors for view in all_views])
    assert score(all_views, Config()).medians[1] < 0.7 * np.median(first_scans[:, 1])
