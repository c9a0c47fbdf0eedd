"""Circles and tracks as circle_fit_msgs/CircleArray."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from circle_fit_ros.messages.parts import Lookup, set_header, set_time

if TYPE_CHECKING:
    from circle_fit_ros.pipeline import Circle


class CircleBuilder:
    """Builds one topic's CircleArrays."""

    def __init__(self, lookup: Lookup) -> None:
        self._new_circle = lookup("circle_fit_msgs/msg/Circle")
        self._array = lookup("circle_fit_msgs/msg/CircleArray")()
        self._spares: list[Any] = []

    def build(self, stamp: int, frame: str, circles: "Sequence[Circle]") -> Any:
        """The message for one scan, whose stamp is in nanoseconds."""
        while len(self._spares) < len(circles):
            self._spares.append(self._new_circle())
        array = self._array
        set_header(array.header, stamp, frame)
        array.circles = messages = self._spares[: len(circles)]
        for circle, message in zip(circles, messages, strict=True):
            center, velocity = message.center, message.velocity
            message.id = circle.id
            center.x, center.y, center.z = circle.x, circle.y, circle.z
            message.radius = circle.radius
            message.covariance[:] = circle.covariance
            velocity.x, velocity.y = circle.vx, circle.vy
            message.probability = circle.probability
            message.rmse = circle.rmse
            message.arc_start, message.arc_span = circle.arc_start, circle.arc_span
            message.beam_count = circle.beam_count
            message.refined = circle.refined
            set_time(message.last_seen, circle.last_seen)
        return array
