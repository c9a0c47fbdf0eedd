"""Whatever the stamps do, every scan comes back exactly once."""

from collections import Counter

import numpy as np
import pytest

from benchmarks.tracking_rig import IN_ODOM, START, scan_message, tf_message
from circle_fit_ros import Config
from circle_fit_ros.pipeline import Pipeline
from circle_fit_ros.simulation import SENSORS, demo_room

SCAN = SENSORS["lds01"].scan(demo_room(), np.random.default_rng(0))
JUMPS = [-100, -1, -0.3, 0.7, 1, 100]


@pytest.mark.parametrize("config", [Config(track=True), IN_ODOM])
@pytest.mark.parametrize("seed", range(15))
def test_every_scan_comes_back_once(seed, config):
    rng, pipeline = np.random.default_rng(seed), Pipeline(config)
    errors, sent, finished = np.zeros(4), [], []  # of three sensors' clocks, and of /tf's
    for step in range(150):
        now, source = START + step / 20, int(rng.integers(4))
        if rng.random() < 0.05:
            errors[source if rng.random() < 0.5 else slice(None)] += rng.choice(JUMPS)
        stamp = now + errors[source] + (rng.random() < 0.05) * rng.choice(JUMPS)
        stamp *= rng.random() > 0.03
        if source == 3:
            pipeline.add_transforms(tf_message("odom", "laser", stamp, (step / 100, 0, 0)))
            finished += pipeline.poll(now)
        else:
            sent.append((str(source), round(stamp * 1e9)))
            finished += pipeline.push(scan_message(SCAN, stamp), now, str(source))
    finished += pipeline.flush()
    assert Counter((each.topic, each.stamp) for each in finished) == Counter(sent)
    assert pipeline.statistics.scans + pipeline.statistics.skipped.total() == len(sent)
    assert pipeline.waiting == 0
