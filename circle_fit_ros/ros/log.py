"""A log that does not repeat itself."""

import time

from rclpy.node import Node

REPEAT = 10.0  # s between warnings of one kind
# The launch files wait for this line to start RViz.
FIRST_RESULT = "first result, from the frame {sensor}; RViz shows it with fixed_frame:={fixed}"
# A replay starts once the node's diagnostics say this, which shows that it hears the player.
PAUSED = "paused: /clock stands still"


class Log:
    """Throttles by kind. rclpy's throttle is by line, so one cause would hide another."""

    def __init__(self, node: Node) -> None:
        self._logger = node.get_logger()
        self._warned: dict[str, float] = {}

    def info(self, text: str) -> None:
        self._logger.info(text)

    def warn(self, kind: str, text: str) -> None:
        now = time.monotonic()
        if now - self._warned.get(kind, -REPEAT) >= REPEAT:
            self._warned[kind] = now
            self._logger.warning(text)

    def recover(self, kind: str, text: str) -> None:
        """Say that a warning no longer holds, if one was given."""
        if self._warned.pop(kind, None) is not None:
            self._logger.info(text)
