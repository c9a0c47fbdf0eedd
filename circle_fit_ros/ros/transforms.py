"""The node's subscriptions to TF."""

from collections.abc import Callable
from functools import partial
from typing import Any

from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.subscription import Subscription

from circle_fit_ros.ros.inputs import subscribe
from circle_fit_ros.ros.outputs import message_class

VOLATILE = QoSProfile(depth=400)  # all that a busy robot sends between two scans
LATCHED = QoSProfile(depth=400, durability=DurabilityPolicy.TRANSIENT_LOCAL)


def subscribe_to_transforms(
    node: Node, callback: Callable[[bool, Any], None]
) -> list[Subscription]:
    """The callback is told whether a message is static."""
    listen = partial(subscribe, node, message_class("tf2_msgs/msg/TFMessage"))
    static, dynamic = partial(callback, True), partial(callback, False)
    # A bag with no recorded QoS plays /tf_static as volatile, which the latched subscription does
    # not hear. Its warning of that would be false, since the second subscription does.
    return [
        listen("/tf_static", static, LATCHED, use_default_callbacks=False),
        listen("/tf_static", static, VOLATILE, entity_id="volatile"),
        listen("/tf", dynamic, VOLATILE),
    ]
