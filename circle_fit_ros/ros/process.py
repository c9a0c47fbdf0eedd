"""The life of a node's process."""

import gc
import signal
import sys
import threading
from collections.abc import Callable

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

STOP_SIGNALS = {signal.SIGINT, signal.SIGTERM}


def run(make_node: Callable[[], Node]) -> None:
    """Spin a node until SIGINT or SIGTERM. A ValueError from `make_node` is a message to the user.

    rclpy's own handlers shut the context down under a running callback, and a second signal (as
    from Ctrl-C under ros2 launch) interrupts the clean-up. Here a signal only asks the loop to end.
    """
    signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    try:
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
        node = make_node()
    except (ValueError, RuntimeError) as error:  # rcl's errors, such as for a bad parameter file
        sys.exit(f"cannot start: {error}")
    stopping = threading.Event()
    stop = node.create_guard_condition(stopping.set)

    def await_signal() -> None:
        signal.sigwait(STOP_SIGNALS)
        stop.trigger()

    threading.Thread(target=await_signal, daemon=True).start()
    executor = SingleThreadedExecutor()
    executor.add_node(node)
    gc.freeze()  # a full collection would walk all that was imported, and delay a scan by 20 ms
    try:
        while not stopping.is_set():
            executor.spin_once()
    finally:
        executor.shutdown()
        node.destroy_node()
        rclpy.try_shutdown()
