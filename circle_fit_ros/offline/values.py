"""A parameter's value from its text, in a file or on the command line."""

import re
from contextlib import suppress
from typing import Any

from circle_fit_ros.config import Parameter
from circle_fit_ros.offline.errors import CommandError

TRUE, FALSE = ("true", "yes", "on", "y"), ("false", "no", "off", "n")  # ROS takes them all.


def parse_value(parameter: Parameter, text: str | list[str]) -> Any:
    """What someone who typed this meant. Raises CommandError if it does not suit the parameter."""
    if isinstance(text, str) and parameter.is_list:
        text = _split(parameter, text)
    try:
        if isinstance(text, str):
            return parameter.checked(_convert(parameter, text))
        return parameter.checked([_convert(parameter, item) for item in text])
    except ValueError as error:
        raise CommandError(str(error)) from None


def _split(parameter: Parameter, text: str) -> list[str]:
    """Items may be parted by spaces or commas, and stand in brackets."""
    mixed = re.search(r"\d,\d", text) and re.search(r"\d,? +[-+\d]", text)
    if parameter.type is float and mixed and "." not in text:
        raise CommandError(f"{parameter.name} is unclear: write {text!r} with decimal points")
    return [item.strip("'\"") for item in re.findall(r"[^][\s,]+", text)]


def _convert(parameter: Parameter, text: str) -> bool | float | str:
    if parameter.type is bool and text.lower() in TRUE + FALSE:
        return text.lower() in TRUE
    if parameter.type in (int, float):
        with suppress(ValueError):  # Text that is no number is left for `checked` to refuse.
            number = float(text)
            return int(number) if parameter.type is int and number.is_integer() else number
    return text
