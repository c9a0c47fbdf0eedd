"""Any layout of a PointCloud2 gives the same points, and a malformed one names its fault."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.inputs_rig import PADDED, cloud_message
from circle_fit_ros.clouds.cloud import read_cloud
from circle_fit_ros.pipeline import Pipeline, Result, Skip

POINTS = np.random.default_rng(0).uniform(-5, 5, (60, 3)).astype(np.float32)
POINTS[7] = np.nan
BRIGHTNESS = np.arange(60)
MESSAGE = cloud_message(POINTS)


@pytest.mark.parametrize(("rows", "row_padding"), [(1, 0), (4, 0), (4, 13)])
@pytest.mark.parametrize(
    "layout",
    [
        PADDED,
        [("ring", "<u2"), ("z", "<f4"), ("intensity", "u1"), ("y", "<f4"), ("x", "<f4")],
        [("x", "<f8"), ("y", "<f8"), ("z", "<f8"), ("intensity", "<u2")],
        [("x", ">f4"), ("y", ">f8"), ("z", ">f4"), ("intensity", ">i4")],
    ],
)
def test_every_layout_gives_the_same_points(layout, rows, row_padding):
    shape = {"layout": np.dtype(layout), "rows": rows, "row_padding": row_padding}
    cloud = read_cloud(cloud_message(POINTS, intensity=BRIGHTNESS, **shape))
    np.testing.assert_array_equal(cloud.points.T, POINTS)
    np.testing.assert_array_equal(cloud.intensity, BRIGHTNESS)


def test_only_x_and_y_are_needed():
    cloud = read_cloud(cloud_message(POINTS, layout=np.dtype([("x", "f4"), ("y", "f4")])))
    assert cloud.is_one_layer()
    assert cloud.intensity is None


@pytest.mark.parametrize("row_step", [0, 10**6])
def test_a_row_step_that_a_filter_left_stale_is_ignored(row_step):
    cloud = read_cloud(replace(MESSAGE, row_step=row_step, data=MESSAGE.data.tobytes()))
    np.testing.assert_array_equal(cloud.points.T, POINTS)


def with_x(**changes):
    return {"fields": [replace(MESSAGE.fields[0], **changes), *MESSAGE.fields[1:]]}


@pytest.mark.parametrize(
    ("changes", "cause", "detail"),
    [
        ({"width": 10**9}, "too many points", "over the limit of 4,000,000"),
        ({"data": MESSAGE.data[:-1]}, "bad cloud", "need 1,920 bytes, and it has 1,919"),
        ({"point_step": 0}, "bad cloud", "beyond the point_step"),
        (with_x(name="u"), "bad cloud", "needs the fields x and y"),
        (with_x(datatype=99), "bad cloud", "unknown datatype 99"),
        (with_x(datatype=3), "bad cloud", "not in metres"),
    ],
)
def test_a_malformed_cloud_is_skipped_with_the_cause(changes, cause, detail):
    (skip,) = Pipeline().push(replace(MESSAGE, **changes), 0, "/points")
    assert isinstance(skip, Skip)
    assert (skip.cause, skip.topic) == (cause, "/points")
    assert detail in skip.detail


@pytest.mark.parametrize("fill", [np.nan, np.inf, 0.0])
@pytest.mark.parametrize("count", [0, 1, 5000])
def test_a_cloud_with_no_returns_has_no_circles(count, fill):
    message = replace(cloud_message(np.full((count or 1, 3), fill)), width=count)
    (result,) = Pipeline().push(message, 0)
    assert isinstance(result, Result)
    assert result.circles == []
