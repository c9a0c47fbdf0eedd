"""A stand-in for a driver: scans of the demo room, from a lidar that stands still."""

import array

import numpy as np
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import LaserScan

from circle_fit_ros import Scan
from circle_fit_ros.messages.parts import set_time
from circle_fit_ros.ros.process import run
from circle_fit_ros.simulation import SENSORS, demo_room


def laser_scan(scan: Scan, stamp: int, frame: str = "laser") -> LaserScan:
    """The message that a driver would send. The stamp is in nanoseconds."""
    message = LaserScan(
        angle_min=scan.angle_min,
        angle_max=scan.angle_min + scan.angle_increment * (len(scan.ranges) - 1),
        angle_increment=scan.angle_increment,
        range_min=scan.range_min,
        range_max=scan.range_max,
        ranges=array.array("f", scan.ranges.tobytes()),
    )
    message.header.frame_id = frame
    set_time(message.header.stamp, stamp)
    return message


class SimulatedLidar(Node):  # type: ignore[misc]
    """Publishes on `scan`, best effort, at the sensor's own rate."""

    def __init__(self) -> None:
        super().__init__("simulated_lidar")
        choices = f"one of {', '.join(SENSORS)}"
        descriptor = ParameterDescriptor(description=f"The model: {choices}.", read_only=True)
        name = self.declare_parameter("sensor", "rplidar", descriptor).value
        if name not in SENSORS:
            raise ValueError(f"sensor must be {choices}, not {name!r}")
        self._sensor, self._room, self._rng = SENSORS[name], demo_room(), np.random.default_rng(0)
        self._publisher = self.create_publisher(LaserScan, "scan", qos_profile_sensor_data)
        self.create_timer(1 / self._sensor.rate, self._sweep)

    def _sweep(self) -> None:
        scan = self._sensor.scan(self._room, self._rng)
        self._publisher.publish(laser_scan(scan, self.get_clock().now().nanoseconds))


def main() -> None:
    run(SimulatedLidar)
