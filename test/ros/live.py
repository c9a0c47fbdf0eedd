"""The real node in another process, and scans and transforms to feed it."""

import numpy as np
from circle_fit_msgs.msg import CircleArray
from diagnostic_msgs.msg import DiagnosticArray
from rclpy.qos import DurabilityPolicy, QoSProfile
from sensor_msgs.msg import LaserScan
from tf2_msgs.msg import TFMessage

from circle_fit_ros.ros.simulated_lidar import laser_scan, link
from circle_fit_ros.simulation import SENSORS, Cylinder, Scene, box
from scripts.live import Network

SECOND = 1_000_000_000
POSTS = (Cylinder(1.5, 0.5, 0.15), Cylinder(0.5, -1.5, 0.3))
ROOM = Scene(POSTS, tuple(box(0, 0, 8, 8)))
EMPTY_ROOM = Scene((), ROOM.walls)
LATCHED = QoSProfile(depth=10, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class Rig(Network):
    """`with Rig(**parameters) as rig`: a running node, which must exit cleanly at the end."""

    def __init__(self, *arguments, scan_qos=100, **parameters):
        super().__init__()
        try:
            self.scans = self.publisher(LaserScan, "scan", scan_qos)
            self.tf = self.publisher(TFMessage, "/tf")
            self.tf_static = self.publisher(TFMessage, "/tf_static", LATCHED)
            self.circles = self.listen(CircleArray, "circles")
            self.tracks = self.listen(CircleArray, "circles/tracked")
            self.reports = self.listen(DiagnosticArray, "/diagnostics")
            self.program = self.start("circle_fit_node", *arguments, **parameters)
            self.connect()
        except BaseException:
            self.close()
            raise

    def __exit__(self, kind, *details):
        super().__exit__(kind, *details) if kind else self._finish()

    def _finish(self):
        try:
            assert self.program.stop() == 0, self.program.log
            self.log = self.program.log  # outlives the file
            assert "Traceback" not in self.log, self.log
        finally:
            self.close()

    def close(self):
        super().__exit__(None, None, None)

    def watch(self, kind, topic, qos=100):
        """Like `listen`, once the node knows of the subscriber."""
        messages = self.listen(kind, topic, qos)
        self.connect()
        return messages

    def ask(self, scan, *inboxes, on=None):
        """Publish a scan. Returns its CircleArray, once each of `inboxes` has a new message too."""
        counts = [(inbox, len(inbox)) for inbox in (self.circles, *inboxes)]
        (on or self.scans).publish(scan)
        self.wait(lambda: all(len(inbox) > count for inbox, count in counts))
        return self.circles[-1]

    def report(self, condition, name="scans"):
        """The next diagnostic status of this name that meets the condition, with its values."""
        self.reports.clear()

        def met():
            statuses = (s for array in self.reports for s in array.status if s.name.endswith(name))
            pairs = ((status, {v.key: v.value for v in status.values}) for status in statuses)
            return next((pair for pair in pairs if condition(*pair)), None)

        self.wait(met)
        return met()


def scan_at(seconds, scene=ROOM, *, sensor="hokuyo", frame="laser", pose=(0, 0, 0)):
    stamp = round(seconds * SECOND)
    return laser_scan(SENSORS[sensor].scan(scene, np.random.default_rng(stamp), pose), stamp, frame)


def transform_at(seconds, parent, child, x=0.0, y=0.0, yaw=0.0):
    return TFMessage(transforms=[link(round(seconds * SECOND), parent, child, x, y, yaw)])


def assert_shows(array, cylinders):
    found = sorted((circle.center.x, circle.center.y, circle.radius) for circle in array.circles)
    truth = sorted((each.x, each.y, each.radius) for each in cylinders)
    np.testing.assert_allclose(found, truth, atol=0.04)
