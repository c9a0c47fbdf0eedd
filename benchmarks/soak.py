"""The node under stress, over loopback: `scripts/with-ros python -m benchmarks.soak`.

First 100,000 scans at up to 1,000 Hz, 1% of them malformed, with a target frame, tracks and both
marker topics. Then scans far too large for that rate. Fails if a limit is passed.
"""

import argparse
import math
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import rclpy
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

from benchmarks.node import LAP, OURS, SCAN_PERIOD, Contestant, lap_of_scans, scan_at, transform_at
from benchmarks.timing import print_table
from circle_fit_ros.ros.simulated_lidar import laser_scan
from circle_fit_ros.simulation import SENSORS, demo_room
from scripts.live import Network

PERIOD = 1e-3  # s
MOST_GROWTH = 5.0  # MB
LONGEST_DELAY = 1.0  # s; a queue without bound would pass it within the overload's first seconds
OVERLOAD_SCANS, OVERLOAD_BEAMS = 5000, 20_000
FAULTS: list[tuple[str, Any]] = [
    ("ranges", []),
    ("angle_min", math.nan),
    ("angle_increment", 0.0),
    ("range_max", -1.0),
]


def malformed(count: int) -> Any:
    scan = laser_scan(SENSORS["lds01"].scan(demo_room(), np.random.default_rng(count)), 0)
    setattr(scan, *FAULTS[count % len(FAULTS)])
    return scan


def stream(network: Network, numbers: range, send: Callable[[int], None]) -> float:
    """Send each numbered scan, always leaving time to hear the answers. Returns the rate in Hz."""
    start = due = time.monotonic()
    for number in numbers:
        send(number)
        due = max(due + PERIOD, time.monotonic() + PERIOD / 4)
        network.spin(due - time.monotonic())
    return len(numbers) / (time.monotonic() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scans", type=int, default=100_000)
    total = parser.parse_args().scans
    dense = replace(SENSORS["hokuyo"], beams=OVERLOAD_BEAMS, angle_increment=6 / OVERLOAD_BEAMS)
    large = [laser_scan(dense.scan(demo_room(), np.random.default_rng(0)), 0)]
    lap, bad = lap_of_scans(), [malformed(count) for count in range(len(FAULTS))]

    with Network() as network:
        node = Contestant(network, OURS, target_frame="odom", track=True)
        transforms = network.publisher(TFMessage, "/tf")
        viewer = rclpy.create_node("viewer", context=network.node.context)  # never spun
        network.callback(viewer.destroy_node)
        for topic in ("markers", "rejected"):
            viewer.create_subscription(MarkerArray, f"{node.namespace}/circles/{topic}", id, 1)
        network.connect(f"{node.namespace}/circle_fit")

        def send(number: int) -> None:
            stamp = LAP + number * SCAN_PERIOD
            transforms.publish(transform_at(stamp))
            scans = lap if number % 100 else [bad[number // 100 % len(bad)]]
            node.send(scan_at(large if number >= total else scans, stamp))

        memory, rates, tenth = [], [], total // 10
        for first in range(0, total, tenth):  # the first tenth is the warm-up
            rates.append(stream(network, range(first, min(first + tenth, total)), send))
            memory.append(node.program.status("VmRSS") / 1024)
        steady = len(node.delays)
        stream(network, range(total, total + OVERLOAD_SCANS), send)
        delays, overloaded = node.delays[:steady], node.delays[steady:]
        clean = node.program.stop() == 0 and "Traceback" not in node.program.log

    growth = max(memory) - memory[0]
    halves = [f"{1e3 * np.median(half):.0f}" for half in np.array_split(overloaded, 2)]
    print_table(
        ["Soak", "Result"],
        [
            ("Scans sent, and their rate", f"{total:,} at {np.mean(rates):.0f} Hz"),
            ("Answered", f"{steady:,}"),
            (
                "Delay: median, longest (ms)",
                f"{1e3 * np.median(delays):.1f}, {1e3 * max(delays):.0f}",
            ),
            ("Memory after warm-up, and growth (MB)", f"{memory[0]:.1f}, {growth:+.2f}"),
            ("Overload: answered", f"{len(overloaded):,} of {OVERLOAD_SCANS:,}"),
            ("Overload: median delay in each half (ms)", ", ".join(halves)),
            ("Overload: longest delay (ms)", f"{1e3 * max(overloaded):.0f}"),
            ("Exit", "clean" if clean else "FAILED"),
        ],
    )
    if not clean or growth > MOST_GROWTH or max(delays + overloaded) > LONGEST_DELAY:
        sys.exit("The soak passed a limit.")


if __name__ == "__main__":
    main()
