"""Usage: [CIRCLE_FIT_ENV=sourced|jazzy|kilted|floors] scripts/with-ros COMMAND...

Runs COMMAND with ROS 2 and the current source built, and with DDS kept on loopback.
"""

import fcntl
import os
import sys
from pathlib import Path

from builds import build_messages, build_package
from environments import PYTHONS, prepare_venv
from steps import BUILD, prepend

SEARCH_PATHS = ("PATH", "PYTHONPATH", "LD_LIBRARY_PATH", "AMENT_PREFIX_PATH", "CMAKE_PREFIX_PATH")


def forget(prefixes: list[str]) -> None:
    """Take another ROS 2 off the search paths, since two do not mix."""
    os.environ.pop("_ROS_WHEELS_BOOTSTRAP_COMPLETE", None)
    for variable in SEARCH_PATHS:
        entries = filter(None, os.environ.get(variable, "").split(os.pathsep))
        os.environ[variable] = os.pathsep.join(
            entry for entry in entries if not any(map(Path(entry).is_relative_to, prefixes))
        )


def use(prefix: Path) -> None:
    """Do what sourcing an install space does, without starting more interpreters."""
    prepend("AMENT_PREFIX_PATH", prefix)
    prepend("LD_LIBRARY_PATH", prefix / "lib")
    for packages in prefix.glob("**/python3*/*-packages"):
        prepend("PYTHONPATH", packages)


def main(command: list[str]) -> None:
    sourced = "ROS_DISTRO" in os.environ
    name = os.environ.setdefault("CIRCLE_FIT_ENV", "sourced" if sourced else "jazzy")
    if not command or name not in PYTHONS:
        sys.exit(__doc__)
    if name == "sourced":
        home = BUILD / f"sourced-{os.environ.get('ROS_DISTRO')}"
    else:
        home = BUILD / name
        forget([*filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep))])
    home.mkdir(parents=True, exist_ok=True)
    (BUILD / "COLCON_IGNORE").touch()

    with (home / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        prepare_venv(name, home)
        if name != "floors":
            use(build_messages(name, home))
        package = build_package(home)
    use(package)
    prepend("PATH", package / "lib/circle_fit_ros")
    os.environ.update(
        CIRCLE_FIT_BUILD=str(next(package.glob("**/python3*/*-packages"))),
        ROS_AUTOMATIC_DISCOVERY_RANGE="LOCALHOST",
        PYTEST_DISABLE_PLUGIN_AUTOLOAD="1",  # a sourced ROS brings plugins for an older pytest
    )
    if os.environ.get("ROS_DISTRO") == "humble":
        os.environ["ROS_LOCALHOST_ONLY"] = "1"
    try:
        os.execvp(command[0], command)
    except OSError as error:
        sys.exit(f"with-ros: cannot run {command[0]}: {error.strerror}")


main(sys.argv[1:])
