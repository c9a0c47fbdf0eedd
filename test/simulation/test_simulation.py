import math
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from circle_fit_ros.simulation import SENSORS, Cylinder, Scene, Wall, box, open_field, random_room

HALL = Scene(walls=box(0, 0, 4, 4))


def rng(seed=0):
    return np.random.default_rng(seed)


def test_rays_stop_at_the_nearest_surface():
    scene = Scene((Cylinder(2, 0, 0.5), Cylinder(4, 0, 0.5)), (Wall(-1, 3, 1, 3),))
    ranges, labels = scene.cast(0, 0, np.radians([0, 90, 180]))
    assert ranges.tolist() == pytest.approx([1.5, 3, math.inf])
    assert labels.tolist() == [0, -1, -1]


def test_the_ideal_sensor_hits_the_circle_exactly_from_any_pose():
    scan = SENSORS["ideal"].scan(Scene((Cylinder(3, 1, 0.4),)), rng(), (1, 1, math.pi / 2))
    assert len(scan.points()) > 20
    np.testing.assert_allclose(np.hypot(*(scan.points() - (0, -2)).T), 0.4, atol=1e-6)


@pytest.mark.parametrize("name", [name for name, sensor in SENSORS.items() if sensor.noise])
def test_noise_dropouts_and_repeats_are_as_declared(name):
    sensor, generator = SENSORS[name], rng()
    seen = [sensor.observe(HALL, generator) for _ in range(20)]
    ranges, truth = np.hstack([each.scan.ranges for each in seen]), np.hstack([e[2] for e in seen])
    usable = np.hstack([each.scan.usable() for each in seen])
    errors = (ranges - truth)[usable] / sensor.noise_at(truth[usable])
    assert errors.std() == pytest.approx(1, abs=0.05)
    assert 1 - usable.mean() == pytest.approx(sensor.dropout, abs=0.01)
    assert np.mean(np.diff(ranges[usable]) == 0) == pytest.approx(sensor.repeated, abs=0.05)
    np.testing.assert_equal(ranges[~usable], np.float32(sensor.no_return))


def test_a_wide_beam_mixes_the_two_surfaces_at_an_edge():
    scene = Scene((Cylinder(1.5, 0, 0.2),), (Wall(2.5, -2, 2.5, 2),))
    sensor = replace(SENSORS["ideal"], beam_width=0.02)
    for mixing, expected in (0, False), (1, True):
        ranges = replace(sensor, mixing=mixing).scan(scene, rng()).ranges
        assert ((ranges > 1.6) & (ranges < 2.4)).any() == expected


def test_a_masked_sector_gives_no_return():
    scan = replace(SENSORS["ideal"], masked=((0.5, 0.25),)).scan(HALL, rng())
    masked = scan.angles()[~scan.usable()]
    assert (masked.min(), masked.max()) == pytest.approx((0.5, 0.75), abs=0.01)


@pytest.mark.parametrize("seed", range(10))
def test_random_scenes_hold_ten_cylinders_that_do_not_overlap(seed):
    room, field = random_room(rng(seed)), open_field(rng(seed))
    assert len(room.cylinders) == 10
    assert all(0.04 <= each.radius <= 0.4 for each in room.cylinders)
    assert all(math.dist(a[:2], b[:2]) >= a[2] + b[2] for a, b in combinations(room.cylinders, 2))
    assert SENSORS["ideal"].scan(room, rng()).usable().all()
    assert not SENSORS["ideal"].scan(field, rng()).usable().all()


# Returns, returns from cylinders, and the sum of the ranges, as release 0.1.0 gives them.
RELEASED = {
    "lds01": (67, 46, 159.272),
    "rplidar": (706, 119, 3350.974),
    "ld19": (428, 75, 2036.803),
    "hokuyo": (1079, 159, 5335.814),
    "sick": (811, 117, 4010.074),
    "ideal": (720, 125, 3426.071),
}


@pytest.mark.parametrize("name", RELEASED)
def test_a_seed_gives_the_scan_that_it_always_gave(name):
    generator = rng(5)
    scan, labels, _ = SENSORS[name].observe(random_room(generator), generator)
    ranges = scan.ranges[scan.usable()]
    figures = len(ranges), (labels >= 0).sum(), ranges.sum(dtype=float)
    assert figures == pytest.approx(RELEASED[name], abs=0.002)
    assert scan.intensities is None
