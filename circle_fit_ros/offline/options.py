"""The command line's grammar."""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from circle_fit_ros.config import PARAMETERS, Parameter
from circle_fit_ros.offline.errors import nearest, printable
from circle_fit_ros.offline.values import FALSE, TRUE

_METAVARS = {"initial_pose": "X Y YAW", "dock_posts": "X Y X Y ...", "landmark_map": "FILE"}
_NUMBERS = re.compile(r"[-+\d.eE,\[\] ]+")
_LATEST = 2**32  # s; the end of ROS's time


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {printable(message)} (see --help)\n")


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    """A parameter that is not given is None. The others are text, or a switch's truth value."""
    parser = _parser()
    options, rest = parser.parse_known_args(_join_numbers(arguments))
    for word in rest:
        if word.startswith("-"):
            wrong = word.partition("=")[0]
            names = (flag(name) for name in vars(options) if name != "bags")
            parser.error(f"unknown option {wrong}; the nearest is {nearest(wrong, names)}")
    options.bags += map(Path, rest)  # Those that stood after an option.
    for bag in options.bags:
        if str(bag).lower() in TRUE + FALSE and not bag.exists():
            parser.error(f"unexpected {bag}: give no value after a switch")
    if options.demo == bool(options.bags):
        parser.error("give either a BAG or --demo")
    if options.end is not None and options.end <= (options.start or 0):
        parser.error("--end must come after --start")
    if options.landmarks and options.track is False:
        parser.error("--landmarks needs tracks; leave --no-track out")
    return options


def _parser() -> _Parser:
    parser = _Parser(
        prog="circle-fit",
        usage="%(prog)s (BAG... | --demo) [options]",
        description="Find the circles in a recording of laser scans, as circle_fit_node would.",
        allow_abbrev=False,  # Scripts must survive a new option.
    )
    add = parser.add_argument_group("input").add_argument
    bags = "a .bag, .db3, .mcap or rosbag2 folder; several, or a folder of them, are one recording"
    add("bags", nargs="*", type=Path, metavar="BAG", help=bags)
    add("--demo", action="store_true", help="use a simulated recording instead of BAG")
    topic = "a LaserScan or PointCloud2 topic, if there are several; repeat it for each lidar"
    add("--topic", action="append", default=[], metavar="T", help=topic)
    add("--start", type=_seconds, metavar="S", help="begin this many seconds into the recording")
    add("--end", type=_seconds, metavar="S", help="stop this many seconds into the recording")
    add("--params", type=Path, action="append", default=[], metavar="FILE", help="the node's YAML")
    add("--node", metavar="NAME", help="the node to read from --params, if there are several")

    add = parser.add_argument_group("outputs").add_argument
    add("--csv", type=Path, metavar="FILE", help="write the circles; with --track, the tracks")
    add("--landmarks", type=Path, metavar="FILE", help="write one row for each still object")
    add("--poses", type=Path, metavar="FILE", help="write the robot's poses on --landmark-map")
    add("--dock-csv", type=Path, metavar="FILE", help="write where --dock-posts were seen")
    add("--report", type=Path, metavar="FILE.html", help="write a self-contained report")
    add("--output", type=Path, metavar="BAG", help="write a rosbag2: a folder, or a NAME.mcap")
    add("--force", action="store_true", help="replace existing outputs")

    group = parser.add_argument_group("parameters", "These override --params.")
    for parameter in PARAMETERS:
        _add_parameter(group, parameter)
    return parser


def _add_parameter(group: argparse._ArgumentGroup, parameter: Parameter) -> None:
    name = flag(parameter.name)
    text = f"{parameter.description} Default: {shown(parameter.default) or 'empty'}."
    text = text.replace("%", "%%")
    if parameter.type is bool:
        group.add_argument(name, action=argparse.BooleanOptionalAction, help=text)
    elif parameter.is_list and parameter.type is str:
        group.add_argument(name, nargs="+", action="extend", metavar="NAME", help=text)
    else:
        value = "|".join(parameter.choices) or parameter.unit.upper() or "VALUE"
        group.add_argument(name, metavar=_METAVARS.get(parameter.name, value), help=text)


def shown(value: object) -> str:
    """A parameter's value as it would be typed."""
    if isinstance(value, tuple):
        return " ".join(map(str, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def _join_numbers(arguments: Sequence[str]) -> list[str]:
    """Makes one word of an option and its numbers: argparse takes -1e-3 for an option."""
    numeric = {flag(each.name): each for each in PARAMETERS if each.type is float}
    words: list[str] = []
    for word in arguments:
        option, equals, _ = words[-1].partition("=") if words else ("", "", "")
        wanted = option in numeric and (numeric[option].is_list or not equals)
        if wanted and _NUMBERS.fullmatch(word) and not (equals and Path(word).exists()):
            words[-1] += f" {word}" if equals else f"={word}"
        else:
            words.append(word)
    return words


def _seconds(text: str) -> float:
    try:
        if 0 <= (value := float(text)) < _LATEST:
            return value
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"must be a number of seconds, 0 or more, not {text!r}")
