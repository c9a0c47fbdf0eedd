"""A light wait for the topics that come with every scan.

rclpy's executor spends longer on one wake-up than the detector does on a scan. So the node waits
here, and the executor runs only when a timer or a service is due.
"""

from collections.abc import Sequence

from rclpy.executors import SingleThreadedExecutor
from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.node import Node
from rclpy.subscription import Subscription

FOREVER = -1


def drain(subscription: Subscription) -> None:
    """Run the callback on the queued messages; a queue's worth at most, so that a flood ends."""
    for _ in range(subscription.qos_profile.depth or 1):
        if (taken := subscription.handle.take_message(subscription.msg_type, False)) is None:
            return
        subscription.callback(taken[0])


class Spinner:
    """Runs one node, whose timers and services are fixed. Only `wake` is for other threads."""

    def __init__(self, node: Node) -> None:
        self._context = node.context
        self._timers = [timer.handle for timer in node.timers]
        self._services = [service.handle for service in node.services]
        self._alarm = node.create_guard_condition(lambda: None)
        self._executor = SingleThreadedExecutor()
        self._executor.add_node(node)

    def spin_once(self, awaited: Sequence[Subscription] = (), wait: bool = True) -> None:
        """Do the work that is due, or `wait` for some. Other subscriptions' messages stay put."""
        sizes = len(awaited), 1, len(self._timers), 0, len(self._services), 0
        wait_set = rclpy_implementation.WaitSet(*sizes, self._context.handle)
        wait_set.add_guard_condition(self._alarm.handle)
        for subscription in awaited:
            wait_set.add_subscription(subscription.handle)
        for timer in self._timers:
            wait_set.add_timer(timer)
        for service in self._services:
            wait_set.add_service(service)
        wait_set.wait(FOREVER if wait else 0)

        for index, subscription in enumerate(awaited):
            if wait_set.is_ready("subscription", index):
                drain(subscription)
        if wait_set.get_ready_entities("timer") or wait_set.get_ready_entities("service"):
            self._executor.spin_once(0)

    def wake(self) -> None:
        self._alarm.trigger()

    def close(self) -> None:
        self._executor.shutdown()
