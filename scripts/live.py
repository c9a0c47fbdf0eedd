"""Real nodes in processes of their own, and a node to talk to them: for demo, tests, benchmarks."""

import fcntl
import json
import os
import random
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import rclpy
from rcl_interfaces.srv import ListParameters, SetParametersAtomically
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter
from rclpy.signals import SignalHandlerOptions

PATIENCE = 60.0  # s; only a failure waits this long


class Program:
    """A child process, with its output in a file."""

    def __init__(self, command: list[str], environment: dict[str, str], log: Path) -> None:
        self._log = log
        with log.open("w") as output:
            self.process = subprocess.Popen(
                command, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output
            )

    @property
    def log(self) -> str:
        return self._log.read_text("utf-8", "replace")

    def status(self, field: str) -> int:
        """A number from /proc/PID/status, such as Threads or VmRSS (in kB)."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition(f"\n{field}:")[2].split()[0])

    def cpu_seconds(self) -> float:
        """Over all its threads, DDS's included."""
        threads = Path(f"/proc/{self.process.pid}/task").glob("*/schedstat")
        return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9

    def stop(self, how: int = signal.SIGINT) -> int:
        """Signal the process and return its exit status."""
        self.process.send_signal(how)
        try:
            return self.process.wait(PATIENCE)
        finally:
            self.process.kill()


class Network(ExitStack):
    """A ROS domain of our own, on loopback. Leaving the `with` block stops all that it started."""

    def __init__(self) -> None:
        super().__init__()
        self.programs: list[Program] = []
        self._publishers: list[Any] = []
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
        domain = self._claim_domain()
        self.environment = os.environ | {
            "ROS_DOMAIN_ID": str(domain),
            "ROS_LOG_DIR": str(self.folder),
        }
        context = rclpy.Context()
        rclpy.init(
            args=["--ros-args", "--disable-external-lib-logs"],
            context=context,
            domain_id=domain,
            signal_handler_options=SignalHandlerOptions.NO,
        )
        self.callback(context.try_shutdown)
        self.node = rclpy.create_node("probe", context=context, start_parameter_services=False)
        self.callback(self.node.destroy_node)
        self._executor = SingleThreadedExecutor(context=context)
        self._executor.add_node(self.node)
        self.callback(self._executor.shutdown)

    def _claim_domain(self) -> int:
        """A domain that no other run on this machine holds. Those over 101 clash with ports."""
        for domain in random.SystemRandom().sample(range(1, 102), 101):
            path = Path(tempfile.gettempdir(), f"circle_fit_domain_{os.getuid()}_{domain}")
            lock = self.enter_context(path.open("w"))
            with suppress(BlockingIOError):
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                return domain
        raise RuntimeError("every ROS domain is in use")

    def start(self, *command: str, **parameters: object) -> Program:
        """Start a program, giving it any ROS parameters."""
        arguments = list(command)
        for name, value in parameters.items():
            arguments += ["--ros-args", "-p", f"{name}:={json.dumps(value)}", "--"]
        program = Program(arguments, self.environment, self.folder / f"{len(self.programs)}.out")
        self.programs.append(program)
        self.callback(program.stop)
        return program

    def publisher(self, kind: Any, topic: str, qos: Any = 100) -> Any:
        self._publishers.append(self.node.create_publisher(kind, topic, qos))
        return self._publishers[-1]

    def listen(self, kind: Any, topic: str, qos: Any = 100) -> list[Any]:
        """A list that collects the topic's messages whenever this object waits."""
        messages: list[Any] = []
        self.node.create_subscription(kind, topic, messages.append, qos)
        return messages

    def spin_until(self, condition: Callable[[], object], seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while not condition():
            if (left := deadline - time.monotonic()) <= 0:
                return False
            self._executor.spin_once(min(left, 0.05))
        return True

    def spin(self, seconds: float) -> None:
        self.spin_until(lambda: False, seconds)

    def wait(self, condition: Callable[[], object]) -> None:
        """Spin until the condition holds, or raise TimeoutError with the programs' output."""
        if not self.spin_until(condition, PATIENCE):
            raise TimeoutError("\n".join(["waited in vain", *(p.log for p in self.programs)]))

    def call(self, kind: Any, service: str, **request: Any) -> Any:
        client = self.node.create_client(kind, service)
        self.wait(client.service_is_ready)
        replies: list[Any] = []

        def answered() -> bool:  # asks again, since a reply is lost if discovery is still under way
            replies.append(client.call_async(kind.Request(**request)))
            return self.spin_until(replies[-1].done, 2.0)

        self.wait(answered)
        self.node.destroy_client(client)
        return replies[-1].result()

    def connect(self, node: str = "circle_fit") -> None:
        """Wait until a node and our topics know each other, so that no message is lost.

        Discovery keeps its order, so an answer to a new client shows that the node has met all
        our earlier endpoints. Its answer comes only once it spins, with all of its own made.
        """
        self.call(ListParameters, f"{node}/list_parameters")
        for publisher in self._publishers:
            if self.node.count_subscribers(publisher.topic_name):
                self.wait(publisher.get_subscription_count)

    def set(self, node: str = "circle_fit", **values: object) -> Any:
        """Set parameters together. Returns the result, with `successful` and `reason`."""
        changes = [
            Parameter(name, value=value).to_parameter_msg() for name, value in values.items()
        ]
        service = f"{node}/set_parameters_atomically"
        return self.call(SetParametersAtomically, service, parameters=changes).result
