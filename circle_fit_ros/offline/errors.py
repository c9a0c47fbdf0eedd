"""What the command reports in one line."""

from collections.abc import Callable, Iterable
from difflib import get_close_matches

Warn = Callable[[str], None]  # Tells the user one line, and lets the work go on.


class CommandError(ValueError):
    """Input that the command cannot use. The message names the cause."""


class DamageError(CommandError):
    """A recording cannot be read past some spot; what came before it is sound."""


def nearest(name: str, known: Iterable[str]) -> str:
    """The known name that is most like a wrong one."""
    return get_close_matches(name.lower(), list(known), n=1, cutoff=0)[0]


def printable(text: str) -> str:
    """Text from a file, with whatever would steer a terminal or break a line spelt out."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
