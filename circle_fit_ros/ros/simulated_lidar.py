"""A stand-in for a driver: scans of the demo room, from a lidar that stands or drives in it."""

import array
import cmath
import math
from typing import Any

import numpy as np
from geometry_msgs.msg import TransformStamped
from numpy.typing import NDArray
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import LaserScan, PointCloud2, PointField

from circle_fit_ros import Scan
from circle_fit_ros.messages.parts import set_header, set_yaw
from circle_fit_ros.ros.outputs import message_class
from circle_fit_ros.ros.process import run
from circle_fit_ros.simulation import SENSORS, demo_room

SPEED, TURN_RATE = 0.2, 0.4  # m/s and rad/s: a circuit that clears the room's cylinders
ODOMETRY_ERROR = 1.01  # times the true turn rate, so that there is a drift to correct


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
    if scan.intensities is not None:
        message.intensities = array.array("f", np.asarray(scan.intensities, np.float32).tobytes())
    set_header(message.header, stamp, frame)
    return message


def point_cloud(points: NDArray[np.float32], stamp: int, frame: str = "lidar") -> PointCloud2:
    """The plainest message that holds these (n, 3) points."""
    fields = [
        PointField(name=name, offset=4 * index, datatype=PointField.FLOAT32, count=1)
        for index, name in enumerate("xyz")
    ]
    data = array.array("B", points.astype("<f4").tobytes())
    message = PointCloud2(
        height=1, width=len(points), fields=fields, point_step=12, row_step=len(data), data=data
    )
    set_header(message.header, stamp, frame)
    return message


def link(stamp: int, parent: str, child: str, x: float, y: float, yaw: float) -> Any:
    """One transform in the plane, as a TransformStamped."""
    stamped = TransformStamped(child_frame_id=child)
    set_header(stamped.header, stamp, parent)
    stamped.transform.translation.x, stamped.transform.translation.y = x, y
    set_yaw(stamped.transform.rotation, yaw)
    return stamped


def on_circuit(seconds: float, turn_rate: float = TURN_RATE) -> tuple[float, float, float]:
    """The pose of a robot that has driven forward from the origin, turning left all the way."""
    yaw = turn_rate * seconds
    place = 1j * SPEED / turn_rate * (1 - cmath.exp(1j * yaw))
    return place.real, place.imag, math.remainder(yaw, math.tau)


class SimulatedLidar(Node):  # type: ignore[misc]
    """Publishes on `scan`, best effort, at the sensor's own rate; with `drive`, on /tf too."""

    def __init__(self) -> None:
        super().__init__("simulated_lidar")
        choices = f"one of {', '.join(SENSORS)}"
        descriptor = ParameterDescriptor(description=f"The model: {choices}.", read_only=True)
        name = self.declare_parameter("sensor", "rplidar", descriptor).value
        if name not in SENSORS:
            raise ValueError(f"sensor must be {choices}, not {name!r}")
        self._sensor, self._room, self._rng = SENSORS[name], demo_room(), np.random.default_rng(0)
        self._publisher = self.create_publisher(LaserScan, "scan", qos_profile_sensor_data)
        descriptor = ParameterDescriptor(description="Whether to drive in circles.", read_only=True)
        self._tf = None
        if self.declare_parameter("drive", False, descriptor).value:
            self._tf = self.create_publisher(message_class("tf2_msgs/msg/TFMessage"), "/tf", 100)
        self._start = self.get_clock().now().nanoseconds
        self.create_timer(1 / self._sensor.rate, self._sweep)

    def _sweep(self) -> None:
        stamp, pose = self.get_clock().now().nanoseconds, (0.0, 0.0, 0.0)
        if self._tf is not None:
            seconds = 1e-9 * (stamp - self._start)
            pose, odometry = on_circuit(seconds), on_circuit(seconds, ODOMETRY_ERROR * TURN_RATE)
            links = [
                link(stamp, "odom", "base_link", *odometry),
                link(stamp, "base_link", "laser", 0.0, 0.0, 0.0),
            ]
            self._tf.publish(self._tf.msg_type(transforms=links))
        self._publisher.publish(laser_scan(self._sensor.scan(self._room, self._rng, pose), stamp))


def main() -> None:
    run(SimulatedLidar)
