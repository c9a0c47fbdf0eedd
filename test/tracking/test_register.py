import math
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.tracking import errors
from benchmarks.tracking_rig import IN_ODOM, play, simulate
from benchmarks.tracking_speed import with_landmarks
from circle_fit_ros.pipeline import Pipeline
from circle_fit_ros.simulation import Cylinder, Scene
from test.tracking.scenes import OTHER, POLE, RING, SCREEN, SENSOR, follow, ids, room


def test_the_bound_gives_up_the_landmark_longest_unseen():
    third = Cylinder(-1.5, 0.5, 0.15)
    results = follow(
        lambda t: room(POLE, OTHER) if t < 1 else room(POLE, OTHER, third, walls=(SCREEN,)),
        4,
        replace(IN_ODOM, max_tracks=2),
    )
    assert {len(result.tracks) for result in results[3:]} == {2}
    assert errors(results[-1].tracks, [OTHER, third]).centre.max() < 0.02
    assert ids(results) == {1, 2, 3}


ROW = tuple(Cylinder(x, y, 0.12) for x in range(10) for y in (-1.5, 1.5))


@pytest.fixture(scope="module")
def there_and_back():
    def path(time):
        return 15 * np.sin(np.pi * time / 16) ** 2 - 3, 0 * time, 0 * time

    scene = Scene(ROW)
    return simulate(replace(SENSOR, range_max=4), lambda _: scene, 16, path)


def test_the_inventory_lists_each_object_once_whatever_max_tracks(there_and_back):
    pipeline = Pipeline(replace(IN_ODOM, max_tracks=5))
    results = play(pipeline, there_and_back)
    listed = pipeline.inventory()[1]
    assert [each.id for each in listed] == list(range(1, 21))
    assert max(len(result.tracks) for result in results) == 5
    assert "max_tracks" in pipeline.take_notices()[0].detail
    for post in ROW:
        (row,) = [each for each in listed if math.dist(each[1:3], post[:2]) < 0.02]
        assert abs(row.radius - post.radius) < 3 * row.sd_radius < 0.02
        assert row.probability > 0.9
        seen = [
            result.stamp
            for result in results
            if any(
                math.dist(each[1:3], post[:2]) < 0.1 for each in result.circles + result.doubtful
            )
        ]
        assert 0.95 * len(seen) <= row.detections <= len(seen) + 2
        assert row.last_seen - row.first_seen > 0.9 * (seen[-1] - seen[0])


def test_movers_and_removed_posts_are_no_landmarks():
    pipeline = Pipeline(IN_ODOM)

    def scene(time):
        return room(OTHER, Cylinder(-1.5, 0.5 * time - 1, 0.15), *[POLE] * (time < 1))

    assert len(ids(play(pipeline, simulate(SENSOR, scene, 3)))) == 3
    assert [round(each.y, 1) for each in pipeline.inventory()[1]] == [OTHER.y]


@pytest.mark.parametrize("limit", [500, 5])
def test_the_changes_add_up_to_the_tracks(there_and_back, limit):
    known = {}
    for result in play(Pipeline(replace(IN_ODOM, max_tracks=limit)), there_and_back):
        known.update({each.id: each for each in result.tracked.changed})
        for gone in result.tracked.ended:
            del known[gone]
        assert sorted(known.values()) == result.tracks
        assert result.tracked.count == len(known)


def test_a_landmark_changes_only_when_it_is_seen(there_and_back):
    results = play(Pipeline(IN_ODOM), there_and_back)
    assert len(results[-1].tracks) == 20
    assert all(each.last_seen == result.stamp for result in results for each in result.changed)


def test_more_in_view_than_max_tracks_do_not_take_turns():
    pipeline = Pipeline(replace(IN_ODOM, max_tracks=3))
    results = play(pipeline, simulate(SENSOR, lambda _: room(*RING), 3))
    assert (ids(results), pipeline.statistics.dropped["max_tracks"]) == ({1, 2, 3}, 1)
    assert len(pipeline.inventory()[1]) == 4


@pytest.mark.parametrize(("keeps", "listed"), [(True, 6000), (False, 5500)])
def test_only_an_inventory_remembers_without_limit(keeps, listed):
    pipeline = with_landmarks(6000, Pipeline(IN_ODOM, keeps_inventory=keeps))
    assert len(pipeline.inventory()[1]) == listed
