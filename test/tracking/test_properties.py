from dataclasses import replace

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.tracking_rig import IN_ODOM, play, scan_message, tf_message
from circle_fit_ros.pipeline import Pipeline
from test.tracking.scenes import OTHER, POLE, SENSOR, room

SCAN = SENSOR.scan(room(POLE, OTHER), np.random.default_rng(0))
FLOATS = st.floats(width=32)
HEADER_FIELDS = [
    *("angle_min", "angle_increment", "time_increment", "scan_time", "range_min", "range_max")
]
CONFIGS = st.builds(
    replace,
    st.just(IN_ODOM),
    target_frame=st.sampled_from(["odom", ""]),
    sweep_direction=st.sampled_from(["unknown", "reverse"]),
    refine=st.booleans(),
    min_probability=st.sampled_from([IN_ODOM.min_probability, 0]),
    min_radius=st.sampled_from([IN_ODOM.min_radius, 0]),
    max_radius=st.sampled_from([IN_ODOM.max_radius, 100]),
    max_tracks=st.sampled_from([IN_ODOM.max_tracks, 1]),
)


@st.composite
def ranges(draw):
    """Mostly the room, so that there are circles to track, at any scale and partly spoilt."""
    scale = draw(st.just(1.0) | st.floats(0.01, 1e5))
    kept = scale * SCAN.ranges[: draw(st.sampled_from([SENSOR.beams, 400, 1, 0]))]
    spoilt = np.array(draw(st.lists(FLOATS, max_size=30)), np.float32)
    start = draw(st.integers(0, len(kept)))
    return np.concatenate([kept[:start], spoilt, kept[start + len(spoilt) :]])


STEPS = st.tuples(
    st.sampled_from([0, -1, 4.9, 5.4, 5.5, 5.6, 2**31 - 1]) | st.floats(5, 8),
    st.dictionaries(st.sampled_from(HEADER_FIELDS), FLOATS | st.floats(-7, 7), max_size=2),
    st.just(SCAN.ranges) | ranges(),
    st.just((0, 0, 0, 0, 0, 0, 1)) | st.tuples(*[st.sampled_from([0.0, 1.0]) | FLOATS] * 7),
    st.integers(1, 4),
)


@settings(max_examples=200)
@given(CONFIGS, st.lists(STEPS, max_size=6))
def test_any_scans_and_transforms_give_finite_results(config, steps):
    events, confirming = [], (5, {}, SCAN.ranges, (0, 0, 0, 0, 0, 0, 1), 4)
    for start, fields, values, pose, repeats in [confirming, *steps]:
        for stamp in start + np.arange(repeats) / 10:
            message = replace(scan_message(SCAN, stamp, duration=0.05), ranges=values, **fields)
            events.append((0, "/tf", tf_message("odom", "laser", stamp, pose[:3], pose[3:])))
            events.append((0, "/scan", message))
    pipeline = Pipeline(config)
    for result in play(pipeline, events):
        assert len(result.tracks) <= config.max_tracks
        for circle in result.circles + result.tracks:
            assert np.isfinite(np.hstack(circle)).all()
            assert circle.radius > 0
            assert min(circle.covariance[::4]) >= 0
    for landmarks in pipeline.inventory().values():
        assert np.isfinite(np.array(landmarks, float)).all()
    assert pipeline.statistics.scans + pipeline.statistics.skipped.total() == len(events) / 2
