from dataclasses import replace

import numpy as np
import pytest

from circle_fit_ros.simulation import (
    DARK,
    GLOSSY,
    PLAIN,
    REAL_SENSORS,
    RETRO,
    SENSORS,
    Scene,
    Wall,
    box,
    things,
)

RADIUS = 0.045
EXACT = replace(SENSORS["ideal"], beams=401, angle_min=-0.4, angle_increment=0.002)
MIDDLE = 200


def post(face, surface, wall=None):
    behind = Scene(walls=(Wall(wall, -20, wall, 20),)) if wall else Scene()
    return things.post(face + RADIUS, 0, RADIUS, surface) + behind


def observe(sensor, scene, seed=0, **options):
    return replace(sensor, **options).observe(scene, np.random.default_rng(seed))


def test_glare_notches_a_near_glossy_tube_and_leaves_its_outline():
    matt, near, far = (
        observe(EXACT, post(face, surface), glare=0.05).scan
        for face, surface in ((0.3, PLAIN), (0.3, GLOSSY), (3, GLOSSY))
    )
    assert matt.ranges[MIDDLE] == pytest.approx(0.3)
    assert near.ranges[MIDDLE] == pytest.approx(0.3 + RADIUS, abs=0.002)
    assert abs(near.ranges.argmin() - MIDDLE) > 20
    assert far.ranges[MIDDLE] == pytest.approx(3, abs=0.001)
    assert (near.usable() == matt.usable()).all()


@pytest.mark.parametrize("direction", [1, -1])
def test_a_reflector_trails_toward_a_wall_on_both_sides(direction):
    sensor = replace(EXACT, angle_min=-0.4 * direction, angle_increment=0.002 * direction)
    scan, labels, truth = observe(sensor, post(1, RETRO, wall=2), stray_light=0.05)
    for side in slice(MIDDLE, None), slice(MIDDLE, None, -1):
        trail = scan.ranges[side][(labels[side] < 0) & (scan.ranges[side] < truth[side] - 0.01)]
        assert len(trail) > 10
        assert trail[0] < 1.08
        assert ((np.diff(trail) > 0.013) & (np.diff(trail) < 0.025)).all()
    plain, _, truth = observe(sensor, post(1, PLAIN, wall=2), stray_light=0.05)
    np.testing.assert_allclose(plain.ranges, truth, atol=1e-6)


def test_a_reflector_before_open_space_has_a_dim_halo_at_its_own_range():
    scan, labels, _ = observe(EXACT, post(1, RETRO), stray_light=0.05, intensity="level")
    halo = scan.usable() & (labels < 0)
    assert halo.sum() > 25
    assert scan.ranges[halo] == pytest.approx(1.03, abs=0.02)
    assert scan.intensities[halo].max() < 0.35 * scan.intensities[MIDDLE]
    assert not scan.intensities[~scan.usable()].any()


def test_stray_light_does_not_cover_a_nearer_thing():
    scene = post(1, RETRO) + things.board(0.5, 0.06, 0.06, np.pi / 2)
    scan, _, truth = observe(EXACT, scene, stray_light=0.05)
    assert scan.ranges[truth < 0.6] == pytest.approx(truth[truth < 0.6])


@pytest.mark.parametrize("face", [2, 8])
def test_tape_swells_by_a_beam_width_and_a_dark_post_shrinks(face):
    def extra_angle(surface):
        labels = observe(
            EXACT, post(face, surface), beam_width=0.015, angle_increment=0.0002, angle_min=-0.04
        ).labels
        return 0.0002 * (labels == 0).sum() - 2 * RADIUS / (face + RADIUS)

    assert extra_angle(RETRO) == pytest.approx(0.015, abs=0.003)
    assert extra_angle(DARK) < 0 < extra_angle(PLAIN) < 0.005


def test_only_the_middle_beams_of_a_reflector_are_flagged():
    scan, labels, _ = observe(REAL_SENSORS["lms"], post(3, RETRO, wall=6))
    flagged = scan.intensities > 0
    assert 0 < flagged.sum() < (labels == 0).sum()
    assert (labels[flagged] == 0).all()


@pytest.mark.parametrize("face", [0.5, 3, 10])
def test_one_level_parts_tape_from_walls_at_any_range(face):
    scan, labels, _ = observe(EXACT, post(face, RETRO, wall=face + 1), intensity="level")
    assert scan.intensities[labels < 0].max() < 2500 < scan.intensities[MIDDLE]


def test_a_constant_intensity_says_only_that_there_was_a_return():
    scan = observe(EXACT, post(1, RETRO), intensity="constant").scan
    assert (scan.intensities == 47 * scan.usable()).all()


def test_an_unknown_kind_of_intensity_is_refused():
    with pytest.raises(ValueError, match="intensity must be"):
        observe(EXACT, Scene(), intensity="loud")


def test_each_cylinder_keeps_its_own_offset():
    def offset(face, seed):
        scan, labels, truth = observe(EXACT, post(face, PLAIN), seed, offset=0.003)
        errors = scan.ranges[labels == 0] - truth[labels == 0]
        assert np.ptp(errors) < 1e-6
        return errors[0]

    assert offset(1, seed=0) == offset(1, seed=1)
    offsets = [offset(face, 0) for face in np.linspace(1, 3, 200)]
    assert (np.mean(offsets), np.std(offsets)) == pytest.approx((0, 0.003), abs=0.0006)


def test_smooth_noise_keeps_its_size_but_hides_from_differences():
    options = {"noise": 0.01, "smooth_noise": 0.5, "beams": 20_000, "angle_increment": 0.0003}
    scan, _, truth = observe(EXACT, Scene(walls=box(0, 0, 4, 4)), **options)
    errors = scan.ranges - truth
    assert errors.std() == pytest.approx(0.01, rel=0.05)
    assert np.corrcoef(errors[1:], errors[:-1])[0, 1] == pytest.approx(0.45, abs=0.05)
