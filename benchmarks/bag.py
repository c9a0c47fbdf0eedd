"""From bag to CSV: `circle-fit` against rosbags with the baseline, and its memory on a long bag.

Run with `python -m benchmarks.bag`. Both sides are whole processes, start-up included.
"""

import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from rosbags.rosbag2 import Writer

from benchmarks.recordings import RECORDINGS, read_messages
from benchmarks.timing import best_times, print_table
from circle_fit_ros.messages.parts import set_time
from circle_fit_ros.offline.demo import scan_message
from circle_fit_ros.offline.typestore import LASER_SCAN, TYPES
from circle_fit_ros.simulation import SENSORS, random_room

SCANS = 20_000
SENSOR = SENSORS["hokuyo"]
ROOMS, SCANS_A_ROOM = 50, 4

BASELINE = """
import sys
from pathlib import Path
from rosbags.highlevel import AnyReader
from benchmarks.baseline import detect

with AnyReader([Path(sys.argv[1])]) as reader:
    for connection, _, data in reader.messages():
        m = reader.deserialize(data, connection.msgtype)
        detect(m.ranges, m.angle_min, m.angle_increment, m.range_min, m.range_max)
"""
# The peak that the kernel reports to a parent is never less than the parent's own.
COMMAND = """
import re, sys
from pathlib import Path
from circle_fit_ros.offline.command import main

status = main(sys.argv[1:])
print(re.search(r"VmHWM:\\s*(\\d+)", Path("/proc/self/status").read_text())[1])
sys.exit(status)
"""


def simulated_scans() -> list[Any]:
    """From random rooms with ten cylinders each."""
    rng = np.random.default_rng(2024)
    rooms = [random_room(rng) for _ in range(ROOMS)]
    scans = (SENSOR.scan(room, rng) for room in rooms for _ in range(SCANS_A_ROOM))
    return [scan_message(0, "laser", scan) for scan in scans]


def write_bag(path: Path, messages: list[Any], scans: int) -> Path:
    """A sqlite3 bag of these scans, over and over, with stamps that keep rising."""
    with Writer(path, version=9) as writer:
        connection = writer.add_connection("/scan", LASER_SCAN, typestore=TYPES)
        for index in range(scans):
            time = 1_700_000_000 * 10**9 + index * round(1e9 / SENSOR.rate)
            message = messages[index % len(messages)]
            set_time(message.header.stamp, time)
            writer.write(connection, time, TYPES.serialize_cdr(message, LASER_SCAN))
    return path


def python(code: str, *arguments: str | Path) -> str:
    root = Path(__file__).parents[1]
    # At the end of the path, so that the source tree does not hide an installed package.
    prelude = f"import sys; sys.path = [*sys.path[1:], {str(root)!r}]\n"
    command = [sys.executable, "-c", prelude + code, *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def to_csv(bag: Path) -> float:
    """Run the command, and return its peak memory in MB."""
    printed = python(COMMAND, bag, "--csv", bag.with_suffix(".csv"), "--force")
    return int(printed.split()[-1]) / 1024


def throughput() -> None:
    """Print the time from bag to CSV beside that of rosbags with the baseline."""
    sources = {"simulated rooms": simulated_scans()}
    if RECORDINGS.is_dir():
        sources["racecar-40hz, repeated"] = read_messages("racecar-40hz", "/scan")
    rows = []
    for name, messages in sources.items():
        with TemporaryDirectory() as folder:
            bag = write_bag(Path(folder, "bag"), messages, SCANS)
            jobs = partial(to_csv, bag), partial(python, BASELINE, bag)
            ours, theirs = best_times(*jobs, rounds=3)
        rows.append([name, f"{ours:.2f}", f"{theirs:.2f}", f"{theirs / ours:.1f}"])
    title = f"{SCANS:,} scans of {SENSOR.beams:,} beams"
    print_table([title, "circle-fit --csv (s)", "rosbags and baseline (s)", "Times as fast"], rows)


def memory() -> None:
    """Print the command's peak memory on the usual bag and on one ten times as long."""
    messages, rows = simulated_scans(), []
    for scans in SCANS, 10 * SCANS:
        with TemporaryDirectory() as folder:
            rows.append((scans, to_csv(write_bag(Path(folder, "bag"), messages, scans))))
    print_table(
        ["Scans", "Peak memory (MB)", "Ratio"],
        [[f"{scans:,}", f"{peak:.1f}", f"{peak / rows[0][1]:.3f}"] for scans, peak in rows],
    )


def main() -> None:
    throughput()
    memory()


if __name__ == "__main__":
    main()
