"""Every parameter, declared once for the library, the node, the command line and the docs."""

import math
import numbers
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, TypeVar

Value = TypeVar("Value", bool, int, float, str)
Item = TypeVar("Item", float, str)

MAX_ITEMS = 128  # in a list: topics, or the coordinates of a dock's posts


@dataclass(frozen=True)
class Parameter:
    """One parameter's declaration. With `is_list`, the value is a tuple of `type`."""

    name: str
    type: type
    default: bool | int | float | str | tuple[float, ...] | tuple[str, ...]
    description: str
    unit: str = ""
    minimum: float | None = None
    maximum: float | None = None
    choices: tuple[str, ...] = ()
    is_list: bool = False

    def checked(self, value: Any) -> Any:
        """Return `value` as this parameter's type, or raise ValueError with the reason."""
        if not self.is_list:
            return self._checked_item(value)
        # ROS hands `[]` over as None, so its users write `[""]` for an empty list.
        items = [] if value is None else [value] if isinstance(value, str) else value
        if not isinstance(items, Collection) or isinstance(items, Mapping):
            raise ValueError(f"{self.name} must be a list, not {value!r}")
        if len(items) > MAX_ITEMS:
            raise ValueError(f"{self.name} holds at most {MAX_ITEMS} values, not {len(items)}")
        return tuple(self._checked_item(item) for item in items if item != "")

    def _checked_item(self, value: Any) -> Any:
        accepted, wanted = _TYPES[self.type]
        if not isinstance(value, accepted) or isinstance(value, bool) != (self.type is bool):
            subject = f"each of {self.name}" if self.is_list else self.name
            raise ValueError(f"{subject} must be {wanted}, not {value!r}")
        if self.choices and value not in self.choices:
            raise ValueError(f"{self.name} must be one of {', '.join(self.choices)}, not {value!r}")
        if self.minimum is not None and not self.minimum <= value <= self.maximum:
            limits = f"between {self.minimum:g} and {self.maximum:g} {self.unit}".rstrip()
            raise ValueError(f"{self.name} must be {limits}, not {value!r}")
        return self.type(value)


_TYPES: dict[type, tuple[Any, str]] = {
    bool: (bool, "true or false"),
    int: (numbers.Integral, "a whole number"),
    float: (numbers.Real, "a number"),
    str: (str, "text"),
}


def _declare(
    default: Value,
    description: str,
    unit: str = "",
    bounds: tuple[float, float] | tuple[None, None] = (None, None),
    choices: tuple[str, ...] = (),
) -> Value:
    details = {"type": type(default), "description": description, "unit": unit, "choices": choices}
    return field(default=default, metadata={**details, "minimum": bounds[0], "maximum": bounds[1]})


def _declare_list(item: type[Item], default: tuple[Item, ...], description: str) -> Sequence[Item]:
    details = {"type": item, "description": description, "is_list": True}
    return field(default=default, metadata=details)


@dataclass(frozen=True, kw_only=True)
class Config:
    """The settings. A bad value raises ValueError with the reason; 0 means unset."""

    scan_topics: Sequence[str] = _declare_list(str, ("scan",), "LaserScan topics to read.")
    cloud_topics: Sequence[str] = _declare_list(str, (), "PointCloud2 topics to read.")
    min_height: float = _declare(
        -10_000.0,
        "Ignore a cloud's points below this z, in target_frame if set and else in its own.",
        "m",
        (-10_000, 10_000),
    )
    max_height: float = _declare(
        10_000.0, "Ignore a cloud's points above this z.", "m", (-10_000, 10_000)
    )
    refine: bool = _declare(True, "Refine each Hyper fit by its Bayesian posterior.")
    min_radius: float = _declare(0.02, "Smallest radius to report.", "m", (0, 100))
    max_radius: float = _declare(0.5, "Largest radius to report.", "m", (0.001, 100))
    expected_radius: float = _declare(
        0.0, "Radius of the objects sought, if known; 0 for any in the range.", "m", (0, 100)
    )
    radius_tolerance: float = _declare(
        0.1,
        "Standard deviation of the true radius, as a fraction of expected_radius.",
        bounds=(0.001, 1),
    )
    min_range: float = _declare(0.0, "Ignore objects whose face is nearer.", "m", (0, 10_000))
    max_range: float = _declare(
        0.0, "Ignore objects whose face is farther; 0 for no limit.", "m", (0, 10_000)
    )
    min_intensity: float = _declare(
        0.0,
        "Report only objects at least this bright, in the driver's units; 0 for all.",
        bounds=(0, 1e12),
    )
    min_probability: float = _declare(
        0.5,
        "Least probability of being a circle. Raise it for fewer false circles, "
        "lower it for fewer misses.",
        bounds=(0, 1),
    )
    range_noise: float = _declare(
        0.0, "Standard deviation of a range; 0 estimates it from the scans.", "m", (0, 1)
    )
    target_frame: str = _declare("", "Frame to publish in; empty for the scan's own.")
    transform_timeout: float = _declare(
        1.0, "How long a scan waits for its transform before it is dropped.", "s", (0, 10)
    )
    sweep_direction: str = _declare(
        "unknown",
        "Whether the ranges run with time (forward) or against it (reverse); "
        "unknown learns it while the robot turns.",
        choices=("unknown", "forward", "reverse"),
    )
    stamp_marks: str = _declare(
        "start",
        "The moment of the sweep that the stamp marks. "
        "While sweep_direction is unknown, start leaves it to be learnt.",
        choices=("start", "middle", "end"),
    )
    track: bool = _declare(False, "Follow circles from scan to scan, on circles/tracked.")
    max_tracks: int = _declare(
        500, "Most tracks to publish; the longest unseen go first.", bounds=(1, 1_000_000)
    )
    landmark_map: str = _declare("", "CSV file of known posts to localise on; empty for none.")
    initial_pose: Sequence[float] = _declare_list(
        float, (), "Where base_frame starts on the map, as x, y, yaw; empty to search for it."
    )
    map_frame: str = _declare("map", "Frame of landmark_map, and of the pose.")
    odom_frame: str = _declare("odom", "Frame of the odometry that carries the pose along.")
    base_frame: str = _declare("base_link", "Frame whose pose is published.")
    publish_tf: bool = _declare(False, "Publish the transform from map_frame to odom_frame.")
    dock_posts: Sequence[float] = _declare_list(
        float, (), "A dock's posts in its own frame, as x1, y1, x2, y2, ...; empty for no dock."
    )
    enabled: bool = _declare(True, "Process scans; false stops the work until it is set back.")

    def __post_init__(self) -> None:
        for parameter in PARAMETERS:
            value = parameter.checked(getattr(self, parameter.name))
            object.__setattr__(self, parameter.name, value)
        self._check_ranges()
        self._check_names()
        self._check_coordinates()

    def _check_ranges(self) -> None:
        if self.min_radius >= self.max_radius:
            raise ValueError(
                f"min_radius ({self.min_radius:g}) must be below max_radius ({self.max_radius:g})"
            )
        if self.min_height >= self.max_height:
            raise ValueError(
                f"min_height ({self.min_height:g}) must be below max_height ({self.max_height:g})"
            )
        if self.min_range >= (self.max_range or math.inf):
            raise ValueError(
                f"min_range ({self.min_range:g}) must be below max_range ({self.max_range:g})"
            )
        if self.expected_radius and not self.min_radius <= self.expected_radius <= self.max_radius:
            raise ValueError(
                f"expected_radius ({self.expected_radius:g}) must lie between min_radius "
                f"({self.min_radius:g}) and max_radius ({self.max_radius:g})"
            )

    def _check_names(self) -> None:
        for name in ("target_frame", "map_frame", "odom_frame", "base_frame"):
            frame = getattr(self, name)
            if (frame or name != "target_frame") and not frame.strip("/ "):
                raise ValueError(f"{name} must name a frame, not {frame!r}")
        topics = [*self.scan_topics, *self.cloud_topics]
        for topic in topics:
            if topics.count(topic) > 1:
                raise ValueError(f"scan_topics and cloud_topics name {topic!r} more than once")

    def _check_coordinates(self) -> None:
        for name in ("initial_pose", "dock_posts"):
            if not all(map(math.isfinite, values := getattr(self, name))):
                raise ValueError(f"{name} must hold finite numbers, not {list(values)}")
        if len(self.initial_pose) not in (0, 3):
            raise ValueError(f"initial_pose must be x, y and yaw, not {list(self.initial_pose)}")
        if len(self.dock_posts) == 2 or len(self.dock_posts) % 2:
            raise ValueError(
                f"dock_posts must be x and y of two or more posts, not {list(self.dock_posts)}"
            )


PARAMETERS = tuple(
    Parameter(entry.name, default=entry.default, **entry.metadata)  # type: ignore[arg-type]
    for entry in fields(Config)
)
