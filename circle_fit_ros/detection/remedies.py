"""The settings that would let a rejected segment through."""

import math

from circle_fit_ros.config import Config
from circle_fit_ros.detection.results import Detection


def remedy(
    config: Config, circle: Detection, distance: float, intensity: float, needs_size: bool
) -> str:
    """The changes to `config` that admit a circle, as "name: value" joined by commas.

    Its face lies at `distance`. It `needs_size` if it has too few beams for any other prior.
    """
    radius, margin, changes = circle.radius, 2 * math.sqrt(circle.var_r), {}
    unexpected = abs(radius - config.expected_radius) > config.radius_tolerance * radius + margin
    if needs_size or (config.expected_radius and unexpected):
        changes["expected_radius"] = _rounded(radius, up=True)
    if radius + margin / 2 > config.max_radius:
        changes["max_radius"] = _rounded(1.1 * radius + margin, up=True)
    if radius - margin / 2 < config.min_radius:
        changes["min_radius"] = _rounded(0.9 * radius - margin, up=False)
    if not intensity >= config.min_intensity:
        changes["min_intensity"] = _rounded(intensity, up=False)
    if distance < config.min_range:
        changes["min_range"] = _rounded(distance, up=False)
    if distance > (config.max_range or math.inf):
        changes["max_range"] = _rounded(distance, up=True)
    if circle.probability < config.min_probability and not needs_size:
        changes["min_probability"] = _rounded(circle.probability, up=False)
    if not changes and not config.refine:
        return "refine: true"
    return ", ".join(f"{name}: {value:g}" for name, value in changes.items())


def _rounded(value: float, *, up: bool) -> float:
    """To two digits, and to no less than 0."""
    if not value > 1e-6:
        return 0.0
    step = 10.0 ** (math.floor(math.log10(value)) - 1)
    return step * (math.ceil(value / step) if up else math.floor(value / step))
