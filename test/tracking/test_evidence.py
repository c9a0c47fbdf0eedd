import math
from dataclasses import replace

import numpy as np
import pytest

from benchmarks import tracking_evidence as cases
from benchmarks.tracking_rig import IN_ODOM, play, simulate
from circle_fit_ros.pipeline import Pipeline
from circle_fit_ros.simulation import REAL_SENSORS, RETRO, Scene, box, things
from test.tracking.scenes import follow, room

HOKUYO = replace(REAL_SENSORS["hokuyo"], rate=10)


def around(scene, sensor, distance, turns=0.5):
    """The inventory after a drive around the origin, facing it."""

    def path(time):
        angle = math.tau * turns * time / 6
        return distance * np.cos(angle), distance * np.sin(angle), angle + math.pi

    return cases.inventory(simulate(sensor, lambda _: room() + scene, 6, path))


@pytest.mark.parametrize("name", ["rplidar", "hokuyo"])
def test_driving_past_lists_the_cylinders_and_not_the_squares(name):
    cylinders, squares, glimpsed = cases.posts(REAL_SENSORS[name], range(7, 9), count=20)
    assert (cylinders, squares <= 0.05, glimpsed <= 0.3) == (1, True, True)


def test_the_outline_tells_a_square_whose_face_passes_for_round():
    sensor, square = replace(REAL_SENSORS["sick"], rate=10), things.square_post(0, 0, 0.09, 0.3)
    staring = follow(lambda _: room() + square, 3, sensor=sensor, path=lambda _: (2.5, 1, 3.5))
    assert np.median([each.probability for r in staring for each in r.circles + r.doubtful]) > 0.3
    assert around(square, sensor, 2.5) == []
    (post,) = around(things.post(0, 0, 0.055), sensor, 2.5)
    assert post.probability > 0.95


def test_one_view_repeated_counts_once():
    sensor = replace(REAL_SENSORS["ld19"], rate=10)
    results = follow(lambda _: room() + things.post(3, 0.2, 0.05), 12, sensor=sensor)
    single = [each.probability for result in results for each in result.circles + result.doubtful]
    gathered = results[-1].tracks[0].probability
    assert np.percentile(single, 10) < gathered < np.percentile(single, 90) < 0.99


def test_doubtful_circles_feed_a_track_that_many_views_make_sure():
    def path(time):
        return 3 * np.cos(time / 2), 3 * np.sin(time / 2), time / 2 + math.pi

    sensor, config = replace(REAL_SENSORS["sick"], rate=10), replace(IN_ODOM, min_probability=0.95)
    results = follow(lambda _: room() + things.post(0, 0, 0.05), 6, config, sensor, path=path)
    assert sum(len(result.circles) for result in results) < len(results) / 4
    assert len(results[-1].tracks) == 1


def test_an_oval_shows_its_two_axes():
    trunk = things.trunk(np.random.default_rng(0), 0, 0, 0.15, ovality=1.3, bark=0.001)
    (found,) = around(trunk, HOKUYO, 1.5)
    assert found.max_radius / found.min_radius == pytest.approx(1.3, abs=0.07)
    assert abs(found.radius - 0.15) < min(2 * found.sd_radius, 0.005)
    (found,) = around(things.post(0, 0, 0.15), HOKUYO, 1.5)
    assert found.min_radius == found.radius == found.max_radius


def test_trunks_behind_leaves_are_listed_with_honest_radii():
    listed, inside, error, others = cases.trunks(REAL_SENSORS["rplidar"], range(7, 8), count=12)
    assert (listed > 0.9, inside >= 0.85, error < 0.008, others < 0.1) == (True,) * 4


def test_an_outline_that_grows_with_range_gives_the_beams_width():
    near = [things.post(x, y, 0.05, RETRO) for x, y in [(6, 1), (6.5, -0.8), (7, 0.3)]]
    scene = sum(near, things.post(9.5, 3, 0.05, RETRO) + Scene(walls=box(6, 0, 14, 12)))
    pipeline = Pipeline(replace(IN_ODOM, min_intensity=1))
    events = simulate(REAL_SENSORS["lms"], lambda _: scene, 11, lambda t: (t / 2, 0 * t, 0 * t))
    results = play(pipeline, events)
    far = np.median([each.radius for result in results for each in result.circles if each.x > 9])
    assert far > 0.07
    *near, only_far = sorted(pipeline.inventory()[1], key=lambda each: each.x)
    assert [each.radius for each in near] == pytest.approx([0.05] * 3, abs=0.008)
    assert abs(only_far.radius - 0.05) < min(2 * only_far.sd_radius, 0.6 * (far - 0.05))


def test_the_five_real_poles_keep_their_ids_and_radii(recordings):
    poles = cases.lab_poles()
    assert poles.ids == len(poles.landmarks) == 5
    assert poles.moving < 0.005
    assert len(poles.near) >= 3
    assert poles.near == pytest.approx(poles.far, abs=0.01)
    assert np.ptp([each.radius for each in poles.landmarks]) < 0.012


def test_real_legs_keep_their_ids_and_leave_no_ghosts(recordings):
    legs = cases.legs()
    assert legs.ids <= 105
    assert legs.moving_rows > 3500
    assert legs.ghosts <= 0.02


def test_a_post_that_was_waiting_for_more_views_is_in_the_inventory():
    sensor, pipeline = replace(REAL_SENSORS["ld19"], rate=10), Pipeline(IN_ODOM)
    scene = room() + things.post(3, 0.2, 0.05)
    results = play(pipeline, simulate(sensor, lambda _: scene, 4, lambda t: (t / 10, 0 * t, 0 * t)))
    assert (results[-1].tracks, len(pipeline.inventory()[1])) == ([], 1)
