"""The node's YAML parameter files, read as ROS reads them.

What ROS would refuse or pass over, but can only mean one thing, is read with a warning.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, MappingNode, Node, ScalarNode, SequenceNode
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from circle_fit_ros.config import PARAMETERS, Parameter
from circle_fit_ros.offline.errors import CommandError, Warn, nearest
from circle_fit_ros.offline.ros_yaml import SECTION_KEY, joined, objections, prevailing, ros_value
from circle_fit_ros.offline.topics import absolute
from circle_fit_ros.offline.values import parse_value

Section = dict[str, list[Node]]  # Every value that each name is given.
Sections = dict[str, Section]  # By the node's name or pattern, as it is spelt.

MAX_BYTES = 1_000_000  # A whole robot's file has some tens of kilobytes.
_NODE_NAME = "circle_fit"
_PARAMETERS = {parameter.name: parameter for parameter in PARAMETERS}
_BUILT_IN = ("use_sim_time", "start_type_description_service", "qos_overrides")
_REFUSED = "the node would refuse this file"


class Parameters:
    """The `values` that some files give to one `node`. A later file wins."""

    def __init__(self, node: str | None, warn: Warn) -> None:
        """Without a node's name, each file's one circle_fit node is meant."""
        self.values: dict[str, Any] = {}
        self.node = f"/{node.strip('/')}" if node else f"/{_NODE_NAME}"
        self._is_named = bool(node)
        self._warn = warn
        self._all: Sections = {}  # All files in one, as ROS holds them.

    def read(self, path: Path) -> None:
        def warn(line: str) -> None:
            self._warn(f"{path}: {line}")

        try:
            sections = _read_sections(path, warn)
            if not self._is_named:
                self.node = _choose_node(sections)
                if (name := self.node.rpartition("/")[2]) != _NODE_NAME:
                    warn(
                        f"the node would ignore the section for {name} unless it is renamed: "
                        f"its name is {_NODE_NAME}. If it is, add --node {self.node}"
                    )
            _check_names(sections, self.node, warn)
            values = {
                name: _parse_given(_PARAMETERS[name], given, warn)
                for name, given in _settings(sections, self.node).items()
            }
        except CommandError as error:
            raise CommandError(f"{path}: {error}") from None
        if not values:
            self._warn(f"{path} sets no parameter of {self.node}")
        self.values |= values
        self._compare_with_ros(sections, warn)

    def _compare_with_ros(self, sections: Sections, warn: Warn) -> None:
        """ROS joins its files section by section, so that an earlier file may win."""
        for pattern, section in sections.items():
            for name, given in section.items():
                self._all.setdefault(pattern, {}).setdefault(name, []).extend(given)
        together = _settings(self._all, self.node)
        for name, given in _settings(sections, self.node).items():
            kept = ros_value(prevailing(together[name]))
            if kept != ros_value(prevailing(given)):
                warn(f"given these files, the node would keep {name} at an earlier one's {kept}")


def _settings(sections: Sections, node: str) -> Section:
    """Our parameters in the node's sections. Those apply in the order that they first appear."""
    return {
        name: given
        for pattern, section in sections.items()
        if _matches(pattern, node)
        for name, given in section.items()
        if name in _PARAMETERS
    }


def _check_names(sections: Sections, node: str, warn: Warn) -> None:
    own = {name: section for name, section in sections.items() if _matches(name, node)}
    if not own:
        names = ", ".join(map(absolute, sections))
        raise CommandError(f"no section is for {node}; --node chooses among {names}")
    for pattern, section in own.items():
        for name, given in section.items():
            if name == "use_sim_time" and type(ros_value(prevailing(given))) is not bool:
                warn(_at(given[-1], f"{_REFUSED}: {name} must be true or false, with no quotes"))
            if name not in _PARAMETERS and name.partition(".")[0] not in _BUILT_IN:
                known = nearest(name, _PARAMETERS)
                unknown = _at(given[0], f"unknown parameter {name}; the nearest is {known}")
                if not pattern.endswith("*") or len(own) == len(sections):
                    raise CommandError(unknown)
                warn(f"{unknown}. Left to the other nodes of {pattern}")


def _parse_given(parameter: Parameter, given: list[Node], warn: Warn) -> Any:
    """The value that the node would have or, if it would refuse it, the one that was meant."""
    node, name = prevailing(given), parameter.name
    if node is not given[-1]:
        warn(_at(given[-1], f"ROS keeps the earlier value of {name}, which is of another type"))
    try:
        value = parameter.checked(ros_value(node))
    except ValueError as refusal:
        value = _parse_typed(parameter, node)
        warn(_at(node, f"{_REFUSED}: {refusal}"))
        return value
    for item in node.value if isinstance(node, SequenceNode) else [node]:
        number = ros_value(item)
        if type(number) is int and item.value.lstrip("+-").isdigit() and number != int(item.value):
            warn(_at(item, f"{name} is {number}, since ROS reads {item.value} as octal"))
    return value


def _parse_typed(parameter: Parameter, node: Node) -> Any:
    items = node.value if parameter.is_list and isinstance(node, SequenceNode) else [node]
    if not all(isinstance(item, ScalarNode) for item in items):
        wanted = "a flat list" if parameter.is_list else "a single value"
        raise CommandError(_at(node, f"{parameter.name} must be {wanted}"))
    try:
        text = node.value if isinstance(node, ScalarNode) else [item.value for item in items]
        return parse_value(parameter, text)
    except CommandError as error:
        raise CommandError(_at(node, str(error))) from None


def _read_sections(path: Path, warn: Warn) -> Sections:
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise CommandError(f"over {MAX_BYTES:,} bytes, too large for a parameter file")
    plain = data.replace("\N{NO-BREAK SPACE}".encode(), b" ")  # Pasted from a web page.
    sections: Sections = {}
    with _yaml_errors():
        documents = list(YAML(typ="safe", pure=True).compose_all(plain))
        for document in documents:
            for pattern, parameters in _find_sections(document, ""):
                section = sections.setdefault(pattern, {})
                for name, value in _entries(parameters):
                    section.setdefault(name, []).append(value)
        objection = next((each for document in documents for each in objections(document)), None)
    if not sections:
        raise CommandError("it holds no parameters")
    if objection:
        warn(_at(objection[0], f"{_REFUSED}: {objection[1]}"))
    elif re.search(b"^[^#\n]*\xc2\xa0", data, re.MULTILINE):
        warn("the node would refuse or misread this file: make its no-break spaces plain ones")
    return sections


@contextmanager
def _yaml_errors() -> Iterator[None]:
    try:
        yield
    except MarkedYAMLError as error:
        problem = re.sub(r"found character '\\t'.*", "indent with spaces, not tabs", error.problem)
        raise CommandError(f"line {error.problem_mark.line + 1}: not YAML: {problem}") from None
    except (YAMLError, RecursionError) as error:
        raise CommandError(f"not YAML in UTF-8: {str(error).splitlines()[0]}") from None


def _find_sections(tree: Node, name: str) -> Iterator[tuple[str, Node]]:
    """Namespaces may be nested keys. A bare list of parameters is taken to be for any node."""
    entries = list(_entries(tree))
    if not name and entries and not any(isinstance(value, MappingNode) for _, value in entries):
        yield "/**", tree
        return
    for key, value in entries:
        if key == SECTION_KEY:
            yield name or "/**", value
        elif isinstance(value, MappingNode):
            yield from _find_sections(value, joined(name, key))
        elif value.value != "":
            problem = f"{key} is not indented under `{SECTION_KEY}:` (two underscores)"
            raise CommandError(_at(value, problem))


def _entries(tree: Node) -> Iterator[tuple[str, Node]]:
    if isinstance(tree, MappingNode):
        for key, value in tree.value:
            if key.value == "<<":
                yield from _entries(value)
            else:
                yield str(key.value), value
    elif tree.value != "":
        problem = "expected `name: value` pairs, with a plain space after each colon"
        raise CommandError(_at(tree, problem))


def _choose_node(spelt: Sections) -> str:
    """The node named like ours; failing that, a renamed one, known by its parameters."""
    sections = {absolute(name): section for name, section in spelt.items()}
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
    names = filter(None, pattern.split("/"))
    expression = "".join(parts.get(name, f"/{re.escape(name)}") for name in names)
    return bool(re.fullmatch(expression, node))


def _at(node: Node, problem: str) -> str:
    return f"line {node.start_mark.line + 1}: {problem}"
