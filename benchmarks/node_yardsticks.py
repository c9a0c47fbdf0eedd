"""Plain rclpy nodes to measure ours against. Arguments: `empty` or `baseline`, and topics."""

import contextlib
import os
import sys
from collections.abc import Callable
from itertools import takewhile
from typing import Any

Callback = Callable[[Any], None]

# Each imports only what it uses, since its start-up time and memory are measured.


def empty(node: Any) -> Callback:
    """Answers each scan with an empty CircleArray."""
    from circle_fit_msgs.msg import CircleArray

    publisher = node.create_publisher(CircleArray, "circles", 256)
    return lambda scan: publisher.publish(CircleArray(header=scan.header))


def baseline(node: Any) -> Callback:
    """Runs the baseline and publishes a cylinder, with no label, for each circle."""
    import numpy as np
    from visualization_msgs.msg import Marker, MarkerArray

    from benchmarks.baseline import detect

    publisher = node.create_publisher(MarkerArray, "circles/markers", 10)

    def on_scan(scan: Any) -> None:
        geometry = scan.angle_min, scan.angle_increment, scan.range_min, scan.range_max
        markers = [Marker(action=Marker.DELETEALL)]
        for x, y, radius in detect(np.asarray(scan.ranges), *geometry).tolist():
            marker = Marker(header=scan.header, ns="circles", id=len(markers), type=Marker.CYLINDER)
            marker.pose.position.x, marker.pose.position.y = x, y
            marker.scale.x, marker.scale.y, marker.scale.z = 2 * radius, 2 * radius, 0.1
            marker.color.g = marker.color.a = 1.0
            markers.append(marker)
        publisher.publish(MarkerArray(markers=markers))

    return on_scan


def main() -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # spinning threads would flatter our node
    import rclpy
    from rclpy.executors import ExternalShutdownException
    from rclpy.qos import QoSProfile, ReliabilityPolicy
    from sensor_msgs.msg import LaserScan, PointCloud2

    rclpy.init()
    node = rclpy.create_node("circle_fit")
    callback = {"empty": empty, "baseline": baseline}[sys.argv[1]](node)
    for topic in takewhile(lambda argument: argument != "--ros-args", sys.argv[2:]):
        if topic == "cloud":  # reliable, or large ones would not arrive
            node.create_subscription(PointCloud2, topic, callback, 5)
        else:
            qos = QoSProfile(depth=400, reliability=ReliabilityPolicy.BEST_EFFORT)
            node.create_subscription(LaserScan, topic, callback, qos)
    with contextlib.suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(node)


if __name__ == "__main__":
    main()
