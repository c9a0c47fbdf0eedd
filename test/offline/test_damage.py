import os
import sqlite3
from contextlib import closing, suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from circle_fit_ros.offline.errors import CommandError
from test.offline.bags import (
    FORMATS,
    contents,
    drive,
    read,
    read_rows,
    storage_file,
    write_mcap,
    write_ros1,
    write_split,
)

LONG = 150  # scans: several of zstd's blocks, of which only whole ones can be read


@pytest.fixture
def rows_of(circle_fit, tmp_path):
    """The rows that a bag gives. With a cause, they must be partial for that cause."""

    def run(bag, cause=None):
        outcome = circle_fit(bag, "--csv", tmp_path / "out.csv")
        if cause:
            assert outcome.status == 3 and outcome.fails_with("partial", cause), outcome
            assert "PARTIAL" in outcome.out
        (path,) = tmp_path.glob("*.csv")
        assert path.name == ("out.partial.csv" if cause else "out.csv")
        rows = read_rows(path)
        path.unlink()
        return rows

    return run


def overwrite(path, offset, data):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(data)


def is_start(rows, whole, least):
    return least * len(whole) < len(rows) < len(whole) and rows == whole[: len(rows)]


@pytest.mark.parametrize("name", FORMATS)
def test_a_truncated_bag_gives_its_results_up_to_the_cut(name, rows_of, tmp_path):
    bag = FORMATS[name](tmp_path / "bag", drive(LONG))
    whole, file = rows_of(bag), storage_file(bag)
    os.truncate(file, int(0.7 * file.stat().st_size))
    before = contents(tmp_path)
    assert is_start(rows_of(bag, "truncated"), whole, 0.25)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", ["gazebo-pillars", "neato-moving", "lds02-mcap", "old-index.bag"])
def test_nearly_all_before_a_cut_is_recovered_from_a_recording(name, recordings, tmp_path):
    source, cut = storage_file(recordings / name), tmp_path / "cut"
    whole = len(read(source, topic="/scan", transforms=False)[0])
    for share in 0.4, 0.9:
        cut.write_bytes(source.read_bytes()[: int(share * source.stat().st_size)])
        scans, (damage,) = read(cut, topic="/scan", transforms=False)
        assert "truncated" in damage
        assert len(scans) / whole == pytest.approx(share, abs=0.04)


def test_an_unindexed_bag_gives_all_it_has_and_the_remedy(rows_of, tmp_path):
    bag = write_ros1(tmp_path / "run.bag.active", drive())
    whole = rows_of(bag)
    overwrite(bag, bag.read_bytes().index(b"index_pos=") + len("index_pos="), bytes(8))
    assert rows_of(bag, "rosbag reindex") == whole


def test_a_folder_without_metadata_gives_all_it_has_and_the_remedy(rows_of, tmp_path):
    bag = write_split(tmp_path / "bag", drive())
    whole = rows_of(bag)
    (bag / "metadata.yaml").unlink()
    assert rows_of(bag, "ros2 bag reindex") == whole


def test_a_missing_part_ends_the_results(rows_of, tmp_path):
    bag = write_split(tmp_path / "bag", drive())
    whole = rows_of(bag)
    (bag / "bag_6.db3").unlink()
    assert is_start(rows_of(bag, "bag_6.db3 is missing"), whole, 0.4)


@pytest.mark.parametrize("name", ["ros1", "ros1-bz2", "sqlite-bare", "mcap-lz4", "mcap-unchunked"])
def test_a_hole_ends_the_results(name, rows_of, tmp_path):
    bag = FORMATS[name](tmp_path / "bag", drive(LONG))
    whole = rows_of(bag)
    overwrite(bag, bag.stat().st_size // 2 // 4096 * 4096, bytes(8192))
    # Without a checksum, the scan in which the hole begins may still look like a scan.
    rows = rows_of(bag, "damaged")
    assert is_start([row for row in rows if row["stamp"] != rows[-1]["stamp"]], whole, 0.3)


def test_a_checksum_catches_one_changed_range(rows_of, tmp_path):
    bag = write_mcap(tmp_path / "bag", drive())
    whole = rows_of(bag)
    overwrite(bag, bag.read_bytes().index(drive()[60][2].ranges.tobytes()), b"1234")
    assert is_start(rows_of(bag, "checksum"), whole, 0.5)


def test_a_garbled_message_ends_the_results(bag, rows_of):
    whole = rows_of(bag)
    with closing(sqlite3.connect(storage_file(bag))) as database, database:
        database.execute("UPDATE messages SET data = substr(data, 1, 100) WHERE id = 41")
    assert is_start(rows_of(bag, "damaged"), whole, 0.4)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (None, "does not exist"),
        (b"", "is empty"),
        (b"stamp,x,y\n", "is not a bag"),
        (b"#ROSRECORD V1.2\n", "rosbag fix"),
        (b"#ROSBAG V2.0\n", "truncated"),
        (b"\x89MCAP0\r\n", "truncated"),
        (b"SQLite format 3\0", "damaged"),
    ],
)
def test_a_useless_file_gets_one_line_and_no_output(data, cause, circle_fit, tmp_path):
    if data is not None:
        (tmp_path / "run.bag").write_bytes(data)
    before = contents(tmp_path)
    assert circle_fit(tmp_path / "run.bag", "--csv", tmp_path / "a.csv").fails_with(
        "run.bag", cause
    )
    assert contents(tmp_path) == before


def test_a_folder_that_is_no_bag(circle_fit, tmp_path):
    assert circle_fit(tmp_path).fails_with("is not a bag")


@pytest.mark.parametrize("name", ["ros1", "ros1-lz4", "sqlite-bare", "mcap-bare", "mcap-unchunked"])
def test_any_damage_is_read_past_or_reported(name, tmp_path):
    path = FORMATS[name](tmp_path / "bag", drive(6))
    sound = path.read_bytes()

    @settings(max_examples=100)
    @given(st.integers(0, len(sound)), st.binary(max_size=12), st.booleans())
    def check(offset, noise, cut):
        path.write_bytes(sound[:offset] + noise + (b"" if cut else sound[offset + len(noise) :]))
        with suppress(CommandError):
            assert len(read(path)[0]) <= len(drive(6))

    check()
