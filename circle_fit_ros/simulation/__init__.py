"""Rooms and lidar models, for the demo, tests and benchmarks."""

from circle_fit_ros.simulation.rooms import demo_room, open_field, random_room
from circle_fit_ros.simulation.scene import Cylinder, Scene, Wall, box, panel
from circle_fit_ros.simulation.sensors import SENSORS, Observation, Sensor

__all__ = [
    "SENSORS",
    "Cylinder",
    "Observation",
    "Scene",
    "Sensor",
    "Wall",
    "box",
    "demo_room",
    "open_field",
    "panel",
    "random_room",
]
