"""What the tracker remembers about one sensor."""

from circle_fit_ros.tracking.free_space import FreeSpace


class Viewer:
    """One sensor's free space."""

    def __init__(self) -> None:
        self.space = FreeSpace()
