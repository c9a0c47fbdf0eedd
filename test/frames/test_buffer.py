import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytransform3d import rotations, transformations
from pytransform3d.transform_manager import TransformManager

from circle_fit_ros.frames.buffer import KEPT_SAMPLES, MAX_FRAMES, MAX_SAMPLES, TransformBuffer
from circle_fit_ros.frames.clock import SECOND
from circle_fit_ros.geometry.pose import Pose

EPOCH = 1_700_000_000 * SECOND
MS = SECOND // 1000


def as_pose(pq):
    x, y, z, qw, qx, qy, qz = pq
    return Pose(x, y, z, qx, qy, qz, qw)


def random_pq(rng):
    return np.r_[rng.normal(size=3), rotations.random_quaternion(rng)]


def buffer_with(samples):
    """odom to base, at (milliseconds, x)."""
    buffer = TransformBuffer()
    for time, x in samples:
        buffer.add("odom", "base", EPOCH + time * MS, Pose(x))
    return buffer


def x_at(buffer, time):
    chain, stamp = buffer.chain("odom", "base"), EPOCH + time * MS
    return None if chain.lacking(stamp, stamp) else chain.at(stamp).x


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(0, 2**32), st.floats(0, 1))
def test_random_trees_agree_with_pytransform3d(seed, fraction):
    rng = np.random.default_rng(seed)
    buffer, oracle = TransformBuffer(), TransformManager()
    offset = round(fraction * 100 * MS)
    for index in range(1, 8):
        parent, child = f"f{rng.integers(index)}", f"f{index}"
        start, end = random_pq(rng), random_pq(rng)
        if rng.random() < 0.4:
            buffer.add(parent, child, 0, as_pose(start), True)
            expected = start
        else:
            buffer.add(parent, child, EPOCH, as_pose(start))
            buffer.add(parent, child, EPOCH + 100 * MS, as_pose(end))
            expected = transformations.pq_slerp(start, end, offset / (100 * MS))
        oracle.add_transform(child, parent, transformations.transform_from_pq(expected))
    source, target = (f"f{index}" for index in rng.choice(8, 2, replace=False))
    point = rng.normal(size=3)

    pose = buffer.chain(target, source).at(EPOCH + offset)

    expected = oracle.get_transform(source, target) @ np.r_[point, 1]
    assert pose.apply(*point) == pytest.approx(expected[:3], abs=1e-9)
    assert pose.inverse().apply(*expected[:3]) == pytest.approx(point, abs=1e-9)


def test_a_link_is_known_only_between_its_samples():
    buffer = buffer_with([(0, 0.0), (100, 1.0)])
    assert [x_at(buffer, time) for time in (-1, 0, 25, 100, 101)] == [None, 0, 0.25, 1, None]


def test_samples_may_come_out_of_order_or_twice():
    buffer = buffer_with([(0, 0.0), (200, 2.0), (100, 9.0), (100, 5.0)])
    assert x_at(buffer, 50) == 2.5


def test_leading_slashes_do_not_matter():
    buffer = TransformBuffer()
    buffer.add("/world", "/laser", 0, Pose(1.0), True)
    assert buffer.chain("world", "laser").at(EPOCH).x == 1
    assert buffer.chain("/world", "/laser").at(EPOCH).x == 1


def test_a_slow_fixed_link_holds_for_two_periods():
    buffer = buffer_with([(0, 3.0), (500, 3.0)])
    assert [x_at(buffer, time) for time in (-1100, -900, 1400, 1600)] == [None, 3, 3, None]


@pytest.mark.parametrize("samples", [[(500, 3.0)], [(0, 2.0), (500, 3.0)], [(480, 3), (500, 3)]])
def test_other_links_are_not_held(samples):
    assert x_at(buffer_with(samples), 510) is None


def drive(start, end, speed=1.0):
    return [(time, speed * time) for time in range(start, end + 1, 20)]


def feed(buffer, samples):
    for time, x in samples:
        buffer.add("odom", "base", EPOCH + time * MS, Pose(x))


@pytest.mark.parametrize("late", [[4400], [100], [-60_000], [3000, 3020, 3040, 3060]])
def test_late_samples_change_no_other_lookup(late):
    buffer = buffer_with(drive(0, 5000) + [(time, float(time)) for time in late])
    assert [x_at(buffer, time) for time in (-10, 10, 4810, 5000)] == [None, 10, 4810, 5000]


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(0, 2**32))
def test_the_order_of_arrival_does_not_matter(seed):
    rng = np.random.default_rng(seed)
    times, xs = np.arange(0, 4001, 20), rng.normal(size=201)
    delays = rng.uniform(0, 3000, 201) * (rng.random(201) < 0.3)
    buffer = buffer_with([(int(times[i]), xs[i]) for i in np.argsort(times + delays)])
    asked = rng.integers(0, 4000, 20).tolist()
    assert [x_at(buffer, time) for time in asked] == pytest.approx(np.interp(asked, times, xs))


@pytest.mark.parametrize(("wild", "later"), [(3_600_000, 1020), (3000, 1060)])
def test_a_stamp_far_ahead_is_dropped_once_the_link_goes_on(wild, later):
    buffer = buffer_with([*drive(0, 1000), (wild, 0.0), *drive(1020, later)])
    assert [x_at(buffer, time) for time in (10, later, later + 10)] == [10, later, None]


@pytest.mark.parametrize("length", [2000, 60_000])
@pytest.mark.parametrize("early", [0, 100, 1000, 2500])
def test_a_new_lap_has_only_its_own_samples(length, early):
    """`early` milliseconds of its transforms come before the lap is confirmed."""
    early = min(early, length - 200)
    buffer = buffer_with([*drive(0, length), (length - 700, 0.0)])
    feed(buffer, drive(0, early - 20, speed=-1))
    buffer.begin_lap(EPOCH + length * MS, EPOCH)
    feed(buffer, drive(early, early + 100, speed=-1))
    assert [x_at(buffer, time) for time in (10, early + 110)] == [-10, None]


def test_the_last_laps_stragglers_do_not_reach_the_next():
    buffer = buffer_with(drive(0, 4900))
    buffer.begin_lap(EPOCH + 5000 * MS, EPOCH)
    feed(buffer, drive(4920, 5000) + drive(0, 100, speed=-1))
    assert [x_at(buffer, time) for time in (10, 110)] == [-10, None]


def test_a_link_that_goes_back_for_good_starts_afresh_by_itself():
    buffer = buffer_with(drive(3_600_000, 3_601_000) + drive(0, 2500))
    assert [x_at(buffer, time) for time in (10, 2510)] == [10, None]


def test_separate_trees_and_cycles_give_no_chain():
    buffer = buffer_with([(0, 0.0)])
    assert buffer.chain("map", "base") is None
    buffer.add("base", "odom", EPOCH, Pose())
    assert buffer.chain("odom", "base") is None


def test_a_frame_may_change_its_parent():
    buffer = buffer_with([(0, 0.0)])
    buffer.add("map", "base", EPOCH, Pose(2.0))
    assert buffer.chain("odom", "base") is None
    assert buffer.chain("map", "base").at(EPOCH).x == 2


@pytest.mark.parametrize(("kept", "step"), [(MAX_SAMPLES, 1), (KEPT_SAMPLES, 10)])
def test_history_is_bounded(kept, step):
    buffer = buffer_with([(time, float(time)) for time in range(0, kept * step + 10, step)])
    assert (x_at(buffer, 9), x_at(buffer, 10)) == (None, 10)


def test_a_flood_of_frames_spares_static_and_live_ones():
    buffer = TransformBuffer()
    buffer.add("base", "laser", 0, Pose(), True)
    for index in range(2 * MAX_FRAMES):
        buffer.add("odom", f"tag{index}", EPOCH, Pose())
        buffer.add("odom", "base", EPOCH, Pose())
    assert buffer.chain("odom", "tag0") is None
    assert buffer.chain("odom", "laser") is not None


@pytest.mark.parametrize("numbers", [{"x": np.nan}, {"qz": np.inf}, {"qw": 0.0}])
def test_numbers_that_are_no_pose_are_refused(numbers):
    with pytest.raises(ValueError, match="finite numbers"):
        Pose(**numbers)
