"""The node's ROS parameters, declared from config.py."""

import dataclasses
import difflib
import sys
from collections.abc import Callable
from typing import Any

from rcl_interfaces.msg import (
    FloatingPointRange,
    IntegerRange,
    ParameterDescriptor,
    SetParametersResult,
)
from rclpy.exceptions import ParameterException
from rclpy.node import Node

from circle_fit_ros.config import PARAMETERS, Config, Parameter
from circle_fit_ros.ros.parameter_files import check_files

NAMES = [parameter.name for parameter in PARAMETERS]


def describe(parameter: Parameter) -> ParameterDescriptor:
    # Dynamic typing lets `max_radius: 1` through, and leaves it to Config to refuse wrong types.
    descriptor = ParameterDescriptor(
        description=parameter.description + (f" In {parameter.unit}." if parameter.unit else ""),
        additional_constraints=" or ".join(parameter.choices),
        dynamic_typing=True,
    )
    if parameter.minimum is not None:
        low, high = parameter.type(parameter.minimum), parameter.type(parameter.maximum)
        if parameter.type is int:
            descriptor.integer_range = [IntegerRange(from_value=low, to_value=high, step=1)]
        else:
            descriptor.floating_point_range = [FloatingPointRange(from_value=low, to_value=high)]
    return descriptor


def summary(config: Config) -> str:
    """What differs from the defaults: the way to see that a parameter file has applied."""
    values = [(p, getattr(config, p.name)) for p in PARAMETERS]
    changed = [f"{p.name}={list(v) if p.is_list else v}" for p, v in values if v != p.default]
    return ", ".join(changed) or "default parameters"


def declare(node: Node, on_change: Callable[[Config], None]) -> Config:
    """Declare every parameter. Returns the first Config, or raises ValueError with the reason."""
    # ROS has no empty list, so such a parameter is left unset.
    defaults = [
        (list(p.default) or None) if isinstance(p.default, tuple) else p.default for p in PARAMETERS
    ]
    try:
        node.declare_parameters(
            "", list(zip(NAMES, defaults, map(describe, PARAMETERS), strict=True))
        )
    except ParameterException as error:
        raise ValueError(str(error)) from None
    config = Config(**{name: node.get_parameter(name).value for name in NAMES})

    for complaint in check_files(sys.argv, node.get_fully_qualified_name()):
        node.get_logger().warning(complaint)
    # ROS ignores names that it does not know, since one file may serve several nodes.
    for name in node._parameter_overrides.keys() - NAMES:
        for meant in difflib.get_close_matches(name, NAMES, n=1, cutoff=0.8):
            node.get_logger().warning(f"ignoring the parameter {name!r}; did you mean {meant!r}?")

    def on_set(parameters: list[Any]) -> SetParametersResult:
        nonlocal config
        if changes := {each.name: each.value for each in parameters if each.name in NAMES}:
            try:
                changed = dataclasses.replace(config, **changes)
                on_change(changed)
            except ValueError as error:
                return SetParametersResult(successful=False, reason=str(error))
            config = changed
        return SetParametersResult(successful=True)

    node.add_on_set_parameters_callback(on_set)
    return config
