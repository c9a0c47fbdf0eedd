"""The command line. What needs the `bag` extra is imported late, to say so if it is missing."""

import argparse
import signal
import sqlite3
import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import NoReturn

from circle_fit_ros.config import PARAMETERS, Config, Parameter
from circle_fit_ros.offline.errors import CommandError, nearest, printable
from circle_fit_ros.offline.values import Value, parse_value

FAILED, PARTIAL, INTERRUPTED = 1, 3, 130  # argparse takes 2 for a wrong command line.


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parse(arguments)
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return _run(options)
    except ModuleNotFoundError as error:
        _say(f'{error.name} is missing; in the project\'s folder, run: pip install ".[bag]"')
    except CommandError as error:
        _say(str(error))
    except OSError as error:
        _say(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except sqlite3.Error as error:
        _say(f"cannot write {options.output}: {error}")
    except KeyboardInterrupt:
        _say("interrupted; unfinished outputs were removed")
        return INTERRUPTED
    finally:
        signal.signal(signal.SIGTERM, previous)
    return FAILED


def _run(options: argparse.Namespace) -> int:
    from circle_fit_ros.offline.demo import Demo
    from circle_fit_ros.offline.recording import Bag
    from circle_fit_ros.offline.run import Run

    config = _configure(options)
    recording = Demo() if options.demo else Bag(options.bag, options.topic)
    with closing(Run(recording, config, options.params, options.force)) as run:
        if options.csv:
            run.write_csv(options.csv)
        if options.report:
            run.write_report(options.report)
        if options.output:
            run.write_bag(options.output)
        run.process()
    lines = run.summary.lines() + [f"{'Wrote':<9} {output.path}" for output in run.outputs]
    print("\n".join(map(printable, lines)), flush=True)
    if run.summary.damage:
        _say(f"the results are partial: {run.summary.damage}")
        return PARTIAL
    return 0


def _configure(options: argparse.Namespace) -> Config:
    from circle_fit_ros.offline.parameter_file import read_parameters

    values: dict[str, Value] = {}
    for path in options.params:
        values |= read_parameters(path, options.node, _say)
    for parameter in PARAMETERS:
        if (given := getattr(options, parameter.name)) is not None:
            values[parameter.name] = parse_value(parameter, str(given))
    try:
        config = Config(**values)  # type: ignore[arg-type]
    except ValueError as error:
        raise CommandError(str(error)) from None
    if not config.enabled:
        raise CommandError("enabled is false, so no scan would be processed; add --enabled")
    return config


def _say(line: str) -> None:
    print(f"circle-fit: {printable(line)}", file=sys.stderr)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        _say(f"{message} (see --help)")
        sys.exit(2)


def _parse(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = _Parser(
        prog="circle-fit",
        usage="%(prog)s (BAG | --demo) [options]",
        description="Find the circles in a recording of laser scans, as circle_fit_node would.",
        allow_abbrev=False,  # Scripts must survive a new option.
    )
    add = parser.add_argument
    add("bag", nargs="?", type=Path, metavar="BAG", help="a .bag, .db3, .mcap or rosbag2 folder")
    add("--demo", action="store_true", help="use a simulated recording instead of BAG")
    add("--topic", metavar="T", help="the LaserScan topic, if there are several")
    add("--params", type=Path, action="append", default=[], metavar="FILE", help="the node's YAML")
    add("--node", metavar="NAME", help="the node to read from --params, if there are several")
    add("--csv", type=Path, metavar="FILE", help="write the circles; with --track, the tracks")
    add("--report", type=Path, metavar="FILE.html", help="write a self-contained report")
    add("--output", type=Path, metavar="BAG", help="write a rosbag2: a folder, or a NAME.mcap")
    add("--force", action="store_true", help="replace existing outputs")
    group = parser.add_argument_group("parameters", "These override --params.")
    for parameter in PARAMETERS:
        _add_parameter(group, parameter)

    options, unknown = parser.parse_known_args(arguments)
    if unknown and unknown[0].startswith("-"):
        wrong = unknown[0].partition("=")[0]
        names = (f"--{name.replace('_', '-')}" for name in vars(options) if name != "bag")
        parser.error(f"unknown option {wrong}; the nearest is {nearest(wrong, names)}")
    if unknown:
        parser.error(f"unexpected {unknown[0]}: give one BAG, and no value after a switch")
    if options.demo == bool(options.bag):
        parser.error("give either a BAG or --demo")
    return options


def _add_parameter(group: argparse._ArgumentGroup, parameter: Parameter) -> None:
    flag = f"--{parameter.name.replace('_', '-')}"
    default = "empty" if parameter.default == "" else str(parameter.default).lower()
    text = f"{parameter.description} Default: {default}.".replace("%", "%%")
    if parameter.type is bool:
        group.add_argument(flag, action=argparse.BooleanOptionalAction, help=text)
    else:
        value = "|".join(parameter.choices) or parameter.unit.upper() or "VALUE"
        group.add_argument(flag, metavar=value, help=text)
