"""A public recording, through the node in another process."""

import itertools
import statistics
from collections import Counter

from visualization_msgs.msg import MarkerArray

from benchmarks.recordings import read_messages
from circle_fit_ros import Detector, Scan
from circle_fit_ros.ros.simulated_lidar import laser_scan
from test.ros.live import SECOND, Rig
from test.ros.rviz import shown

PILLARS = [complex(x, y) for x, y in itertools.product((-1.1, 0, 1.1), repeat=2)]
RADIUS = 0.15


def test_the_pillars_of_a_recording_arrive_as_circles_and_as_markers(recordings):
    """The truth is in odom, so the recording's transforms place what the node found."""
    moves = [
        (each.header.stamp.sec + each.header.stamp.nanosec / SECOND, each.transform)
        for message in read_messages("gazebo-pillars", "/tf")
        for each in message.transforms
        if each.header.frame_id == "odom"
    ]
    mount = -0.032  # of the lidar, ahead of the base, from the recording's /tf_static
    library, seen, errors = Detector(), Counter(), []
    with Rig() as rig:
        markers = rig.watch(MarkerArray, "circles/markers")
        for m in read_messages("gazebo-pillars", "/scan"):
            stamp = m.header.stamp.sec * SECOND + m.header.stamp.nanosec
            scan = Scan(m.ranges, m.angle_min, m.angle_increment, m.range_min, m.range_max)
            circles = rig.ask(laser_scan(scan, stamp, m.header.frame_id), markers).circles
            assert [c.radius for c in circles] == [d.radius for d in library.detect(scan)]
            bodies = shown(markers[-1], "circles")
            assert [(b.pose.position, b.scale.x) for b in bodies] == [
                (circle.center, 2 * circle.radius) for circle in circles
            ]
            assert len(shown(markers[-1], "labels")) == len(circles)

            _, base = min(moves, key=lambda move: abs(move[0] - stamp / SECOND))
            turn = complex(base.rotation.w, base.rotation.z) ** 2
            for circle in circles:
                place = complex(circle.center.x + mount, circle.center.y) * turn
                place += complex(base.translation.x, base.translation.y)
                seen[next((each for each in PILLARS if abs(place - each) < RADIUS), None)] += 1
                errors.append(abs(circle.radius - RADIUS))
    assert len(rig.circles) == 100
    assert set(seen) >= set(PILLARS) and seen.total() >= 500 and seen[None] <= 0.05 * seen.total()
    assert statistics.median(errors) < 0.01
