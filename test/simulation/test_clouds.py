from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from circle_fit_ros.simulation import CLOUD_SENSORS, RETRO, Scene, Wall, things

SCENE = things.post(4, 1, 0.2, RETRO) + things.post(1, 2.4, 0.6) + Scene(walls=(Wall(7, -9, 7, 9),))


@pytest.mark.parametrize("pitch", [0, 0.1])
@pytest.mark.parametrize("name", ["vlp16", "livox"])
def test_every_point_lies_on_the_floor_or_a_thing_no_higher_than_its_top(name, pitch):
    sensor = replace(CLOUD_SENSORS[name], noise=0, pitch=pitch)
    cloud = sensor.cloud(SCENE, np.random.default_rng(0), (1, 0, 0.5), pole_height=[0.8, 0.25])
    seen = np.isfinite(cloud.points).all(axis=1)
    points = Rotation.from_euler("ZY", [0.5, pitch]).apply(cloud.points[seen])
    x, y, z = (points + np.array([1, 0, sensor.height])).T
    labels = cloud.labels[seen]

    tall, short = labels == 0, labels == 1
    assert np.hypot(x - 4, y - 1)[tall] == pytest.approx(0.2, abs=1e-4)
    assert z[tall].max() == pytest.approx(0.75, abs=0.05)
    on_lid, from_axis = abs(z - 0.25) < 1e-4, np.hypot(x - 1, y - 2.4)
    assert (short & on_lid).any()
    assert from_axis[short & on_lid].max() < 0.6001
    assert from_axis[short & ~on_lid] == pytest.approx(0.6, abs=1e-4)
    on_floor, on_wall = abs(z) < 1e-4, abs(x - 7) < 1e-4
    assert (on_floor | on_wall)[labels < 0].all()
    assert z.min() > -1e-4 and z.max() <= 2.5001
    # Rays that pass over the tall pole reach the wall behind it.
    assert (on_wall & (abs(y - 2) < 0.2)).any()
    assert (cloud.intensity[seen] == 255).tolist() == tall.tolist()


def test_each_ring_has_one_elevation_and_its_own_bearings():
    sensor = replace(CLOUD_SENSORS["vlp16"], dropout=0)
    cloud = sensor.cloud(things.square_post(0, 0, 6), np.random.default_rng(0))
    x, y, z = cloud.points.T.astype(float)
    assert np.degrees(np.arctan2(z, np.hypot(x, y))) == pytest.approx(
        2.0 * cloud.ring - 15, abs=1e-3
    )
    firsts = np.arctan2(y, x).reshape(16, -1)[:, 0]
    assert np.degrees(np.diff(firsts)) == pytest.approx(0.2 / 16, abs=1e-3)


def test_a_non_repeating_pattern_fills_in_with_time():
    rng, room = np.random.default_rng(0), things.square_post(0, 0, 4)
    sensor = replace(CLOUD_SENSORS["livox"], noise=0, dropout=0)
    clouds = [sensor.cloud(room, rng, wall_height=9) for _ in range(6)]
    assert clouds[0].ring is None
    gaps = [
        KDTree(np.vstack([each.points for each in clouds[1:last]])).query(clouds[0].points[::50])[0]
        for last in (2, 6)
    ]
    assert 0.002 < np.mean(gaps[1]) < 0.7 * np.mean(gaps[0])
