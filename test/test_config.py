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
