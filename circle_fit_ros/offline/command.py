"""The command. What needs the `bag` extra is imported late, to say so if it is missing."""

import argparse
import signal
import sqlite3
import sys
from collections.abc import Sequence
from contextlib import closing

from circle_fit_ros.offline.errors import CommandError, printable
from circle_fit_ros.offline.options import parse

FAILED, PARTIAL, INTERRUPTED = 1, 3, 130  # argparse takes 2 for a wrong command line.


def main(arguments: Sequence[str] | None = None) -> int:
    options = parse(sys.argv[1:] if arguments is None else arguments)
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
    from circle_fit_ros.offline.job import plan
    from circle_fit_ros.offline.recording import Bags
    from circle_fit_ros.offline.run import Run

    job = plan(options, Demo if options.demo else lambda: Bags(*options.bags), _say)
    with closing(Run(job, options.params, options.force)) as run:
        for path, write in [
            (options.csv, run.write_csv),
            (options.landmarks, run.write_landmarks),
            (options.poses, run.write_poses),
            (options.dock_csv, run.write_docks),
            (options.report, run.write_report),
            (options.output, run.write_bag),
        ]:
            if path:
                write(path)
        run.process()
    lines = run.summary.lines() + [f"{'Wrote':<9} {output.path}" for output in run.outputs]
    print("\n".join(map(printable, lines)), flush=True)
    if run.summary.damage:
        _say(f"the results are partial: {run.summary.damage}")
        return PARTIAL
    return 0


def _say(line: str) -> None:
    print(f"circle-fit: {printable(line)}", file=sys.stderr)
