import math

import numpy as np
import pytest

from circle_fit_ros import Config
from circle_fit_ros.config import PARAMETERS


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        ({"max_radius": "1"}, "max_radius must be a number"),
        ({"max_radius": True}, "max_radius must be a number"),
        ({"max_radius": math.nan}, "max_radius must be between"),
        ({"transform_timeout": -1}, "transform_timeout must be between 0 and 10 s"),
        ({"track": 1}, "track must be true or false"),
        ({"max_tracks": 2.5}, "max_tracks must be a whole number"),
        ({"target_frame": 3}, "target_frame must be text"),
        ({"target_frame": "/"}, "target_frame must name a frame"),
        ({"sweep_direction": "left"}, "one of unknown, forward, reverse"),
        ({"min_radius": 0.6}, "must be below max_radius"),
        ({"min_range": 2, "max_range": 1}, "must be below max_range"),
        ({"min_height": 1, "max_height": 0}, "must be below max_height"),
        ({"scan_topics": [1]}, "each of scan_topics must be text"),
        ({"cloud_topics": ["scan"]}, "name 'scan' more than once"),
        ({"scan_topics": list(map(str, range(129)))}, "at most 128"),
        ({"initial_pose": 1.0}, "initial_pose must be a list"),
        ({"initial_pose": [1, 2]}, "must be x, y and yaw"),
        ({"initial_pose": [1, 2, math.inf]}, "must hold finite numbers"),
        ({"dock_posts": [0, 1]}, "two or more posts"),
        ({"base_frame": ""}, "base_frame must name a frame"),
        ({"expected_radius": 0.9}, "must lie between min_radius"),
    ],
)
def test_a_bad_value_is_refused_with_the_reason(values, reason):
    with pytest.raises(ValueError, match=reason):
        Config(**values)


def test_numbers_become_the_declared_type():
    config = Config(max_radius=1, min_radius=np.float32(0.25), max_tracks=np.int64(3))
    for parameter in PARAMETERS:
        wanted = tuple if parameter.is_list else parameter.type
        assert type(getattr(config, parameter.name)) is wanted


@pytest.mark.parametrize("empty", [[], None, [""], ""])
def test_a_list_is_empty_however_ros_users_write_that(empty):
    assert Config(scan_topics=empty, dock_posts=empty) == Config(scan_topics=())


def test_lists_become_tuples_and_one_name_is_a_list():
    config = Config(cloud_topics="points", initial_pose=np.array([1, 2, 0]))
    assert (config.cloud_topics, config.initial_pose) == (("points",), (1.0, 2.0, 0.0))
    assert hash(config) == hash(Config(cloud_topics=["points"], initial_pose=[1, 2, 0]))
