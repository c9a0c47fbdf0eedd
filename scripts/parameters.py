"""Writes the parameter file and the table in the docs from config.py: `make parameters`."""

import json
import re
import textwrap
from pathlib import Path

from circle_fit_ros.config import PARAMETERS, Parameter

ROOT = Path(__file__).resolve().parents[1]
YAML_HEAD = """\
# Every parameter of circle_fit_node, at its default. Copy this file and change what you need.
# `/**` matches the node under any name and namespace.
/**:
  ros__parameters:
"""


def allowed(parameter: Parameter) -> str:
    if parameter.minimum is not None:
        return f"{parameter.minimum:g} to {parameter.maximum:g} {parameter.unit}".rstrip()
    if parameter.is_list:
        return "a list of names" if parameter.type is str else "a list of numbers"
    return ", ".join(parameter.choices)


def yaml_entry(parameter: Parameter) -> str:
    comment = parameter.description + (f" [{allowed(parameter)}]" if allowed(parameter) else "")
    lines = textwrap.fill(comment, 100, initial_indent="    # ", subsequent_indent="    # ")
    # ROS cannot tell the type of an empty list, and some of its tools refuse one.
    unset = "# " if parameter.default == () else ""
    return f"{lines}\n    {unset}{parameter.name}: {json.dumps(parameter.default)}\n"


def table() -> str:
    rows = [
        f"| `{each.name}` | `{json.dumps(each.default)}` | {allowed(each)} | {each.description} |\n"
        for each in PARAMETERS
    ]
    return "".join(["| Name | Default | Allowed | Meaning |\n|---|---|---|---|\n", *rows])


def generated() -> dict[Path, str]:
    """What each file should hold. The page keeps all but its first table."""
    page = ROOT / "docs/parameters.md"
    return {
        ROOT / "config/circle_fit.yaml": YAML_HEAD + "\n".join(map(yaml_entry, PARAMETERS)),
        page: re.sub(r"(?m)(^\|.*\n)+", lambda _: table(), page.read_text("utf-8"), count=1),
    }


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, "utf-8")
