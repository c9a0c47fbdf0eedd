from dataclasses import replace

import numpy as np
import pytest

from circle_fit_ros import Config, Detector, ScanError
from circle_fit_ros.simulation import (
    REAL_SENSORS,
    RETRO,
    SENSORS,
    Scene,
    panel,
    random_room,
    things,
)

from .scenes import (
    PRECISE,
    ROOM,
    assert_finds,
    circles,
    faced,
    rejection_near,
    scan_of,
    table,
    with_ranges,
)

EMPTY = scan_of(sensor=PRECISE)
ACROSS = np.linspace(-1, 1, 21)
FACE, GLOW, POST = 0.02 * ACROSS**2, 6000 - 2500 * ACROSS**2, (1.04, 0, 0.047)
NEAR, FAR = (1.0, 0.5, 0.08), (3.0, -1.0, 0.3)


def test_a_halo_is_cut_off_where_the_intensity_falls():
    halo = np.full(12, 0.01)
    scan = faced(EMPTY, [*halo, *FACE, *halo], intensities=[*[900] * 12, *GLOW, *[900] * 12])
    (found,) = Detector().detect(scan)
    assert (found.x, found.y, found.radius) == pytest.approx(POST, abs=0.006)
    assert found.bright


def test_a_halo_may_be_much_wider_than_a_far_reflector_that_is_sought():
    levels = 100 * np.array([2, 3, 4, 6, 7, 10, 19, 44, 45, 47, 42, 19, 10, 7, 5, 3, 2])
    scan = faced(EMPTY, np.zeros(17), 2.8, levels)
    assert_finds(scan, (2.825, 0, 0.03), within=0.012, min_intensity=2500, expected_radius=0.03)


def test_a_rim_that_fades_with_the_angle_is_kept():
    across = np.linspace(-0.98, 0.98, 41)
    facing, trail = np.sqrt(1 - across**2), 0.15 + 0.04 * np.arange(6)
    depths = [*trail[::-1], *(0.045 * (1 - facing)), *trail]
    levels = [*[1000] * 6, *(3800 + 7000 * facing**4), *[1000] * 6]
    (found,) = Detector().detect(faced(EMPTY, depths, 0.5, levels))
    assert found.radius == pytest.approx(0.046, abs=0.004)
    assert found.beam_count >= 34


def test_a_glint_does_not_shrink_a_tube():
    glint = 900 + 8000 * np.exp(-((ACROSS / 0.2) ** 2))
    assert_finds(faced(EMPTY, FACE, intensities=glint), POST, within=0.008)


def test_tape_on_a_wall_is_no_post():
    scan = scan_of(walls=[*ROOM, *panel(1, 0, 2, np.pi / 2)], sensor=PRECISE)
    taped = with_ranges(scan, scan.ranges, np.where(np.abs(scan.angles()) < 0.045, 6000, 1000))
    assert len(circles(taped)) == len(circles(taped, min_intensity=2500)) == 0


def test_a_reflector_is_likelier_to_be_round():
    dull, bright = (
        Detector(Config(min_probability=0)).detect(faced(EMPTY, 0.01 * ACROSS, 1, level))[0]
        for level in (1000, 6000)
    )
    assert bright.probability > dull.probability + 0.2


@pytest.mark.parametrize("value", [0, 47, np.nan, np.inf])
def test_constant_intensities_change_no_verdict(value):
    rng = np.random.default_rng(0)
    scan = SENSORS["ld19"].scan(random_room(rng), rng)
    lit = with_ranges(scan, scan.ranges, np.full(len(scan.ranges), value))
    np.testing.assert_allclose(circles(lit), circles(scan), atol=1e-9)


def test_mirrored_intensities_do_no_harm():
    rng, sensor = np.random.default_rng(0), replace(REAL_SENSORS["hokuyo"], stray_light=0)
    counts = np.zeros(2)
    for _ in range(30):
        posts = (things.post(*rng.uniform(-2, 2, 2), 0.045, RETRO) for _ in range(4))
        scan = sensor.scan(sum(posts, random_room(rng)), rng)
        plain, mirrored = (
            table(Detector().detect(with_ranges(scan, scan.ranges, levels)))
            for levels in (np.ones(sensor.beams), scan.intensities[::-1])
        )
        apart = np.abs(plain[:, None] - mirrored).max(axis=2)
        counts += len(plain), (apart.min(axis=0) > 0.01).sum() + (apart.min(axis=1) > 0.01).sum()
    assert counts[1] / 2 <= 0.03 * counts[0]  # a circle that moves counts on both sides


def test_min_intensity_selects_objects():
    scan = scan_of(NEAR, FAR)
    scan = with_ranges(scan, scan.ranges, np.where(scan.ranges < 1.5, 200, 40))
    assert_finds(scan, NEAR, min_intensity=100)
    assert rejection_near(scan, *FAR[:2], min_intensity=100).reason == "dimmer than min_intensity"


def test_min_intensity_does_not_cut_off_the_beams_that_are_not_flagged():
    scan = scan_of((1.5, 0, 0.07))
    flagged = with_ranges(scan, scan.ranges, 3.0 * (np.abs(scan.angles()) < 0.012))
    assert_finds(flagged, (1.5, 0, 0.07), within=0.008, min_intensity=1)


def test_min_intensity_needs_intensities():
    with pytest.raises(ScanError, match="no intensities"):
        circles(scan_of(NEAR), min_intensity=100)


def test_a_flagged_pole_that_the_beam_swells_still_has_the_stated_size():
    rng, lidar = np.random.default_rng(0), REAL_SENSORS["lms"]
    scene = Scene(walls=panel(11, 0, 20, np.pi / 2)) + things.post(8, 0.01, 0.03, RETRO)
    stated = {"expected_radius": 0.03, "min_intensity": 1, "min_probability": 0.85}
    assert_finds(lidar.scan(scene, rng), (8, 0.01, 0.03), within=0.04, **stated)


def test_a_reflectors_radius_allows_for_swelling():
    dull, bright = (Detector().detect(faced(EMPTY, FACE[::3], 4, each))[0] for each in (1000, 6000))
    assert bright.var_r > dull.var_r + 0.005**2
