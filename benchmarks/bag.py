"""The `circle-fit` command: against rosbags with the baseline, and each feature at two sizes.

Run with `python -m benchmarks.bag`. Times are CPU seconds of whole processes, start-up included.
"""

import argparse
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
from rosbags import rosbag1

from benchmarks.bag_drives import START, Entry, Lidar, record, straight, write_bag
from benchmarks.recordings import RECORDINGS, read_messages
from benchmarks.timing import print_table
from circle_fit_ros.messages.parts import set_time
from circle_fit_ros.offline.demo import scan_message, tf_message
from circle_fit_ros.offline.typestore import TYPES
from circle_fit_ros.simulation import CLOUD_SENSORS, SENSORS, Scene, random_room, things

SENSOR = replace(SENSORS["hokuyo"], range_max=10)
PERIOD = 25_000_000  # ns
ROOMS, SCANS_A_ROOM = 50, 4
# The avenue repeats itself, so that a long drive needs only one stretch simulated.
STRETCH, TREES_A_STRETCH, STEPS_A_STRETCH = 5.0, 6, 100
DOCK = (2.5, 0.85), (2.5, 1.15)
SCANS_A_PART = 200

BASELINE = """
from pathlib import Path
from rosbags.highlevel import AnyReader
from benchmarks.baseline import detect

with AnyReader([Path(sys.argv[1])]) as reader:
    for connection, _, data in reader.messages():
        m = reader.deserialize(data, connection.msgtype)
        detect(m.ranges, m.angle_min, m.angle_increment, m.range_min, m.range_max)
"""
COMMAND = """
from circle_fit_ros.offline.command import main
assert main(sys.argv[1:]) == 0
"""
# The peak that the kernel reports to a parent is never less than the parent's own.
COST = """
import re, time
print(time.process_time(), re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""
FEATURES = [
    ("one", ""),
    ("one", "--csv out.csv"),
    ("one", "--report out.html"),
    ("one", "--output out"),
    ("one", "--output out.mcap"),
    ("one", "--target-frame odom --csv out.csv"),
    ("one", "--target-frame odom --track --csv out.csv"),
    ("one", "--landmarks out.csv"),
    ("one", "--landmarks out.csv --report out.html"),
    ("one", "--landmarks out.csv --output out"),
    ("one", "--landmark-map map.csv --initial-pose 0 0 0 --poses out.csv"),
    ("one", "--dock-posts 0 -0.15 0 0.15 --dock-csv out.csv"),
    ("one", "--start 5 --end 6 --report out.html"),
    ("split", "--landmarks out.csv"),
    ("two", "--topic scan --topic rear --landmarks out.csv"),
    ("clouds", "--landmarks out.csv"),
]
INPUTS = {
    "one": "One lidar",
    "split": "ROS 1, in parts",
    "two": "Two lidars",
    "clouds": "VLP-16 clouds, a tenth as many",
}


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def cost(code: str, folder: str, arguments: str, rounds: int) -> Cost:
    """Of the quickest of some runs."""
    root = Path(__file__).parents[1]
    # At the end of the path, so that the source tree does not hide an installed package.
    prelude = f"import sys; sys.path = [*sys.path[1:], {str(root)!r}]\n"
    command = [sys.executable, "-c", prelude + code + COST, *arguments.split()]
    printed = (subprocess.check_output(command, cwd=folder).split() for _ in range(rounds))
    return min(Cost(float(words[-2]), int(words[-1]) / 1024) for words in printed)


def repeated(messages: list[Any], scans: int) -> Iterator[Entry]:
    """These scans, over and over, with stamps that keep rising."""
    for index in range(scans):
        time, message = START + index * PERIOD, messages[index % len(messages)]
        set_time(message.header.stamp, time)
        yield time, "/scan", message


def throughput(scans: int, rounds: int) -> None:
    """Print the time from bag to CSV beside that of rosbags with the baseline."""
    rng = np.random.default_rng(2024)
    rooms = [random_room(rng) for _ in range(ROOMS)]
    simulated = (SENSORS["hokuyo"].scan(room, rng) for room in rooms for _ in range(SCANS_A_ROOM))
    sources = {"simulated rooms": [scan_message(0, "laser", scan) for scan in simulated]}
    if RECORDINGS.is_dir():
        sources["racecar-40hz, repeated"] = read_messages("racecar-40hz", "/scan")
    rows = []
    for name, messages in sources.items():
        with TemporaryDirectory() as folder:
            write_bag(Path(folder, "bag"), repeated(messages, scans))
            ours = cost(COMMAND, folder, "bag --csv out.csv --force", rounds).seconds
            theirs = cost(BASELINE, folder, "bag", rounds).seconds
        rows.append([name, f"{ours:.2f}", f"{theirs:.2f}", f"{theirs / ours:.1f}"])
    title = f"{scans:,} scans of {SENSOR.beams:,} beams"
    print_table([title, "circle-fit --csv (s)", "rosbags and baseline (s)", "Times as fast"], rows)


def avenue(stretches: range) -> list[tuple[float, float, float]]:
    """Trees on both sides, and a dock's two posts in each stretch: x, y and radius."""
    jitter = np.random.default_rng(1).uniform(-0.3, 0.3, (TREES_A_STRETCH, 2)).tolist()
    spacing = STRETCH / TREES_A_STRETCH
    trees = [(n * spacing + dx, 2 * (-1) ** n + dy, 0.12) for n, (dx, dy) in enumerate(jitter)]
    stretch = trees + [(x, y, 0.03) for x, y in DOCK]
    return [(x + STRETCH * index, y, radius) for index in stretches for x, y, radius in stretch]


def drive(lidars: list[Lidar], steps: int, stride: int = 1) -> Iterator[Entry]:
    """Along the avenue at 2 m/s, with scans at every `stride`th step."""
    scene = sum((things.post(*each) for each in avenue(range(-3, 4))), Scene())
    path = straight((0, 0, 0), (STRETCH, 0, 0), STEPS_A_STRETCH + 1)[:-1:stride]
    stretch = list(record(scene, lidars, path, odometry=False))
    yield from stretch[: len(lidars)]
    for index, step in enumerate(range(0, steps, stride)):
        time, x = START + step * PERIOD, step * STRETCH / STEPS_A_STRETCH
        yield time, "/tf", tf_message(time, "odom", "base_link", x, 0.0, 0.0)
        for _, topic, message in stretch[(1 + index % len(path)) * len(lidars) :][: len(lidars)]:
            set_time(message.header.stamp, time)
            yield time, topic, message


def write_parts(folder: Path, entries: Iterator[Entry]) -> None:
    """As `rosbag record --split` does."""
    folder.mkdir()
    serialized = [
        (time, topic, name, TYPES.cdr_to_ros1(TYPES.serialize_cdr(message, name), name))
        for time, topic, message in entries
        if (name := message.__msgtype__)
    ]
    for start in range(0, len(serialized), 2 * SCANS_A_PART):
        connections = {}
        with rosbag1.Writer(folder / f"{start}.bag") as writer:
            for time, topic, name, data in serialized[start : start + 2 * SCANS_A_PART]:
                if topic not in connections:
                    connections[topic] = writer.add_connection(topic, name, typestore=TYPES)
                writer.write(connections[topic], time, data)


def feature_costs(scans: int, rounds: int) -> list[Cost]:
    front, rear = Lidar(SENSOR), Lidar(SENSOR, "/rear", "rear", (-0.5, 0, np.pi))
    with TemporaryDirectory() as folder:
        write_bag(Path(folder, "one"), drive([front], scans))
        write_parts(Path(folder, "split"), drive([front], scans))
        write_bag(Path(folder, "two"), drive([front, rear], scans // 2))
        write_bag(Path(folder, "clouds"), drive([Lidar(CLOUD_SENSORS["vlp16"])], scans, stride=10))
        posts = avenue(range(-2, scans // STEPS_A_STRETCH + 3))
        np.savetxt(Path(folder, "map.csv"), posts, "%.4f", ",", header="x,y,radius", comments="")
        return [cost(COMMAND, folder, f"{bag} {more} --force", rounds) for bag, more in FEATURES]


def features(scans: int, rounds: int) -> None:
    """Print each feature's cost on a drive, and on one ten times as long."""
    short, long = feature_costs(scans, rounds), feature_costs(10 * scans, rounds)
    header = ["Input", "Options", f"{scans:,} scans (s)", f"{10 * scans:,} scans (s)"]
    print_table(
        [*header, "Times the summary", "Peak memory (MB)"],
        (
            [
                INPUTS[bag],
                f"`{options}`" if options else "none: a summary",
                f"{few.seconds:.2f}",
                f"{many.seconds:.2f}",
                f"{many.seconds / long[0].seconds:.1f}",
                f"{few.megabytes:.0f}, {many.megabytes:.0f}",
            ]
            for (bag, options), few, many in zip(FEATURES, short, long, strict=True)
        ),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scans", type=int, default=2000, help="in the shorter drive")
    parser.add_argument("--rounds", type=int, default=1, help="runs of which the best counts")
    options = parser.parse_args()
    throughput(10 * options.scans, options.rounds)
    features(options.scans, options.rounds)


if __name__ == "__main__":
    main()
