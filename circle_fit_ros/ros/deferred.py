"""Subscriptions that do not wake the node.

A wake-up costs rclpy several times as much as taking a message, and /tf and /clock can each come
a thousand times a second. So their messages stay in DDS's queue until the node is awake anyway.
"""

from collections.abc import Callable

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.subscription import Subscription


class Deferred(ReentrantCallbackGroup):  # type: ignore[misc]
    """A callback group that the executor waits on only while `urgent()` is true."""

    def __init__(self, urgent: Callable[[], bool]) -> None:
        super().__init__()
        self._urgent = urgent

    def can_execute(self, entity: object) -> bool:
        return self._urgent()


def drain(subscription: Subscription) -> None:
    """Run the callback on the queued messages; a queue's worth at most, so that a flood ends."""
    with subscription.handle:
        for _ in range(subscription.qos_profile.depth):
            if (taken := subscription.handle.take_message(subscription.msg_type, False)) is None:
                return
            subscription.callback(taken[0])
