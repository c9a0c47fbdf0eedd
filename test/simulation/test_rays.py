import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from circle_fit_ros.simulation import Scene, Wall, random_room, things


def marched(scene, origins, angles):
    """Steps each ray forward by its distance to the nearest thing, until it touches one."""
    circles, walls = np.array(scene.cylinders), np.array(scene.walls)
    starts, ends = walls[:, 0] + 1j * walls[:, 1], walls[:, 2] + 1j * walls[:, 3]
    ranges = np.zeros(len(angles))
    for _ in range(150):
        points = (origins + ranges * np.exp(1j * angles))[:, None]
        along = np.clip(((points - starts) / (ends - starts)).real, 0, 1)
        to_walls = abs(points - starts - along * (ends - starts))
        to_circles = abs(points - circles[:, 0] - 1j * circles[:, 1]) - circles[:, 2]
        step = np.minimum(to_walls.min(axis=1), to_circles.min(axis=1))
        ranges += np.where(step < 1e-9, 0, step)
    return ranges, step < 1e-9


@settings(max_examples=10)
@given(st.integers(0, 10_000), st.floats(0, 0.25), st.floats(-20, 20))
def test_casting_agrees_with_marching_from_a_moving_origin(seed, wander, yaw):
    rng = np.random.default_rng(seed)
    scene, angles = random_room(rng), yaw + rng.uniform(0, 7, 200)
    x, y = rng.uniform(-wander, wander, (2, 200))
    expected, arrived = marched(scene, x + 1j * y, angles)
    assert arrived.mean() > 0.7
    np.testing.assert_allclose(scene.cast(x, y, angles)[0][arrived], expected[arrived], atol=1e-6)


def test_a_hit_says_what_it_met_and_how_squarely():
    scene = things.post(2, 0.3, 0.5) + Scene(walls=(Wall(-9, 1, 0, 1),))
    hits = scene.trace(0, 0, np.radians([0, 150, 270]))
    assert hits.things.tolist() == [0, 1, -1]
    np.testing.assert_allclose(hits.ranges, [1.6, 2, np.inf])
    np.testing.assert_allclose(hits.facing, [0.8, 0.5, 0])


def test_an_empty_scene_gives_no_hit():
    ranges, labels = Scene().cast(0, 0, np.zeros((2, 3)))
    assert np.isinf(ranges).all()
    assert labels.tolist() == [[-1] * 3] * 2
