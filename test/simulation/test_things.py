import math
from itertools import combinations

import numpy as np
import pytest

from circle_fit_ros.simulation import REAL_SENSORS, RETRO, cluttered_room, things

AROUND = np.linspace(0, math.tau, 500, endpoint=False)


def radii_seen(scene):
    """The outline of a thing at the origin, by rays from all round it."""
    ranges, labels = scene.cast(-2 * np.cos(AROUND), -2 * np.sin(AROUND), AROUND)
    assert (labels == 0).all()
    return 2 - ranges


def test_a_trunk_has_the_mean_radius_axes_and_bark_asked_for():
    rng = np.random.default_rng(0)
    oval = radii_seen(things.trunk(rng, 0, 0, 0.2, ovality=1.2, bark=0))
    rough = radii_seen(things.trunk(rng, 0, 0, 0.2, ovality=1, bark=0.005))
    assert (oval.mean(), rough.mean()) == pytest.approx((0.2, 0.2), abs=0.0003)
    assert oval.max() / oval.min() == pytest.approx(1.2, abs=0.005)
    assert rough.std() == pytest.approx(0.005, rel=0.1)


def test_a_leg_is_round_only_roughly():
    radii = radii_seen(things.leg(np.random.default_rng(0), 0, 0, 0.06))
    assert radii.mean() == pytest.approx(0.06, abs=0.0003)
    assert 0.001 < radii.std() < 0.01


def test_added_scenes_keep_their_surfaces_and_their_truth():
    scene = things.post(1, 2, 0.1) + things.square_post(3, 0, 0.2) + things.post(0, 4, 0.05, RETRO)
    assert [scene.surface(each).retro for each in scene.cylinders] == [False, True]
    assert [(each.kind, each.width) for each in scene.decoys] == [("square post", 0.2)]
    assert scene.cast(0, 0, np.zeros(1))[0] == pytest.approx([2.9])


@pytest.mark.parametrize("kind", things.DECOY_KINDS)
def test_a_decoy_lies_within_its_reach(kind):
    scene = things.random_thing(np.random.default_rng(1), kind, lambda room: (2, -1))
    (decoy,) = scene.decoys
    assert (decoy.kind, scene.cylinders) == (kind, ())
    corners = np.reshape(scene.walls, (-1, 2)) - (2, -1)
    assert 0.7 * decoy.reach < np.hypot(*corners.T).max() < decoy.reach + 1e-9


def test_an_unknown_kind_is_refused():
    with pytest.raises(ValueError, match="square post"):
        things.random_thing(np.random.default_rng(), "sofa", lambda room: (0, 0))


@pytest.mark.parametrize("name", REAL_SENSORS)
def test_in_a_cluttered_room_labelled_returns_lie_on_their_cylinders(name):
    rng = np.random.default_rng(len(name))
    scene = cluttered_room(rng, round_things=20)
    assert len(scene.decoys) == 10
    assert all(math.dist(a[:2], b[:2]) >= a[2] + b[2] for a, b in combinations(scene.cylinders, 2))
    scan, labels, _ = REAL_SENSORS[name].observe(scene, rng)
    labels = labels[scan.usable()]
    x, y, radius = np.array(scene.cylinders)[labels[labels >= 0]].T
    points = scan.points()[labels >= 0]
    off = np.abs(np.hypot(points[:, 0] - x, points[:, 1] - y) - radius)
    assert len(off) > 20
    assert np.median(off) < 0.02
    assert np.quantile(off, 0.95) < 0.06
