"""A parameter's value from its text, in a file or on the command line."""

from contextlib import suppress

from circle_fit_ros.config import Parameter
from circle_fit_ros.offline.errors import CommandError

Value = bool | int | float | str

_TRUE, _FALSE = ("true", "yes", "on", "y"), ("false", "no", "off", "n")  # ROS takes them all.


def parse_value(parameter: Parameter, text: str) -> Value:
    value: Value = text
    if parameter.type is bool and text.lower() in _TRUE + _FALSE:
        value = text.lower() in _TRUE
    elif parameter.type in (int, float):
        with suppress(ValueError):  # Text that is no number is refused below.
            number = float(text)
            value = int(number) if parameter.type is int and number.is_integer() else number
    try:
        checked: Value = parameter.checked(value)
    except ValueError as error:
        raise CommandError(str(error)) from None
    return checked
