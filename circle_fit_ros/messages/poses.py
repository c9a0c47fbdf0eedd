"""The robot's pose, the dock's and the circles' centres, in ROS's standard types."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from circle_fit_ros.messages.parts import Lookup, set_header, set_yaw

if TYPE_CHECKING:
    from circle_fit_ros.geometry.pose import Pose
    from circle_fit_ros.localisation.results import DockPose, PlanarPose
    from circle_fit_ros.pipeline import Circle

# Where (x, y, yaw) stand in ROS's 6x6 covariance, row by row.
PLANAR_ENTRIES = [6 * row + column for row in (0, 1, 5) for column in (0, 1, 5)]
# As AMCL does, so that the transform already covers the scans that come before the next one.
TRANSFORM_LEAD = 1_000_000_000  # ns


def set_planar(pose: Any, planar: "PlanarPose", z: float = 0.0) -> None:
    position = pose.position
    position.x, position.y, position.z = planar.x, planar.y, z
    set_yaw(pose.orientation, planar.yaw)


class PoseBuilder:
    """Builds one message of each kind at a time. Stamps are in nanoseconds."""

    def __init__(self, lookup: Lookup) -> None:
        self._lookup = lookup
        self._robot = lookup("geometry_msgs/msg/PoseWithCovarianceStamped")()
        self._dock = lookup("geometry_msgs/msg/PoseStamped")()
        self._centres = lookup("geometry_msgs/msg/PoseArray")()
        self._link = lookup("geometry_msgs/msg/TransformStamped")()
        self._spares: list[Any] = []

    def robot(self, stamp: int, frame: str, pose: "PlanarPose") -> Any:
        set_header(self._robot.header, stamp, frame)
        set_planar(self._robot.pose.pose, pose)
        self._robot.pose.covariance[PLANAR_ENTRIES] = pose.covariance
        return self._robot

    def dock(self, dock: "DockPose") -> Any:
        set_header(self._dock.header, dock.stamp, dock.frame)
        set_planar(self._dock.pose, dock.pose, dock.z)
        return self._dock

    def centres(self, stamp: int, frame: str, circles: "Sequence[Circle]") -> Any:
        while len(self._spares) < len(circles):
            self._spares.append(self._lookup("geometry_msgs/msg/Pose")())
            self._spares[-1].orientation.w = 1.0
        set_header(self._centres.header, stamp, frame)
        self._centres.poses = poses = self._spares[: len(circles)]
        for circle, pose in zip(circles, poses, strict=True):
            position = pose.position
            position.x, position.y, position.z = circle.x, circle.y, circle.z
        return self._centres

    def transform(self, stamp: int, parent: str, child: str, pose: "Pose") -> Any:
        set_header(self._link.header, stamp + TRANSFORM_LEAD, parent)
        self._link.child_frame_id = child
        shift, turn = self._link.transform.translation, self._link.transform.rotation
        shift.x, shift.y, shift.z = pose.x, pose.y, pose.z
        turn.x, turn.y, turn.z, turn.w = pose.qx, pose.qy, pose.qz, pose.qw
        return self._lookup("tf2_msgs/msg/TFMessage")(transforms=[self._link])
