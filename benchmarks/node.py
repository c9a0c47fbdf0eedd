"""The live node against plain rclpy nodes: `scripts/with-ros python -m benchmarks.node`.

Both nodes of a comparison run at once and are sent the same scans in turn, so that a busy machine
slows them alike. The scans are a Hokuyo's (1,081 beams, 40 Hz) from a robot that drives in a loop
through a room with ten cylinders.
"""

import math
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from circle_fit_msgs.msg import CircleArray
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import LaserScan
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

from benchmarks.timing import print_table
from circle_fit_ros.messages.parts import set_time
from circle_fit_ros.ros.simulated_lidar import laser_scan, link
from circle_fit_ros.simulation import SENSORS, random_room
from scripts.live import Network, Program

OURS = ("circle_fit_node",)
EMPTY, BASELINE = (
    (sys.executable, "-m", "benchmarks.node_yardsticks", name, "scan")
    for name in ("empty", "baseline")
)
SCAN_PERIOD, TF_PERIOD, LAP = 25_000_000, 20_000_000, 5_000_000_000  # ns
WARM_UP = 2.0  # s
ROOM = random_room(np.random.default_rng(2027))


class Figure(NamedTuple):
    """One measurement of our node and of its yardstick."""

    name: str
    ours: float
    yardstick: float


def pose_at(stamp: int) -> tuple[float, float, float]:
    phase = math.tau * (stamp % LAP) / LAP
    return 0.25 * math.cos(phase), 0.25 * math.sin(phase), 0.5 * math.sin(phase)


def lap_of_scans() -> list[Any]:
    rng = np.random.default_rng(0)
    stamps = range(0, LAP, SCAN_PERIOD)
    return [laser_scan(SENSORS["hokuyo"].scan(ROOM, rng, pose_at(stamp)), 0) for stamp in stamps]


def scan_at(lap: list[Any], stamp: int) -> Any:
    scan = lap[stamp // SCAN_PERIOD % len(lap)]
    set_time(scan.header.stamp, stamp)
    return scan


def transform_at(stamp: int) -> Any:
    return TFMessage(transforms=[link(stamp, "odom", "laser", *pose_at(stamp))])


class Contestant:
    """A node in a namespace of its own, and the delay of each of its CircleArrays."""

    def __init__(
        self,
        network: Network,
        command: tuple[str, ...],
        inputs: Sequence[tuple[Any, str, Any]] = ((LaserScan, "scan", qos_profile_sensor_data),),
        **parameters: object,
    ) -> None:
        """Each of `inputs` is a message type, a topic and the QoS to publish it with."""
        self.namespace = f"/n{len(network.programs)}"
        self.delays: list[float] = []
        self._sent: dict[int, float] = {}
        self._publishers = [
            network.publisher(kind, f"{self.namespace}/{topic}", qos) for kind, topic, qos in inputs
        ]
        network.node.create_subscription(CircleArray, f"{self.namespace}/circles", self._hear, 400)
        network.environment.pop("OPENBLAS_NUM_THREADS", None)  # a user would not have set it
        self.program: Program = network.start(
            *command, "--ros-args", "-r", f"__ns:={self.namespace}", **parameters
        )

    def send(self, scan: Any, index: int = 0) -> None:
        self._sent[nanoseconds(scan)] = time.perf_counter()
        self._publishers[index].publish(scan)

    def _hear(self, array: Any) -> None:
        self.delays.append(time.perf_counter() - self._sent[nanoseconds(array)])


def nanoseconds(message: Any) -> int:
    return int(message.header.stamp.sec * 1_000_000_000 + message.header.stamp.nanosec)


def race(network: Network, pair: list[Contestant], seconds: float, *, tf: bool) -> list[float]:
    """Send each its scans, half a period apart. Returns the CPU seconds that each used."""
    lap, transforms = lap_of_scans(), network.publisher(TFMessage, "/tf")
    for contestant in pair:
        network.connect(f"{contestant.namespace}/circle_fit")
    events: list[tuple[int, Callable[[], object]]] = []
    cpu: list[list[float]] = []

    def send(contestant: Contestant, stamp: int) -> None:
        contestant.send(scan_at(lap, stamp))

    def mark() -> None:
        cpu.append([contestant.program.cpu_seconds() for contestant in pair])

    start, end = round(1e9 * WARM_UP), round(1e9 * (WARM_UP + seconds))
    for index, contestant in enumerate(pair):
        for stamp in range(SCAN_PERIOD, end, SCAN_PERIOD):
            events.append(
                (stamp + index * SCAN_PERIOD // 2, partial(send, contestant, LAP + stamp))
            )
        events.append((start, contestant.delays.clear))
    if tf:  # on time, like the scans, so nearly every scan has to wait for the next transform
        for stamp in range(0, end, TF_PERIOD):
            events.append((stamp, partial(transforms.publish, transform_at(LAP + stamp))))
    events += [(start, mark), (end, mark)]

    zero = time.monotonic()
    for moment, event in sorted(events, key=lambda each: each[0]):
        network.spin(zero + moment / 1e9 - time.monotonic())
        event()
    return [after - before for before, after in zip(*cpu, strict=True)]


def latency(seconds: float = 40) -> list[Figure]:
    with Network() as network:
        pair = [Contestant(network, OURS), Contestant(network, EMPTY)]
        race(network, pair, seconds, tf=False)
        ours, empty = (1e3 * np.percentile(each.delays, [50, 99]) for each in pair)
        memory = [each.program.status("VmRSS") / 1024 for each in pair]
    return [
        Figure("Scan to circles, median (ms), against the empty node", ours[0], empty[0]),
        Figure("The same, 99th percentile (ms)", ours[1], empty[1]),
        Figure("Resident memory (MB), against the empty node", memory[0], memory[1]),
    ]


def cpu(seconds: float = 20) -> list[Figure]:
    with Network() as network:
        ours = Contestant(network, OURS, target_frame="odom", track=True)
        pair, pictures = [ours, Contestant(network, BASELINE)], list[bytes]()
        for each in pair:
            topic = f"{each.namespace}/circles/markers"
            network.node.create_subscription(MarkerArray, topic, pictures.append, 10, raw=True)
        used = [100 * each / seconds for each in race(network, pair, seconds, tf=True)]
        log = ours.program.log
    expected = seconds * 1e9 / SCAN_PERIOD
    if len(ours.delays) < 0.98 * expected or len(pictures) < 2 * 0.98 * expected:
        raise RuntimeError(f"scans went unanswered, so the figure is void:\n{log}")
    name = "CPU (% of a core) with markers, TF and tracks, against the baseline node"
    return [Figure(name, used[0], used[1])]


def start_up(rounds: int = 7) -> list[Figure]:
    scan = lap_of_scans()[0]

    def seconds_to_first_result(command: tuple[str, ...]) -> float:
        with Network() as network:
            contestant, start = Contestant(network, command), time.perf_counter()
            network.node.create_timer(0.005, partial(contestant.send, scan))
            network.wait(lambda: contestant.delays)
            return time.perf_counter() - start

    times = [[seconds_to_first_result(command) for command in (OURS, EMPTY)] for _ in range(rounds)]
    # The best, since DDS adds 3 s to either whenever the first call for its peers goes unheard.
    ours, empty = map(min, zip(*times, strict=True))
    return [Figure("Start to first result (s), against the empty node", ours, empty)]


def measure() -> list[Figure]:
    """Every figure, in about 90 seconds."""
    return [*latency(), *cpu(), *start_up()]


def print_figures(figures: list[Figure]) -> None:
    print_table(
        ["Live node", "Ours", "Yardstick", "Ratio"],
        [
            (name, f"{ours:.3g}", f"{yardstick:.3g}", f"{ours / yardstick:.2f}")
            for name, ours, yardstick in figures
        ],
    )


def main() -> None:
    print_figures(measure())


if __name__ == "__main__":
    main()
