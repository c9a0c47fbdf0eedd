"""Results as messages, without ROS: each builder is given a way to look up message classes.

Making a message costs several times as much as filling one in, so the builders reuse theirs.
Publish or serialize each message before asking for the next.
"""

from importlib.resources import files

from circle_fit_ros.messages.circles import CircleBuilder
from circle_fit_ros.messages.markers import MarkerBuilder
from circle_fit_ros.messages.parts import Lookup
from circle_fit_ros.messages.publications import Publications

__all__ = ["CircleBuilder", "Lookup", "MarkerBuilder", "Publications", "definitions"]


def definitions() -> dict[str, str]:
    """The text of our .msg files, by type name, such as "circle_fit_msgs/msg/Circle"."""
    folder = files(__name__) / "msg"
    return {
        f"circle_fit_msgs/msg/{name}": (folder / f"{name}.msg").read_text(encoding="utf-8")
        for name in ("Circle", "CircleArray")
    }
