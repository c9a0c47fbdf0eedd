"""What ROS 2 makes of YAML. Its parser, rcl_yaml_param_parser, knows only part of the language."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ruamel.yaml import MappingNode, Node, ScalarNode, SequenceNode

from circle_fit_ros.offline.values import FALSE, TRUE

SECTION_KEY = "ros__parameters"

_SWITCHES = {
    spelling: word in TRUE
    for word in TRUE + FALSE
    for spelling in (word, word.title(), word.upper())
}
# As C reads numbers, where a leading zero means octal.
_INTEGERS = {r"[-+]?0[0-7]*": 8, r"[-+]?[1-9][0-9]{0,18}": 10, r"[-+]?0[xX][0-9a-fA-F]+": 16}
_DECIMAL = re.compile(r"[-+]?(([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?|inf|infinity|nan)", re.I)
_HEXADECIMAL = re.compile(r"[-+]?0x[0-9a-f.]+(p[-+]?[0-9]+)?", re.I)
_NOT_FINITE = re.compile(r"[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)")
_NODE_NAME = re.compile(r"/?((\*\*?|[A-Za-z_]\w*)/)*(\*\*?|[A-Za-z_]\w*)", re.ASCII)
_PRECEDENCE = (bool, int, float, str)


def ros_value(node: Node) -> Any:
    """The value that a ROS node is given. An empty list is None."""
    if isinstance(node, SequenceNode):
        return [ros_value(item) for item in node.value] or None
    text = node.value
    if not isinstance(node, ScalarNode) or _is_marked_as_text(node):
        return text
    if text in _SWITCHES:
        return _SWITCHES[text]
    for pattern, base in _INTEGERS.items():
        if re.fullmatch(pattern, text):
            return int(text, base)
    if _DECIMAL.fullmatch(text):
        return float(text)
    if _NOT_FINITE.fullmatch(text):
        return float(text.replace(".", ""))
    if _HEXADECIMAL.fullmatch(text):
        with suppress(ValueError, OverflowError):
            return float.fromhex(text)
    return text


def prevailing(nodes: list[Node]) -> Node:
    """Of a name that one section repeats, ROS keeps the last value of each type, and uses one."""

    def rank(node: Node) -> tuple[bool, bool, int]:
        value = ros_value(node)
        kind = type(value[0] if isinstance(value, list) and value else value)
        order = _PRECEDENCE.index(kind) if kind in _PRECEDENCE else len(_PRECEDENCE)
        return value is None, isinstance(value, list), order

    return min(reversed(nodes), key=rank)


def objections(tree: Node) -> Iterator[tuple[Node, str]]:
    """Each spot for which ROS refuses the whole file, in any node's section, and the remedy."""
    return _objections(tree, "", False, set())


def _objections(
    tree: Node, name: str, in_section: bool, seen: set[int]
) -> Iterator[tuple[Node, str]]:
    if id(tree) in seen:
        yield tree, f"ROS knows no aliases; write &{tree.anchor} out wherever it is used"
        return
    seen.add(id(tree))
    if isinstance(tree, MappingNode):
        for key, value in tree.value:
            if in_section:
                yield from _objections(value, str(key.value), True, seen)
            elif key.value != SECTION_KEY:
                yield from _objections(value, joined(name, str(key.value)), False, seen)
            elif not name:
                yield key, f"put the node's name, or `/**:`, above `{SECTION_KEY}:`"
            elif not _NODE_NAME.fullmatch(name):
                yield key, f"{name} is no valid name for a node"
            else:
                yield from _objections(value, SECTION_KEY, True, seen)
    elif isinstance(tree, ScalarNode) and tree.value == "" and not _is_marked_as_text(tree):
        yield tree, f'{name or "a document"} has no value; remove it, or write ""'
    elif not in_section:
        yield tree, f"put {name} under `/**:` and `{SECTION_KEY}:`"
    elif isinstance(tree, SequenceNode):
        for item in tree.value:
            yield from _objections(item, name, True, seen)
        if len({type(ros_value(item)) for item in tree.value if isinstance(item, ScalarNode)}) > 1:
            yield tree, f"the items of {name} must be of one type: write 1.0, not 1, beside 0.5"


def joined(namespace: str, name: str) -> str:
    """The name that nested keys spell."""
    return f"{namespace.removesuffix('/')}/{name}" if namespace else name


def _is_marked_as_text(node: ScalarNode) -> bool:
    return node.style in ("'", '"') or (node.ctag.handle, node.ctag.suffix) == ("!!", "str")
