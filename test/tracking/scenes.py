import math
from dataclasses import replace

import numpy as np

from benchmarks.tracking import WALLS
from benchmarks.tracking_rig import IN_ODOM, play, simulate
from circle_fit_ros.pipeline import Pipeline
from circle_fit_ros.simulation import SENSORS, Cylinder, Scene, Wall

SENSOR = SENSORS["rplidar"]
COARSE = replace(SENSORS["lds01"], angle_min=-math.pi)
POLE = Cylinder(1.5, 0.0, 0.15)
OTHER = Cylinder(0.0, 1.2, 0.2)
RING = (POLE, OTHER, Cylinder(-1.4, 0.5, 0.1), Cylinder(0.3, -1.6, 0.12))
SCREEN = Wall(0.7, -0.25, 0.7, 0.25)


def room(*cylinders, walls=()):
    return Scene(cylinders=cylinders, walls=(*WALLS, *walls))


def follow(scene, seconds, config=IN_ODOM, sensor=SENSOR, **options):
    return play(Pipeline(config), simulate(sensor, scene, seconds, **options))


def ids(results):
    return {track.id for result in results for track in result.tracks}


def movers(results):
    return {track.id for result in results for track in result.tracks if track.vx or track.vy}


def spoilt(events, spoil):
    """The events, with `spoil(seconds, ranges, angles)` as each scan's ranges."""

    def scan(time, message):
        angles = message.angle_min + message.angle_increment * np.arange(len(message.ranges))
        return replace(message, ranges=np.float32(spoil(time, message.ranges, angles)))

    return [(t, topic, scan(t, m) if topic == "/scan" else m) for t, topic, m in events]
