import copy
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from circle_fit_ros import Config
from circle_fit_ros.offline.cells import seconds
from circle_fit_ros.pipeline import Pipeline
from test.offline.bags import drive, read, read_rows, write_ros2

# Files with these columns are stored: the list may grow at its end, and change in no other way.
COLUMNS = (
    "stamp,frame,id,x,y,radius,probability,z,vx,vy,rmse,arc_start,arc_span,beam_count,refined,"
    "var_x,cov_xy,cov_xr,var_y,cov_yr,var_r,last_seen,lap,ended"
)


@pytest.mark.parametrize("track", [False, True])
def test_rows_are_the_pipelines_results_to_the_last_bit(track, bag, circle_fit, tmp_path):
    switch = "--track" if track else "--no-track"
    circle_fit(bag, "--target-frame", "odom", switch, "--csv", tmp_path / "out.csv")
    pipeline, expected = Pipeline(Config(target_frame="odom", track=track)), []
    results = []
    for time, topic, message in read(bag)[0]:
        if topic == "/scan":
            results += pipeline.push(message, time / 1e9)
        else:
            pipeline.add_transforms(message, topic == "/tf_static")
            results += pipeline.poll(time / 1e9)
    for result in results + pipeline.flush():
        circles = result.tracked.changed if track else result.circles
        expected += [(result.stamp, circle) for circle in circles]

    rows = [row for row in read_rows(tmp_path / "out.csv") if row["ended"] == "0"]
    assert ",".join(rows[0]) == COLUMNS
    for row, (stamp, circle) in zip(rows, expected, strict=True):
        assert (row.pop("frame"), row.pop("lap"), row.pop("ended")) == ("odom", "1", "0")
        assert Decimal(row.pop("stamp")) * 10**9 == stamp
        assert Decimal(row.pop("last_seen")) * 10**9 == circle.last_seen
        triangle = [float(row.pop(name)) for name in COLUMNS.split(",")[15:21]]
        assert triangle == [circle.covariance[index] for index in (0, 1, 2, 4, 5, 8)]
        assert all(float(cell) == getattr(circle, name) for name, cell in row.items())


@given(st.integers(-(2**31) * 10**9, 2**31 * 10**9))
def test_stamps_are_exact(stamp):
    assert Decimal(seconds(stamp).decode()) * 10**9 == stamp


@pytest.mark.parametrize(
    ("frame", "marked"),
    [
        *((frame, False) for frame in ("laser", "/r1/lidar_2", "маяк", "", 'a,"b"\nc', "marker")),
        *((frame, True) for frame in ("=1+1", "+a", "-a", "@a", "\t=1", " =1", "'a", "/2")),
        *((frame, True) for frame in ("007", "1e5", "1-2", "TRUE", "mar1", "Sept 2")),
    ],
)
def test_frames_stay_text(frame, marked, circle_fit, tmp_path):
    time, topic, scan = copy.deepcopy(drive()[2])
    scan.header.frame_id = frame
    circle_fit(write_ros2(tmp_path / "bag", [(time, topic, scan)]), "--csv", tmp_path / "out.csv")
    assert {row["frame"] for row in read_rows(tmp_path / "out.csv")} == {"'" * marked + frame}
