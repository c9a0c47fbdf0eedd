from dataclasses import replace

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.tracking import IN_ODOM
from benchmarks.tracking_rig import play, scan_message, tf_message
from circle_fit_ros.pipeline import Pipeline
from test.tracking.test_tracker import OTHER, POLE, SENSOR, room

SCAN = SENSOR.scan(room(POLE, OTHER), np.random.default_rng(0))
FLOATS = st.floats(width=32)


@settings(max_examples=60)
@given(
    st.lists(
        st.tuples(
            st.sampled_from([0, 4.9, 5.4, 5.5, 5.6, 2**31 - 1]),
            st.dictionaries(
                st.sampled_from(["angle_min", "angle_increment", "time_increment", "range_max"]),
                FLOATS,
                max_size=2,
            ),
            st.tuples(*[st.sampled_from([0.0, 1.0]) | FLOATS] * 7),
        ),
        max_size=6,
    ),
    st.sampled_from(["unknown", "reverse"]),
)
def test_any_headers_and_transforms_give_finite_results(steps, direction):
    events = []
    for stamp, fields, pose in [(5 + i / 10, {}, (0, 0, 0, 0, 0, 0, 1)) for i in range(4)] + steps:
        events.append((0, "/tf", tf_message("odom", "laser", stamp, pose[:3], pose[3:])))
        events.append((0, "/scan", replace(scan_message(SCAN, stamp, duration=0.05), **fields)))
    pipeline = Pipeline(replace(IN_ODOM, sweep_direction=direction))
    for result in play(pipeline, events):
        assert all(np.isfinite(np.hstack(each)).all() for each in result.circles + result.tracks)
    assert pipeline.statistics.scans + pipeline.statistics.skipped.total() == len(events) / 2
