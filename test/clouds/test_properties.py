"""No cloud, however odd, breaks the pipeline or gives a circle that is not sound."""

import numpy as np
import pytest

from benchmarks.inputs_rig import cloud_message
from benchmarks.tracking_rig import IN_ODOM, tf_message
from circle_fit_ros.pipeline import Pipeline, Result

ODD = [np.nan, np.inf, -np.inf, 0, -0.0, 1e-30, 3e38, -1e6, 1]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(40))
def test_any_points_give_a_result(seed):
    rng = np.random.default_rng(seed)
    count = int(rng.choice([1, 2, 3, 12, 300, 5000]))
    points = rng.normal(size=(count, 3)) * rng.choice([0, 0.01, 1, 1, 30, 1e5], 3)
    points = np.round(points + rng.choice([0, -1, 5], 3), rng.choice([0, 2, 9]))
    odd = rng.random(points.shape) < rng.choice([0, 0.1, 0.9])
    points[odd] = rng.choice(ODD, odd.sum())
    pipeline = Pipeline(IN_ODOM)
    pipeline.explain = True
    turn = rng.normal(size=4) if seed % 2 else (0, 0, 0, 1)
    pipeline.add_transforms(tf_message("odom", "lidar", 0, turn=turn), static=True)
    (result,) = pipeline.push(cloud_message(points), 0)
    assert isinstance(result, Result)
    for circle in result.circles + result.doubtful:
        assert np.isfinite([circle.x, circle.y, circle.radius, *circle.covariance]).all()
        assert 0 <= circle.probability <= 1
