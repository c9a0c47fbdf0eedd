"""Every parameter, declared once for the library, the node, the command line and the docs."""

import math
import numbers
from dataclasses import dataclass, field, fields
from typing import Any, TypeVar

Value = TypeVar("Value", bool, int, float, str)


@dataclass(frozen=True)
class Parameter:
    """One parameter's declaration."""

    name: str
    type: type
    default: bool | int | float | str
    description: str
    unit: str = ""
    minimum: float | None = None
    maximum: float | None = None
    choices: tuple[str, ...] = ()

    def checked(self, value: Any) -> Any:
        """Return `value` as this parameter's type, or raise ValueError with the reason."""
        accepted, wanted = _TYPES[self.type]
        if not isinstance(value, accepted) or isinstance(value, bool) != (self.type is bool):
            raise ValueError(f"{self.name} must be {wanted}, not {value!r}")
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
    details = {"description": description, "unit": unit, "choices": choices}
    return field(default=default, metadata={**details, "minimum": bounds[0], "maximum": bounds[1]})


@dataclass(frozen=True, kw_only=True)
class Config:
    """The settings. A bad value raises ValueError with the reason; 0 means unset."""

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
        "Whether the ranges run with time (forward) or against it (reverse).",
        choices=("unknown", "forward", "reverse"),
    )
    stamp_marks: str = _declare(
        "start",
        "The moment of the sweep that the scan's stamp marks.",
        choices=("start", "middle", "end"),
    )
    track: bool = _declare(False, "Follow circles from scan to scan, on circles/tracked.")
    max_tracks: int = _declare(500, "Most tracks to keep.", bounds=(1, 10_000))
    enabled: bool = _declare(True, "Process scans; false stops the work until it is set back.")

    def __post_init__(self) -> None:
        for parameter in PARAMETERS:
            value = parameter.checked(getattr(self, parameter.name))
            object.__setattr__(self, parameter.name, value)
        if self.min_radius >= self.max_radius:
            raise ValueError(
                f"min_radius ({self.min_radius:g}) must be below max_radius ({self.max_radius:g})"
            )
        if self.target_frame and not self.target_frame.strip("/ "):
            raise ValueError(f"target_frame must name a frame, not {self.target_frame!r}")
        if self.min_range >= (self.max_range or math.inf):
            raise ValueError(
                f"min_range ({self.min_range:g}) must be below max_range ({self.max_range:g})"
            )
        if self.expected_radius and not self.min_radius <= self.expected_radius <= self.max_radius:
            raise ValueError(
                f"expected_radius ({self.expected_radius:g}) must lie between min_radius "
                f"({self.min_radius:g}) and max_radius ({self.max_radius:g})"
            )


PARAMETERS = tuple(
    Parameter(entry.name, type(entry.default), entry.default, **entry.metadata)  # type: ignore[arg-type]
    for entry in fields(Config)
)
