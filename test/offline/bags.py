"""Bags of every kind, written by rosbags and by the reference MCAP library."""

import csv
import itertools
import sys
from functools import cache

import pytest
from rosbags import rosbag1, rosbag2
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin

from circle_fit_ros.offline.demo import Demo
from circle_fit_ros.offline.recording import Bags
from circle_fit_ros.offline.typestore import TYPES

SCANS = 40
COMMAND = sys.executable, "-m", "circle_fit_ros.offline"


@cache
def drive(scans=SCANS):
    """The start of the demo, as (time, topic, message)."""
    messages = itertools.islice(Demo().messages(["/scan"], transforms=True), 1 + 2 * scans)
    return tuple((time, topic, message) for time, _, topic, message in messages)


def scans_only(messages):
    return [entry for entry in messages if entry[1] == "/scan"]


def on_topic(topic, messages):
    return [(time, topic, message) for time, _, message in messages]


def read(*paths, topic=None, transforms=True):
    """The messages of a recording, as (time, topic, message), and the damage that it has."""
    bags = Bags(*paths)
    messages = bags.messages([topic or bags.only_topic()], transforms)
    return [(time, name, message) for time, _, name, message in messages], bags.damage


def _write(writer, messages, serialize):
    connections = {}
    with writer:
        for time, topic, message in messages:
            name = message.__msgtype__
            if topic not in connections:
                connections[topic] = writer.add_connection(topic, name, typestore=TYPES)
            if time is not None:
                writer.write(connections[topic], time, serialize(message, name))
    return writer.path


def write_ros1(path, messages, compression=None):
    writer = rosbag1.Writer(path)
    writer.chunk_threshold = 10_000
    if compression:
        writer.set_compression(writer.CompressionFormat[compression])
    return _write(
        writer, messages, lambda m, name: TYPES.cdr_to_ros1(TYPES.serialize_cdr(m, name), name)
    )


def write_ros2(path, messages, storage="SQLITE3", compression="NONE"):
    """A message whose time is None declares its topic and no more."""
    writer = rosbag2.Writer(path, version=9, storage_plugin=StoragePlugin[storage])
    writer.set_compression(CompressionMode[compression], CompressionFormat.ZSTD)
    return _write(writer, messages, TYPES.serialize_cdr)


def write_mcap(path, messages, compression="NONE", indexed=True, **options):
    mcap = pytest.importorskip("mcap.writer")
    if not indexed:
        options |= {"index_types": mcap.IndexType.NONE, "use_statistics": False}
        options |= {"repeat_channels": False, "repeat_schemas": False, "use_summary_offsets": False}
    with path.open("wb") as file:
        writer = mcap.Writer(file, 10_000, mcap.CompressionType[compression], **options)
        writer.start("ros2")
        channels = {}
        for time, topic, message in messages:
            name = message.__msgtype__
            if topic not in channels:
                schema = writer.register_schema(name, "unknown", b"")
                channels[topic] = writer.register_channel(topic, "cdr", schema)
            writer.add_message(channels[topic], time, TYPES.serialize_cdr(message, name), time)
        writer.finish()
    return path


def write_split(path, messages):
    """A folder of eleven files, so that their order by name is not their order in time."""
    names = [f"{path.name}_{index}.db3" for index in range(11)]
    size = -(-len(messages) // len(names))
    write_ros2(path, messages)
    (path / f"{path.name}.db3").unlink()
    for index, name in enumerate(names):
        part = write_ros2(path.with_name(f"part{index}"), messages[index * size :][:size])
        storage_file(part).rename(path / name)
    metadata = path / "metadata.yaml"
    metadata.write_text(metadata.read_text().replace(f"- {path.name}.db3", f"  {names}", 1))
    return path


def storage_file(bag):
    """The one file that holds a bag's messages."""
    if bag.is_file():
        return bag
    (file,) = (path for path in bag.iterdir() if path.name != "metadata.yaml")
    return file


FORMATS = {
    "ros1": write_ros1,
    "ros1-bz2": lambda *both: write_ros1(*both, "BZ2"),
    "ros1-lz4": lambda *both: write_ros1(*both, "LZ4"),
    "sqlite": write_ros2,
    "sqlite-bare": lambda *both: storage_file(write_ros2(*both)),
    "sqlite-zstd-file": lambda *both: write_ros2(*both, compression="FILE"),
    "sqlite-zstd-file-bare": lambda *both: storage_file(write_ros2(*both, compression="FILE")),
    "sqlite-zstd-message": lambda *both: write_ros2(*both, compression="MESSAGE"),
    "mcap": lambda *both: write_ros2(*both, "MCAP"),
    "mcap-zstd-file": lambda *both: write_ros2(*both, "MCAP", "FILE"),
    "mcap-bare": write_mcap,
    "mcap-zstd": lambda *both: write_mcap(*both, "ZSTD"),
    "mcap-lz4": lambda *both: write_mcap(*both, "LZ4"),
    "mcap-unchunked": lambda *both: write_mcap(*both, use_chunking=False),
    "mcap-no-summary": lambda *both: write_mcap(*both, indexed=False),
}


def read_rows(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def contents(folder):
    """Every file under a folder, with its bytes."""
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}
