"""What the builders share."""

from collections.abc import Callable
from typing import Any

# From a type name, such as "geometry_msgs/msg/Point", to a constructor that takes keyword
# arguments and gives each field left out a default of its own.
Lookup = Callable[[str], Callable[..., Any]]


def set_time(time: Any, nanoseconds: int) -> None:
    time.sec, time.nanosec = divmod(nanoseconds, 1_000_000_000)
