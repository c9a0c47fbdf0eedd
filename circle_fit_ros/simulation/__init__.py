"""Rooms and lidar models, for the demo, tests and benchmarks."""

from circle_fit_ros.simulation import conversions, things
from circle_fit_ros.simulation.clouds import CLOUD_SENSORS, Cloud, CloudSensor
from circle_fit_ros.simulation.rooms import cluttered_room, demo_room, open_field, random_room
from circle_fit_ros.simulation.scene import Cylinder, Decoy, Scene, Wall, box, panel
from circle_fit_ros.simulation.sensors import REAL_SENSORS, SENSORS, Observation, Sensor, realistic
from circle_fit_ros.simulation.surfaces import DARK, GLOSSY, PLAIN, RETRO, Surface

__all__ = [
    "CLOUD_SENSORS",
    "DARK",
    "GLOSSY",
    "PLAIN",
    "REAL_SENSORS",
    "RETRO",
    "SENSORS",
    "Cloud",
    "CloudSensor",
    "Cylinder",
    "Decoy",
    "Observation",
    "Scene",
    "Sensor",
    "Surface",
    "Wall",
    "box",
    "cluttered_room",
    "conversions",
    "demo_room",
    "open_field",
    "panel",
    "random_room",
    "realistic",
    "things",
]
