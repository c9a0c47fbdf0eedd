"""The life of a node's process."""

import gc
import signal
import sys
import threading
from collections.abc import Callable
from typing import TypeVar

import rclpy
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from circle_fit_ros.ros.spinner import Spinner

STOP_SIGNALS = {signal.SIGINT, signal.SIGTERM}

AnyNode = TypeVar("AnyNode", bound=Node)


def run(
    make_node: Callable[[], AnyNode],
    step: Callable[[AnyNode, Spinner], None] = lambda _, spinner: spinner.spin_once(),
) -> None:
    """Spin a node until SIGINT or SIGTERM. A ValueError from `make_node` is a message to the user.

    `step` is one turn of the loop. It may end the process with `sys.exit`.

    rclpy's own handlers shut the context down under a running callback, and a second signal (as
    from Ctrl-C under ros2 launch) interrupts the clean-up. Here a signal only asks the loop to end.
    """
    signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    try:
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
        node = make_node()
    except (ValueError, RuntimeError) as error:  # rcl's errors, such as for a bad parameter file
        sys.exit(f"cannot start: {error}")
    spinner, stopping = Spinner(node), threading.Event()

    def await_signal() -> None:
        signal.sigwait(STOP_SIGNALS)
        stopping.set()
        spinner.wake()

    listener = threading.Thread(target=await_signal, daemon=True)
    listener.start()
    gc.freeze()  # a full collection would walk all that was imported, and delay a scan by 20 ms
    try:
        while not stopping.is_set():
            step(node, spinner)
        listener.join()  # it may still be waking the spinner
    finally:
        spinner.close()
        node.destroy_node()
        rclpy.try_shutdown()
