"""Which message goes on which topic, for the node and the output bag alike."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from circle_fit_ros.frames.buffer import frame_name
from circle_fit_ros.messages.circles import CircleBuilder
from circle_fit_ros.messages.labels import Box
from circle_fit_ros.messages.landmarks import draw_map
from circle_fit_ros.messages.markers import MarkerBuilder
from circle_fit_ros.messages.parts import Lookup
from circle_fit_ros.messages.poses import PoseBuilder
from circle_fit_ros.messages.rejections import RejectionBuilder

if TYPE_CHECKING:
    from circle_fit_ros.config import Config
    from circle_fit_ros.localisation.landmarks import LandmarkMap
    from circle_fit_ros.localisation.results import Fix
    from circle_fit_ros.pipeline import Result

TOPICS = {
    "circles": "circle_fit_msgs/msg/CircleArray",
    "circles/tracked": "circle_fit_msgs/msg/CircleArray",
    "circles/poses": "geometry_msgs/msg/PoseArray",
    "circles/markers": "visualization_msgs/msg/MarkerArray",
    "circles/rejected": "visualization_msgs/msg/MarkerArray",
    "circles/matched": "circle_fit_msgs/msg/CircleArray",
    "circles/map": "visualization_msgs/msg/MarkerArray",
    "pose": "geometry_msgs/msg/PoseWithCovarianceStamped",
    "detected_dock_pose": "geometry_msgs/msg/PoseStamped",
    "/tf": "tf2_msgs/msg/TFMessage",
}


class Publications:
    """Hands each message to `publish`, with its topic. `is_watched` spares the optional ones.

    While `lasting` is set, markers have no lifetime, and so stay while a replay is paused.
    """

    def __init__(
        self,
        lookup: Lookup,
        publish: Callable[[str, Any], None],
        is_watched: Callable[[str], bool],
        lasting: bool = False,
    ) -> None:
        self.lasting = lasting
        self._lookup, self._publish, self._is_watched = lookup, publish, is_watched
        self._circles, self._poses = CircleBuilder(lookup), PoseBuilder(lookup)
        self._pictures = {
            "circles/markers": MarkerBuilder(lookup),
            "circles/rejected": RejectionBuilder(lookup),
        }
        self._undrawn: set[str] = set()

    def add(self, result: "Result", config: "Config") -> None:
        """Publish a result's data, and keep it for `draw`."""
        publish, stamp, frame = self._publish, result.stamp, result.frame
        publish("circles", self._circles.build(stamp, frame, result.circles))
        if result.fix is not None:
            self._add_fix(result.fix, config)
        if result.dock is not None:
            publish("detected_dock_pose", self._poses.dock(result.dock))
        if self._is_watched("circles/tracked") and (tracks := result.tracks) is not None:
            publish("circles/tracked", self._circles.build(stamp, frame, tracks))
        if self._is_watched("circles/poses"):
            publish("circles/poses", self._poses.centres(stamp, frame, result.circles))
        for topic, picture in self._pictures.items():
            if self._is_watched(topic):
                picture.add(result)
                self._undrawn.add(topic)

    def draw(self) -> None:
        """Publish the pictures that have changed. One call serves a whole burst of scans."""
        taken: dict[str, list[Box]] = {}
        for topic, picture in self._pictures.items():
            if topic in self._undrawn:
                self._undrawn.remove(topic)
                self._publish(topic, picture.draw(self.lasting, taken))

    def erase(self) -> None:
        self._undrawn.clear()
        for topic, picture in self._pictures.items():
            self._publish(topic, picture.clear())

    def show_map(self, landmarks: "LandmarkMap | None", frame: str) -> None:
        self._publish("circles/map", draw_map(self._lookup, landmarks, frame))

    def _add_fix(self, fix: "Fix", config: "Config") -> None:
        if fix.pose is not None:
            self._publish("pose", self._poses.robot(fix.stamp, fix.frame, fix.pose))
        if config.publish_tf and fix.map_to_odom is not None:
            odom = frame_name(config.odom_frame)
            self._publish("/tf", self._poses.transform(fix.stamp, fix.frame, odom, fix.map_to_odom))
        if self._is_watched("circles/matched"):
            self._publish("circles/matched", self._circles.build(fix.stamp, fix.frame, fix.matched))
