"""The node's YAML parameter file, read as ROS reads it."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from ruamel.yaml import YAML, MappingNode, Node, ScalarNode
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from circle_fit_ros.config import PARAMETERS
from circle_fit_ros.offline.errors import CommandError, nearest
from circle_fit_ros.offline.values import Value, parse_value

Section = dict[str, Node]  # The values by name; of a repeated name, the last, as in ROS.

MAX_BYTES = 1_000_000  # A whole robot's file has some tens of kilobytes.
_NODE_NAME = "circle_fit"
_SECTION_KEY = "ros__parameters"
_PARAMETERS = {parameter.name: parameter for parameter in PARAMETERS}
_BUILT_IN = ("use_sim_time", "start_type_description_service", "qos_overrides")


def read_parameters(path: Path, node: str | None, warn: Callable[[str], None]) -> dict[str, Value]:
    """The values that the file gives to `node`, or to the one circle_fit node in it."""
    try:
        sections = _read_sections(path)
        node = f"/{node.strip('/')}" if node else _choose_node(sections)
        own = [section for name, section in sections.items() if _matches(name, node)]
        if not own:
            raise CommandError(
                f"no section is for {node}; --node chooses among {', '.join(sections)}"
            )
        values = {}
        for pattern, section in sections.items():
            if not _matches(pattern, node):
                continue
            shared = pattern.endswith("*") and len(own) < len(sections)
            for name, value in section.items():
                if name in _PARAMETERS:
                    values[name] = _parse_node(name, value)
                elif name.partition(".")[0] not in _BUILT_IN:
                    known = nearest(name, _PARAMETERS)
                    unknown = _at(value, f"unknown parameter {name}; the nearest is {known}")
                    if not shared:
                        raise unknown
                    warn(f"{path}: {unknown}. Left to the other nodes of {pattern}")
        if not values:
            warn(f"{path} sets no parameter of {node}")
        return values
    except CommandError as error:
        raise CommandError(f"{path}: {error}") from None


def _read_sections(path: Path) -> dict[str, Section]:
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise CommandError(f"over {MAX_BYTES:,} bytes, too large for a parameter file")
    data = data.replace("\N{NO-BREAK SPACE}".encode(), b" ")  # Pasted from a web page.
    sections: dict[str, Section] = {}
    try:
        for document in YAML(typ="safe", pure=True).compose_all(data):
            for name, parameters in _find_sections(document, ""):
                sections.setdefault(name, {}).update(_entries(parameters))
    except MarkedYAMLError as error:
        problem = re.sub(r"found character '\\t'.*", "indent with spaces, not tabs", error.problem)
        raise CommandError(f"line {error.problem_mark.line + 1}: not YAML: {problem}") from None
    except (YAMLError, RecursionError) as error:
        raise CommandError(f"not YAML in UTF-8: {str(error).splitlines()[0]}") from None
    if not sections:
        raise CommandError("it holds no parameters")
    return sections


def _find_sections(tree: Node, name: str) -> Iterator[tuple[str, Node]]:
    """Namespaces may be nested keys. A bare list of parameters is taken to be for any node."""
    entries = list(_entries(tree))
    if not name and entries and all(isinstance(value, ScalarNode) for _, value in entries):
        yield "/**", tree
        return
    for key, value in entries:
        if key == _SECTION_KEY:
            yield name or "/**", value
        elif isinstance(value, MappingNode):
            yield from _find_sections(value, f"{name}/{key.strip('/')}")
        elif value.value != "":
            raise _at(value, f"{key} is not indented under `{_SECTION_KEY}:` (two underscores)")


def _entries(tree: Node) -> Iterator[tuple[str, Node]]:
    if isinstance(tree, MappingNode):
        for key, value in tree.value:
            if key.value == "<<":
                yield from _entries(value)
            else:
                yield str(key.value), value
    elif tree.value != "":
        raise _at(tree, "expected `name: value` pairs, with a plain space after each colon")


def _choose_node(sections: dict[str, Section]) -> str:
    """The node named like ours; failing that, a renamed one, known by its parameters."""
    nodes = [name for name in sections if not name.endswith("*")]
    named = [name for name in nodes if _NODE_NAME in name.rpartition("/")[2]]
    if not named:
        named = [name for name in nodes if _looks_like_ours(sections[name])]
        if named and len(sections) > 1:
            raise CommandError(
                f"no node is named {_NODE_NAME}; say which to read with --node: "
                + ", ".join([*named, f"or {_NODE_NAME} for the wildcards alone"])
            )
    spaces = [name for name in sections if name.endswith("*") and name.strip("/*")]
    examples = {re.sub(r"\*+$", _NODE_NAME, name) for name in named or spaces}
    # A pattern such as /**/circle_fit is no second node if it covers another.
    choices = [
        name for name in examples if not any(_matches(name, other) for other in examples - {name})
    ]
    if len(choices) > 1:
        raise CommandError(f"several nodes; choose one with --node: {', '.join(sorted(choices))}")
    return choices[0] if choices else f"/{_NODE_NAME}"


def _looks_like_ours(section: Section) -> bool:
    names = [name for name in section if name not in _BUILT_IN]
    return 2 * sum(name in _PARAMETERS for name in names) > len(names)


def _matches(pattern: str, node: str) -> bool:
    """In ROS, /* stands for one part of a name and /** for any number."""
    parts = {"*": "/[^/]+", "**": "(/[^/]+)*"}
    expression = "".join(parts.get(part, f"/{re.escape(part)}") for part in pattern.split("/")[1:])
    return bool(re.fullmatch(expression, node))


def _parse_node(name: str, value: Node) -> Value:
    if not isinstance(value, ScalarNode):
        raise _at(value, f"{name} must be a single value")
    try:
        return parse_value(_PARAMETERS[name], value.value)
    except CommandError as error:
        raise _at(value, str(error)) from None


def _at(node: Node, problem: str) -> CommandError:
    return CommandError(f"line {node.start_mark.line + 1}: {problem}")
