"""Notices a parameter file that has no effect, which ROS itself passes over in silence."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import yaml

from circle_fit_ros.config import PARAMETERS

USED = {"use_sim_time", "qos_overrides", *(parameter.name for parameter in PARAMETERS)}


def check_files(arguments: list[str], node: str) -> Iterator[str]:
    """A complaint for each file on the command line that gives this node nothing."""
    for flag, path in pairwise(arguments):
        if flag != "--params-file":
            continue
        try:
            documents = list(yaml.compose_all(Path(path).read_bytes(), yaml.BaseLoader))
        except (OSError, yaml.YAMLError):  # ROS has read it, and is the judge of that
            continue
        found = [section for document in documents for section in sections(document)]
        own = [names for pattern, names in found if matches(pattern, node)]
        if not own:
            listed = ", ".join(pattern for pattern, _ in found) or "none"
            yield (
                f"IGNORING {path}: it has no section for this node. Head one with `/**:` or "
                f"`{node}:`. Its sections are: {listed}"
            )
        elif not USED & set().union(*own):
            yield f"IGNORING {path}: it sets none of this node's parameters. Is it another node's?"


def sections(tree: yaml.Node, prefix: str = "") -> Iterator[tuple[str, set[str]]]:
    """Each node name or pattern, and its parameters' names. Namespaces may be nested keys."""
    for key, value in tree.value if isinstance(tree, yaml.MappingNode) else ():
        if key.value != "ros__parameters":
            yield from sections(value, f"{prefix}/{key.value.strip('/')}")
        elif isinstance(value, yaml.MappingNode):
            yield prefix, {name.value.partition(".")[0] for name, _ in value.value}


def matches(pattern: str, node: str) -> bool:
    """In ROS, /* stands for one part of a name and /** for any number."""
    expression = re.escape(pattern).replace(r"/\*\*", r"(/\w+)*").replace(r"/\*", r"/\w+")
    return bool(re.fullmatch(expression, node))
